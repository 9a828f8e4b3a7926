import { range, sum } from 'd3-array';
import { randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { ShardHost } from '../../src/compute/cpu/shard-host.ts';
import { simd } from '../../src/compute/cpu/simd.ts';
import { searchInParts } from '../../src/compute/searchable.ts';
import { collect } from '../../src/matching/correspondences.ts';
import { fisherVector, fitMixture } from '../../src/matching/fisher.ts';
import { buildHashIndex } from '../../src/matching/hash-index.ts';
import { invertedFile } from '../../src/math/inverted-file.ts';
import { probe } from '../../src/matching/multi-probe.ts';
import { widestPlane } from '../../src/matching/rmmh.ts';
import { nearestOf } from '../../src/math/compute.ts';
import { matrix } from '../../src/math/matrix.ts';
import { descriptors, sliceDescriptors } from '../../src/math/neighbours.ts';
import { Pile } from '../../src/math/pile.ts';
import { seededRandom } from '../../src/math/random.ts';

const compute = inProcessCompute(2);
const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));

function clumped(rows, columns) {
  const normal = randomNormal.source(seededRandom(1))();
  const centroids = range(300 * columns).map(() => 30 * normal());
  return descriptors(
    rows,
    columns,
    new Int8Array(rows * columns).map((_, at) =>
      Math.max(-127, Math.min(127, centroids[at % centroids.length] + 9 * normal())),
    ),
  );
}

test('the widest plane lies midway between the nearest points of the two sides', () => {
  const { normal, offset } = widestPlane(matrix(6, 2, Float32Array.of(14, 0, 10, 0, 14, 5, 10, 5, 19, 2, 3, 2)));
  expect([...normal]).toEqual(close([1, 0], 1));
  expect(offset).toBeCloseTo(-12, 1);
});

test('multi-probe visits exactly the buckets that are likelier than the threshold', () => {
  const planes = { normals: matrix(3, 1), offsets: Float32Array.of(0.5, -1, 2) };
  // The normal tails at 0.5, 1 and 2, from a table.
  const flips = [0.3085, 0.1587, 0.0228];
  const probabilityOf = (bucket) =>
    flips.reduce((product, flip, bit) => product * (((bucket ^ 0b101) >> bit) & 1 ? flip : 1 - flip), 1);
  for (const threshold of [0.2, 0.1, 0.01, 0.0001]) {
    const { buckets, probability } = probe({ planes, sigmas: [1, 1, 1], threshold }, [0]);
    expect(buckets.toSorted()).toEqual(range(8).filter((bucket) => probabilityOf(bucket) > threshold));
    expect(probability).toBeCloseTo(sum(buckets, probabilityOf), 2);
  }
});

test('the hash index comes near its recall target, and a lower target finds fewer', async () => {
  const all = clumped(12_000, 32);
  const collection = collect(
    range(12).map(() => new Float32Array(4000)),
    range(12),
  );
  const library = {
    collection,
    columns: 32,
    features: async (crop) => ({ descriptors: sliceDescriptors(all, 1000 * crop, 1000 * crop + 1000) }),
  };
  const [high, low] = await Promise.all(
    [0.95, 0.7].map(
      async (target) => (await buildHashIndex(compute, simd, library, 39, target, seededRandom(2))).recall,
    ),
  );
  expect(Math.abs(high.visited - 0.95)).toBeLessThan(0.05);
  expect(Math.abs(low.visited - 0.7)).toBeLessThan(0.1);
  // A point's 39 nearest are the rest of its clump, which Hamming distance must tell from the others.
  expect(high.returned).toBeGreaterThan(0.85);
  expect(high.returned).toBeLessThanOrEqual(high.visited);
});

test('the inverted file finds nearly all the exact neighbours', async () => {
  const points = clumped(30_000, 16);
  const queries = sliceDescriptors(points, 0, 100);
  const index = await invertedFile(compute, Pile.of(points), seededRandom(3));
  const found = await index.nearest(queries, 10);
  const exact = await nearestOf(compute, points, queries, 10);
  const agreeing = exact.rows.filter((row, at) => row === found.rows[at]);
  expect(agreeing.length).toBeGreaterThan(980);
});

test('EM recovers a known mixture', async () => {
  const normal = randomNormal.source(seededRandom(4))();
  const points = matrix(
    8000,
    1,
    new Float32Array(8000).map((_, i) => (i % 4 === 0 ? 30 + 2 * normal() : 5 * normal())),
  );
  const { priors, means, variances } = await fitMixture(compute, points, 2, seededRandom(5));
  const order = means.values[0] < means.values[1] ? [0, 1] : [1, 0];
  expect(order.map((word) => priors[word])).toEqual(close([0.75, 0.25], 2));
  expect(order.map((word) => means.values[word])).toEqual(close([0, 30], 0.5));
  expect(order.map((word) => Math.sqrt(variances.values[word]))).toEqual(close([5, 2], 0.5));
});

test('a Fisher vector, worked by hand', async () => {
  const mixture = {
    priors: Float32Array.of(1),
    means: matrix(1, 1, Float32Array.of(1)),
    variances: matrix(1, 1, Float32Array.of(4)),
  };
  // The standardised points are -3 and 1: their sum is -2, and that of their squares less one is 8.
  const roots = [-Math.sqrt(2), Math.sqrt(8 / Math.SQRT2)];
  expect([...(await fisherVector(compute, mixture, matrix(2, 1, Float32Array.of(-5, 3))))]).toEqual(
    close(
      roots.map((root) => root / Math.hypot(...roots)),
      4,
    ),
  );
});

test.each([1, 2, 3, 4, 5, 6])(
  'descriptors held in parts give the neighbours of the whole, with seed %i',
  async (seed) => {
    const random = seededRandom(seed);
    // So few values make many ties, which fall on the limits that one part passes to the next.
    const drawn = (rows) =>
      descriptors(
        rows,
        4,
        new Int8Array(4 * rows).map(() => Math.floor(4 * random())),
      );
    const [points, queries] = [drawn(300), drawn(40)];
    const starts = Uint32Array.of(0, 5, 5, 90, 100, 170, 260, 300);
    const probes = Int32Array.from({ length: 3 * 40 }, (_, at) => (at % 11 === 0 ? -1 : (2 * at + seed) % 7));
    const host = new ShardHost();
    const inParts = await searchInParts(points, starts, 20 * seed, async (part, cells) => {
      const id = host.loadCells(part, cells);
      return { nearest: async (...rest) => host.nearest(id, ...rest), release() {} };
    });

    for (const k of [1, 9, 120]) {
      const { rows } = await inParts.nearest(queries, k, probes);
      for (let query = 0; query < queries.rows; query++) {
        const cells = [...probes.subarray(3 * query, 3 * query + 3)].filter((cell) => cell >= 0);
        const distanceTo = (row) =>
          sum(range(4), (j) => (points.values[4 * row + j] - queries.values[4 * query + j]) ** 2);
        const sorted = cells
          .flatMap((cell) => range(starts[cell], starts[cell + 1]))
          .sort((a, b) => distanceTo(a) - distanceTo(b) || a - b);
        expect([...rows.subarray(k * query, k * (query + 1))]).toEqual(range(k).map((rank) => sorted[rank] ?? -1));
      }
    }
  },
);
