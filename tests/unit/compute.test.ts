import { describe, expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { wasm } from '../../src/compute/cpu/wasm.ts';
import { checkKnownAnswer } from '../../src/compute/known-answer.ts';
import { withResident } from '../../src/math/compute.ts';
import { matrix } from '../../src/math/matrix.ts';
import { randomMatrix } from '../kernels/reference.ts';
import { kernelCases, largeCases } from '../kernels/suite.ts';

describe.each([1, 3])('the CPU path in %i shards', (shards) => {
  for (const [name, check] of [...kernelCases, ...largeCases]) test(name, () => check(inProcessCompute(shards)));
});

test('skipping groups of centroids gives the very answer of a full search', async () => {
  const compute = inProcessCompute();
  const points = randomMatrix(5000, 6, 1);
  await withResident(compute, points, async (resident) => {
    let centroids = randomMatrix(300, 6, 2);
    for (let round = 0; round < 10; round++) {
      const { centroids: moved, ...found } = await resident.lloyd(centroids, 2);
      expect(found).toEqual(await withResident(compute, points, (fresh) => fresh.assign(moved)));
      centroids = moved;
    }
  });
});

test('memory is reused after release', async () => {
  const cycle = () => withResident(inProcessCompute(2), matrix(50_000, 32), (points) => points.lloyd(matrix(9, 32), 1));
  for (let i = 0; i < 3; i++) await cycle();
  const settled = wasm.memory.buffer.byteLength;
  for (let i = 0; i < 20; i++) await cycle();
  expect(wasm.memory.buffer.byteLength).toBe(settled);
});

test('the start-up check notices wrong answers', async () => {
  const zeros = { ...inProcessCompute(), load: ({ rows, columns }) => inProcessCompute().load(matrix(rows, columns)) };
  await expect(checkKnownAnswer(zeros)).rejects.toThrow('wrong answers');
});
