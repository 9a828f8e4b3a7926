import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { FRAME, siftFeatures } from '../../src/matching/features.ts';
import { nearestOf } from '../../src/math/compute.ts';
import { readData } from './data.ts';

function featuresOf(path) {
  const { width, height, data, channels } = decode(readData(`affine/${path}.png`));
  const values = new Float32Array(width * height).map((_, at) => data[at * channels]);
  return siftFeatures(simd, { width, height, values }, { regions: 'affine', upright: false, most: 1000 });
}

// The protocol of tests/bench/peers/sift.py, whose counts of right matches with OpenCV 5.1 are the last column.
test.each([
  ['graf', 2, 458],
  ['graf', 3, 210],
  ['graf', 4, 43],
  ['boat', 2, 427],
  ['boat', 3, 366],
  ['boat', 4, 164],
])('%s 1 to %i has at least 80% as many right matches as OpenCV’s %i', async (scene, other, opencv) => {
  const [first, second] = [1, other].map((image) => featuresOf(`${scene}/img${image}`));
  const h = String(readData(`affine/${scene}/H1to${other}p`))
    .trim()
    .split(/\s+/)
    .map(Number);
  const { rows, distances } = await nearestOf(inProcessCompute(), second.descriptors, first.descriptors, 2);

  let kept = 0;
  let right = 0;
  for (let i = 0; i < first.descriptors.rows; i++) {
    if (distances[2 * i] >= 0.8 ** 2 * distances[2 * i + 1]) continue;
    const [x, y] = first.frames.subarray(FRAME * i);
    const [u, v, w] = [0, 3, 6].map((row) => h[row] * x + h[row + 1] * y + h[row + 2]);
    const [foundX, foundY] = second.frames.subarray(FRAME * rows[2 * i]);
    kept++;
    if (Math.hypot(u / w - foundX, v / w - foundY) < 5) right++;
  }
  console.log(`${scene} 1 to ${other}: ${right} right of ${kept}`);
  expect(right).toBeGreaterThan(0.8 * opencv);
  expect(right).toBeGreaterThan(kept / 2);
});
