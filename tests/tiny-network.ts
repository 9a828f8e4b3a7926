import { seededRandom } from '../src/math/random.ts';
import { addConvolution, Blueprint } from '../src/training/blueprint.ts';
import { Graph } from '../src/training/graph.ts';
import { differentiate } from '../src/training/passes.ts';
import { allFetched, compile } from '../src/training/program.ts';

export const WIDTH = 5;

/** Every kind of layer that can be trained, on maps of side 12, 6, 3 and 1. */
export function tinyNetwork() {
  const graph = new Graph();
  const random = seededRandom(1);
  const convolve = (input, inputs, outputs, side, stride, name) =>
    addConvolution(graph, input, { inputs, outputs, side, stride }, random, name);
  const relu = (map) => graph.node('Relu', [map]);
  const stem = relu(convolve('image', 3, 4, 7, 2));
  const pooled = graph.node('MaxPool', [stem], { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
  const first = relu(graph.node('Add', [convolve(pooled, 4, 4, 3, 1), pooled]));
  const second = relu(graph.node('Add', [convolve(first, 4, 6, 3, 2), convolve(first, 4, 6, 1, 2)]));
  const flat = graph.node('SpaceToDepth', [second], { blocksize: 3 });
  convolve(
    graph.node('Concat', [graph.node('GlobalAveragePool', [first]), flat], { axis: 1 }),
    4 + 54,
    WIDTH,
    1,
    1,
    'output',
  );
  return graph.encode('tiny', { image: ['batch', 3, 24, 24] }, { output: ['batch', WIDTH, 1, 1] });
}

export const tinyBlueprint = () => new Blueprint(tinyNetwork(), 'output');

/** Noise, over stripes that lie another way for each of three classes. */
export function stripes(labels, random) {
  const values = Float32Array.from({ length: labels.length * 3 * 24 * 24 }, (_, at) => {
    const [x, y] = [at % 24, Math.floor(at / 24) % 24];
    return Math.sin([x, y, x + y][labels[Math.floor(at / (3 * 24 * 24))]]) + 2 * random() - 1;
  });
  return { shape: [labels.length, 3, 24, 24], values };
}

/** A function from all tensors to the loss, and its gradient for each parameter. */
export async function gradientsOn(provider, blueprint, objective, like) {
  const write = (tape, read) => {
    const { loss, gradients } = differentiate(blueprint, objective, tape, read);
    const named = [...gradients].filter(([{ name }]) => name in like).map(([{ name }, gradient]) => [name, gradient]);
    return { loss, ...Object.fromEntries(named) };
  };
  const program = await compile(write, like, provider);
  return async (tensors) => allFetched(await program.run(tensors));
}
