import { mean, range, sort, sum } from 'd3-array';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { Inputs } from '../../src/sorting/learning/inputs.ts';
import { variation } from '../../src/sorting/learning/jitter.ts';
import { fromRows } from '../kernels/reference.ts';

async function smooth(inputs, images) {
  const steps = inputs.smooth(inProcessCompute(), images, seededRandom(0));
  let step = await steps.next();
  while (!step.done) step = await steps.next();
}

test('each image is drawn once toward its eight nearest, and a later one toward the earlier ones', async () => {
  const random = seededRandom(1);
  const points = range(60).map(() => range(7).map(() => Math.round(200 * random() - 100) / 24));
  const inputs = new Inputs(60, 7);
  for (const [first, end] of [
    [0, 50],
    [50, 60],
  ]) {
    inputs.set(Uint32Array.from(range(first, end)), fromRows(points.slice(first, end)));
    await smooth(inputs, Uint32Array.from(range(end)));
  }
  points.forEach((point, image) => {
    const others = points.slice(0, 50).filter((other) => other !== point);
    const nearest = sort(others, (other) => sum(other, (value, j) => (value - point[j]) ** 2)).slice(0, 8);
    const expected = point.map((value, j) => 0.7 * value + 0.45 * mean(nearest, (other) => other[j]));
    expect([...inputs.take([image]).values]).toEqual([...expected, 0].map((value) => expect.closeTo(value, 1)));
  });
});

test('an image with no neighbours stays as it is', async () => {
  const inputs = new Inputs(1, 4);
  inputs.set(Uint32Array.of(0), fromRows([[1, -2, 3, 0]]));
  await smooth(inputs, Uint32Array.of(0));
  expect([...inputs.take([0]).values]).toEqual([1, -2, 3, 0]);
});

test('variation runs along what differs within a label, never between labels or to the unsorted', () => {
  const points = [
    [0, 0],
    [2, 0],
    [0, 5],
    [4, 5],
    [9, 9],
  ];
  const inputs = { take: (images) => fromRows(images.map((image) => points[image])) };
  const varied = variation(inputs, Uint32Array.from(range(5)), Int32Array.of(0, 0, 1, 1, -1), seededRandom(0));
  const batch = varied(matrix(200, 2));
  expect(new Set(range(200).map((i) => row(batch, i).join()))).toEqual(new Set(['-2,0', '-1,0', '0,0', '1,0', '2,0']));
});
