import type { Random } from '../math/random.ts';
import { addConvolution } from './blueprint.ts';
import { Graph } from './graph.ts';

/** Dense layers to put on a network's pooled outputs. */
export interface Projecting {
  /** The outputs that are joined to make their input, and how many values each has. */
  from: Record<string, number>;
  /** How many values each layer gives. A ReLU lies between two. */
  widths: number[];
  name: string;
}

/** The network with untrained layers on top. Its outputs are those that they take, and theirs. */
export function withProjection(network: Uint8Array, { from, widths, name }: Projecting, random: Random): Uint8Array {
  const graph = Graph.extending(network);
  let vector = graph.node('Concat', Object.keys(from), { axis: 1 });
  let inputs = Object.values(from).reduce((total, width) => total + width);
  for (const [depth, outputs] of widths.entries()) {
    if (depth > 0) vector = graph.node('Relu', [vector]);
    vector = addConvolution(graph, vector, { inputs, outputs }, random);
    inputs = outputs;
  }
  graph.node('Identity', [vector], {}, name);
  const outputs = Object.entries({ ...from, [name]: inputs }).map(
    ([output, width]) => [output, ['batch', width, 1, 1]] as const,
  );
  return graph.encode('trained', { image: ['batch', 3, 'height', 'width'] }, Object.fromEntries(outputs));
}
