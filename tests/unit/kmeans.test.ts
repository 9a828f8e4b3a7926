import { sum } from 'd3-array';
import { kmeans as mlKmeans } from 'ml-kmeans';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { kmeans } from '../../src/math/kmeans.ts';
import { sampledKmeans } from '../../src/math/sampled-kmeans.ts';
import { copyMatrix } from '../../src/math/slabs.ts';
import { matrix, row, squaredDistance, stackRows, takeRows } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { assertClose, fromRows, randomMatrix, toRows } from '../kernels/reference.ts';

const run = (points, k, options = {}) =>
  kmeans(inProcessCompute(2), points, { k, iterations: 20, random: seededRandom(1), ...options });

test('solves a case worked by hand', async () => {
  const { centroids, labels, distances } = await run(
    fromRows([
      [0, 0],
      [0, 2],
      [10, 0],
      [10, 4],
    ]),
    2,
  );
  expect([...labels].map((label) => toRows(centroids)[label])).toEqual([
    [0, 1],
    [0, 1],
    [10, 2],
    [10, 2],
  ]);
  expect([...distances]).toEqual([1, 1, 4, 4]);
});

test('ends where ml-kmeans does from the same centroids', async () => {
  const points = randomMatrix(1500, 5, 2);
  const starts = await run(points, 30, { iterations: 0 });
  const found = await run(points, 30, { iterations: 200 });
  const peer = mlKmeans(toRows(points), 30, {
    initialization: toRows(starts.centroids),
    maxIterations: 200,
    tolerance: 0,
  });
  expect([...found.labels]).toEqual(peer.clusters);
  assertClose(found.centroids.values, peer.centroids.flat(), 1e-6);
});

test('starts one centroid in each of many groups, large and small, far from the origin', async () => {
  const group = (g) => randomMatrix(g % 10 === 0 ? 1000 : 20, 2, g, (u) => 1e4 + g * 30 + u);
  const points = stackRows([...Array(60).keys()].map(group));
  const { distances } = await run(points, 60, { iterations: 0 });
  expect(Math.max(...distances)).toBeLessThan(2);
});

test('depends on the seed alone', async () => {
  const points = randomMatrix(500, 4, 3);
  expect(await run(points, 20)).toEqual(await run(points, 20));
  expect((await run(points, 20, { random: seededRandom(2) })).labels).not.toEqual((await run(points, 20)).labels);
});

test('makes no more centroids than there are points', async () => {
  const { centroids, labels } = await run(randomMatrix(50, 3, 4), 80);
  expect(centroids.rows).toBe(50);
  expect(new Set(labels).size).toBe(50);
  expect((await run(matrix(0, 3), 5)).centroids.rows).toBe(0);
});

test.each([1, 3])('handles many copies of %i points', async (distinct) => {
  const points = stackRows(Array(40).fill(randomMatrix(distinct, 7, 5)));
  const { centroids, labels, distances } = await run(points, 10);
  expect(centroids.rows).toBe(10);
  expect(new Set(labels).size).toBe(distinct);
  expect(sum(distances)).toBe(0);
});

test('reports rising progress from 0 to 1', async () => {
  const shares = [];
  await run(randomMatrix(2000, 4, 6), 20, { onProgress: (share) => shares.push(share) });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares[0]).toBe(0);
  expect(shares.at(-1)).toBe(1);
});

test.each([0.1, 0.4])('stops when cancelled at %f of the way', async (when) => {
  const controller = new AbortController();
  const onProgress = (share) => {
    if (share > when) controller.abort();
  };
  const running = run(randomMatrix(2000, 4, 6), 20, { onProgress, signal: controller.signal });
  await expect(running).rejects.toMatchObject({ name: 'AbortError' });
});

test('refuses no clusters, and vectors that are not finite', async () => {
  await expect(run(matrix(3, 2), 0)).rejects.toThrow('at least one cluster');
  await expect(run(fromRows([[0], [NaN], [1]]), 2)).rejects.toThrow('finite');
});

test('mini-batches come within 3% of Lloyd’s inertia, and decline points that quantising would blur', async () => {
  const points = randomMatrix(20_000, 8, 7);
  const seeds = (await run(points, 50, { iterations: 0 })).centroids;
  const sampled = (rows) =>
    sampledKmeans(
      inProcessCompute(2),
      rows,
      async () => copyMatrix(seeds),
      20,
      seededRandom(1),
      () => undefined,
    );
  const { distances, labels, centroids } = await sampled(points);
  expect(sum(distances) / sum((await run(points, 50)).distances)).toBeLessThan(1.03);
  expect(distances[7]).toBeCloseTo(squaredDistance(row(points, 7), row(centroids, labels[7])));
  expect(await sampled(stackRows([points, randomMatrix(10, 8, 8, (u) => 1e4 * u)]))).toBeUndefined();
});

test('a large run refuses a value that is not finite, wherever it is', async () => {
  for (const [at, value] of [
    [0, NaN],
    [139_999, NaN],
    [70_001, Infinity],
  ]) {
    const points = randomMatrix(70_000, 2, 7);
    points.values[at] = value;
    await expect(run(points, 1000)).rejects.toThrow('finite');
  }
});

test('sampled steps take centroids from a crowded group to groups that have none', async () => {
  const random = seededRandom(3);
  // Twenty groups at the corners of a cube. Every seed starts in the first, or alone in one of the next two.
  const groupOf = (i) => i % 20;
  const values = Float32Array.from({ length: 8000 * 8 }, (_, at) => {
    const corner = (groupOf(Math.floor(at / 8)) >> (at % 8)) & 1;
    return 6 * corner + 3 * random();
  });
  const points = matrix(8000, 8, values);
  const seeds = takeRows(points, [1, 2, ...Array.from({ length: 38 }, (_, i) => 20 * i)]);
  const { labels } = await sampledKmeans(
    inProcessCompute(1),
    points,
    async () => seeds,
    30,
    random,
    () => undefined,
  );
  const groupsByLabel = new Map();
  labels.forEach((label, i) => groupsByLabel.set(label, new Set(groupsByLabel.get(label)).add(groupOf(i))));
  expect([...groupsByLabel.values()].filter((groups) => groups.size > 1)).toEqual([]);
});
