import { expect } from 'vitest';
import { openIntegerNetwork } from '../../src/inference/integer-network.ts';
import { givesKnownMeans, probe } from '../../src/embedding/known-answer.ts';
import { row } from '../../src/math/matrix.ts';

/** Browsers run this with relaxed SIMD, and Node 20 without. `load` gives the bytes of a model file. */
export async function checkIntegerNetwork(load) {
  const file = await load('resnet18-stage3.onnx');
  const network = openIntegerNetwork(file);
  for (const output of ['mean1', 'mean2', 'mean3']) expect(await givesKnownMeans(network, output), output).toBe(true);

  // An odd side, more views than one run takes, and one view that is blank.
  const views = Array.from({ length: 11 }, (_, i) => probe(37).map((value) => value * i * 0.2));
  const together = await network.means(views, 37, ['mean2', 'mean3']);
  expect(together.values.every(Number.isFinite)).toBe(true);
  for (const place of [0, 5, 10]) {
    const alone = await network.means([views[place]], 37, ['mean2', 'mean3']);
    expect(alone.values).toEqual(row(together, place));
  }
  expect(row(together, 5)).not.toEqual(row(together, 6));
  await network.release();

  expect(await givesKnownMeans(openIntegerNetwork(file.slice().fill(0, 20_000, 30_000)), 'mean3')).toBe(false);
}
