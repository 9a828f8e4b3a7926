import { range, sum } from 'd3-array';
import { randomNormal } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inProcessCompute } from '../../src/compute/cpu/in-process.ts';
import { matrix, row } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { leafClusters, leafCounts } from '../../src/sorting/hdbscan.ts';
import { spanningTree } from '../../src/sorting/spanning-tree.ts';
import { fromRows } from '../kernels/reference.ts';

const treeOf = (points, minSamples, exact = true) =>
  spanningTree(inProcessCompute(2), points, minSamples, { exact, random: seededRandom(1) });

/** Prim's method on the whole matrix of mutual reachability. Every minimum spanning tree has the same weights. */
function plainWeights(points, minSamples) {
  const all = range(points.rows);
  const distances = all.map((a) => all.map((b) => sum(row(points, a), (value, j) => (value - row(points, b)[j]) ** 2)));
  const coreDistances = distances.map((own) => own.toSorted((a, b) => a - b)[Math.min(minSamples, points.rows) - 1]);
  const outside = new Map(all.slice(1).map((point) => [point, Infinity]));
  const weights = [];
  for (let last = 0; outside.size > 0; outside.delete(last)) {
    for (const [point, weight] of outside)
      outside.set(point, Math.min(weight, Math.max(distances[last][point], coreDistances[last], coreDistances[point])));
    weights.push(Math.min(...outside.values()));
    last = [...outside].find(([, weight]) => weight === weights.at(-1))[0];
  }
  return weights.sort((a, b) => a - b);
}

test('the tree is a minimum spanning tree, with ties, duplicates and far islands', () => {
  const point = fc.tuple(fc.nat(3), fc.nat(6), fc.nat(6)).map(([island, x, y]) => [40 * island ** 2 + x, y]);
  return fc.assert(
    fc.asyncProperty(
      fc.array(point, { minLength: 1, maxLength: 160, size: 'max' }),
      fc.constantFrom(1, 2, 8),
      async (rows, minSamples) => {
        const points = fromRows(rows);
        expect([...(await treeOf(points, minSamples)).weights]).toEqual(plainWeights(points, minSamples));
      },
    ),
    { seed: 8 },
  );
});

test('leaves, worked by hand on a line', async () => {
  // Three tight runs, the first two near each other, a straggler beside the third, and one far out.
  const line = [0, 1, 2, 10, 11, 12, 13, 50, 51, 52, 56, 200];
  const tree = await treeOf(matrix(12, 1, Float32Array.from(line)), 1);
  const leaves = (size) =>
    leafClusters(tree, size)
      .map((leaf) =>
        leaf
          .map((i) => line[i])
          .sort((a, b) => a - b)
          .join(' '),
      )
      .sort();
  expect(leaves(3)).toEqual(['0 1 2', '10 11 12 13', '50 51 52 56']);
  expect(leaves(4)).toEqual(['0 1 2 10 11 12 13', '50 51 52 56']);
  expect(leaves(5)).toEqual([]);
});

function blobs(rows) {
  const normal = randomNormal.source(seededRandom(2))();
  const centroids = range(30 * 6).map(() => 12 * normal());
  return matrix(
    rows,
    6,
    new Float32Array(rows * 6).map((_, at) => centroids[at % centroids.length] + normal()),
  );
}

test('the preview counts what clustering would find, at every size', async () => {
  const tree = await treeOf(blobs(900), 4);
  expect(leafCounts(tree, 40).slice(2)).toEqual(range(2, 41).map((size) => leafClusters(tree, size).length));
});

test('the approximate tree is all but as light as the exact one, and finds the same number of blobs', async () => {
  const points = blobs(15_000);
  const exact = await treeOf(points, 8);
  const approximate = await treeOf(points, 8, false);
  expect(sum(approximate.weights, Math.sqrt) / sum(exact.weights, Math.sqrt)).toBeCloseTo(1, 2);
  expect(leafClusters(exact, 200)).toHaveLength(30);
  expect(leafClusters(approximate, 200)).toHaveLength(30);
});
