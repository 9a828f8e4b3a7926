import type { Provider } from '../embedding/runtime.ts';
import { matrix, type Matrix } from '../math/matrix.ts';
import type { Descriptors } from '../math/neighbours.ts';
import type { Random } from '../math/random.ts';
import { addConvolution, Blueprint } from './blueprint.ts';
import { Graph } from './graph.ts';
import { runningPass } from './passes.ts';
import { compile, fetched } from './program.ts';

export const DESCRIPTOR_OUTPUT = 'descriptor';
const DESCRIPTOR_LENGTH = 64;

const LAYERS = [
  { inputs: 1, outputs: 16, side: 5, stride: 2 },
  { inputs: 16, outputs: 32, side: 3, stride: 2 },
  { inputs: 32, outputs: 32, side: 3, stride: 1 },
  { inputs: 32, outputs: 64, side: 3, stride: 2 },
];

/** An untrained network from a grey patch of that side to a descriptor. At 32 px it takes 1.3 million multiply-adds. */
export function newPatchNetwork(side: number, random: Random): Uint8Array {
  const graph = new Graph();
  let map = 'image';
  for (const layer of LAYERS) map = graph.node('Relu', [addConvolution(graph, map, layer, random)]);
  const blocksize = LAYERS.reduce((length, { stride }) => length / stride, side);
  const flat = graph.node('SpaceToDepth', [map], { blocksize });
  const dense = { inputs: blocksize ** 2 * LAYERS.at(-1).outputs, outputs: DESCRIPTOR_LENGTH };
  addConvolution(graph, flat, dense, random, DESCRIPTOR_OUTPUT);
  const output = { [DESCRIPTOR_OUTPUT]: ['batch', DESCRIPTOR_LENGTH, 1, 1] };
  return graph.encode('patches', { image: ['batch', 1, side, side] }, output);
}

/** On a processor, few enough that their maps stay in its cache. */
const PATCHES_AT_ONCE = { wasm: 64, webgpu: 1024 };

/**
 * Runs such a network on square patches of bytes, each divided by `scale`. Make one call at a time. It goes through the
 * trainer's convolutions, which on maps this small are over twice as fast as the runtime's own.
 */
export async function openPatchNetwork(network: Uint8Array, provider: Provider, side: number, scale: number) {
  const batch = PATCHES_AT_ONCE[provider];
  const image = { shape: [batch, 1, side, side], values: new Float32Array(batch * side * side) };
  const program = await compile(runningPass(new Blueprint(network, DESCRIPTOR_OUTPUT)), { image }, provider);
  return async ({ rows, columns, values }: Descriptors): Promise<Matrix> => {
    const described = matrix(rows, DESCRIPTOR_LENGTH);
    for (let first = 0; first < rows; first += batch) {
      const count = Math.min(batch, rows - first);
      for (let at = 0; at < count * columns; at++) image.values[at] = values[first * columns + at] / scale;
      const { values: vectors } = await fetched((await program.run({ image })).rows);
      if (vectors.length !== batch * DESCRIPTOR_LENGTH || !vectors.every(Number.isFinite))
        throw new Error('The descriptor’s network gives no usable numbers.');
      described.values.set(vectors.subarray(0, count * DESCRIPTOR_LENGTH), first * DESCRIPTOR_LENGTH);
    }
    return described;
  };
}
