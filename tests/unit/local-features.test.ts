import { median } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { adaptShape } from '../../src/matching/affine-shape.ts';
import { alignPair } from '../../src/matching/alignment.ts';
import { harris, hessian } from '../../src/matching/detectors.ts';
import { mirrorFeatures, siftFeatures } from '../../src/matching/features.ts';
import { scaleSpace } from '../../src/matching/scale-space.ts';
import { applyAffine, compose, fitAffine, invert } from '../../src/math/affine.ts';
import { nearestOf } from '../../src/math/compute.ts';
import { seededRandom } from '../../src/math/random.ts';
import { pattern } from './synthetic-photos.ts';

const paint = (width, height, grey) => ({
  width,
  height,
  values: new Float32Array(width * height).map((_, at) => grey(at % width, Math.floor(at / width))),
});

test.each([
  [1, 1, 1],
  [5, 3, 2.5],
  [17, 9, 0.8],
  [33, 40, 1.7],
])('blurring %i by %i by %f is the plain double sum', (width, height, sigma) => {
  const plane = paint(width, height, seededRandom(1));
  const radius = Math.ceil(3 * sigma);
  const expected = paint(width, height, (x, y) => {
    let sum = 0;
    let total = 0;
    for (let dy = -radius; dy <= radius; dy++) {
      for (let dx = -radius; dx <= radius; dx++) {
        const weight = Math.exp(-(dx * dx + dy * dy) / (2 * sigma * sigma));
        sum +=
          weight *
          plane.values[Math.max(0, Math.min(height - 1, y + dy)) * width + Math.max(0, Math.min(width - 1, x + dx))];
        total += weight;
      }
    }
    return sum / total;
  });
  expect([...simd.blur(plane, sigma).values]).toEqual([...expected.values].map((value) => expect.closeTo(value, 4)));
});

describe('regions', () => {
  const blob = (across, down) => (x, y) =>
    200 * Math.exp(-((x - 80.3) ** 2) / (2 * across ** 2) - (y - 77.6) ** 2 / (2 * down ** 2));
  const inSpace = (shade, work) =>
    simd.withPlanes((planes) => work(scaleSpace(planes, planes.hold(paint(160, 160, shade)))));

  test.each([2.5, 4, 9])('a Gaussian blob of sigma %f is found at its place and scale', (sigma) => {
    for (const detector of [hessian, harris]) {
      const [best] = inSpace(blob(sigma, sigma), detector);
      expect(Math.hypot(best.x - 80.3, best.y - 77.6)).toBeLessThan(0.1 * sigma);
      expect(best.sigma / sigma).toBeCloseTo(1, 0.7);
    }
  });

  test('a long blob gets a long shape, and an edge none', () => {
    const [a, b, c, d] = inSpace(blob(8, 4), (space) => adaptShape(space, hessian(space)[0]).shape);
    expect(a * d - b * c, 'determinant').toBeCloseTo(1, 1);
    expect(b).toBeCloseTo(0, 1);
    expect(c).toBeCloseTo(0, 1);
    expect(a / d).toBeGreaterThan(1.5);
    expect(a / d).toBeLessThan(2.2);
    const onEdge = (space) => adaptShape(space, { x: 80, y: 80, sigma: 3, shape: [1, 0, 0, 1] });
    expect(inSpace((x) => (x < 80 ? 0 : 200), onEdge)).toBeUndefined();
  });

  test('a flat image has none', () => {
    expect(
      siftFeatures(
        simd,
        paint(99, 60, () => 201.7),
        { regions: 'affine', upright: false, most: 50 },
      ).frames,
    ).toHaveLength(0);
  });
});

describe('aligning two views', () => {
  const size = { width: 500, height: 300 };
  const front = [0.8, 0, 0, 0.8, 0, -20];
  /** About the middle of the pattern. */
  const seen = (a, b, c, d) => compose([a, b, c, d, 200, 100], compose([1, 0, 0, 1, -200, -100], front));
  function align(seed, view, options) {
    const [first, second] = [pattern(1, size, front), pattern(seed, size, view)].map((image) =>
      siftFeatures(simd, image, { most: 400, ...options }),
    );
    return alignPair(inProcessCompute(), simd, first, second);
  }

  test.each([
    ['upright, a little turned and sheared', seen(1.1, 0.1, 0.05, 0.95), { regions: 'round', upright: true }],
    ['turned by 110 degrees and shrunk', seen(-0.44, 1.22, -1.22, -0.44), { regions: 'round', upright: false }],
    ['turned and foreshortened', seen(1.1, 0.8, -0.6, 0.8), { regions: 'affine', upright: false }],
  ])('finds the true map when %s', async (_, view, options) => {
    const { inliers, transform } = await align(1, view, options);
    const truth = compose(invert(front), view);
    const errors = inliers.map(([, point]) =>
      Math.hypot(...applyAffine(transform, point).map((value, axis) => value - applyAffine(truth, point)[axis])),
    );
    expect(inliers.length).toBeGreaterThan(50);
    expect(median(errors)).toBeLessThan(1);
  });

  test.each([
    ['another pattern', 2, front],
    ['its mirror image', 1, seen(-1, 0, 0, 1)],
  ])('finds next to nothing in %s', async (_, seed, view) => {
    for (const options of [true, false].map((upright) => ({ regions: 'round', upright }))) {
      const { weight } = await align(1, seen(1.1, 0.1, 0.05, 0.95), options);
      expect((await align(seed, view, options))?.weight ?? 0).toBeLessThan(weight / 10);
    }
  });
});

test.each([true, false])('mirrored features are those of the mirrored image (upright: %s)', async (upright) => {
  const image = pattern(3, { width: 385, height: 193 });
  const mirror = paint(385, 193, (x, y) => image.values[y * 385 + 384 - x]);
  const [own, real] = [image, mirror].map((plane) =>
    siftFeatures(simd, plane, { regions: 'round', upright, most: 60 }),
  );
  const made = mirrorFeatures(own, upright);
  const { rows, distances } = await nearestOf(inProcessCompute(), real.descriptors, made.descriptors, 1);
  expect(median(distances)).toBeLessThan(20);
  expect(median(made.frames, (value, at) => Math.abs(value - real.frames[4 * rows[at >> 2] + (at & 3)]))).toBeLessThan(
    0.01,
  );
});

test('an affine fit recovers its map, and refuses to mirror', () => {
  const points = [
    [0, 0],
    [900, 50],
    [100, 800],
    [700, 900],
  ];
  const guess = [1, 0, 0, 1, 0, 0];
  const fit = (map) =>
    fitAffine(
      points.map((point) => [applyAffine(map, point), point]),
      guess,
    );
  expect(fit([1.2, 0.1, -0.3, 0.8, 5, 7]).slice(0, 4)).toEqual(
    [1.2, 0.1, -0.3, 0.8].map((value) => expect.closeTo(value, 2)),
  );
  expect(fit([-1, 0, 0, 1, 900, 0])).toBe(guess);
});
