// What every Compute must do. It needs no test framework, so the Dawn bundle runs it too.
import { checkKnownAnswer } from '../../src/compute/known-answer.ts';
import { withResident } from '../../src/math/compute.ts';
import { kmeans } from '../../src/math/kmeans.ts';
import { matrix, row, stackRows, takeRows } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { neighbourCases } from './neighbours.ts';
import * as reference from './reference.ts';

const { assertClose, fromRows, randomMatrix, wholeMatrix } = reference;

/** Makes most of the shapes below span several GPU chunks, slices and dispatches. No chunk is a whole number of tiles. */
export const SMALL_CHUNKS = { points: 100, others: 70, descriptors: 700, terms: 5000 };

// Rows, columns and other rows, on both sides of: SIMD registers (4), blocks (8), tile depth (16), workgroups (64),
// CPU tiles and groups of one block (256), chunks of centroids (512) and rounds of labels (2,048).
// prettier-ignore
const SHAPES = [
  [1, 1, 1], [2, 1, 5], [3, 2, 2], [4, 3, 7], [5, 4, 8], [63, 5, 9], [64, 15, 63], [65, 16, 64], [129, 17, 65],
  [255, 33, 1], [256, 63, 3], [257, 65, 17], [300, 6, 257], [130, 7, 513], [2049, 8, 6], [9, 2051, 10],
];

function assertShape(found, rows, columns) {
  if (found.rows !== rows || found.columns !== columns) {
    throw new Error(`The matrix is ${found.rows} x ${found.columns}, not ${rows} x ${columns}.`);
  }
}

function assertAssignment(found, expected, tolerance = 0) {
  assertClose(found.labels, expected.labels);
  assertClose(found.distances, expected.distances, tolerance);
}

function assertPartition(found, expected, tolerance) {
  assertClose(found.centroids.values, expected.centroids.values, tolerance);
  assertAssignment(found, expected, tolerance * found.centroids.columns);
}

async function assertRejects(promise, pattern) {
  const message = await promise.then(
    () => 'no error',
    (error) => error.message,
  );
  if (!pattern.test(message)) throw new Error(`Expected ${pattern}, but got: ${message}`);
}

/** A case that is given its points, loaded. */
const on = (makePoints, check) => (compute) => {
  const points = makePoints();
  return withResident(compute, points, (resident) => check(resident, points));
};

const firstRows = (points, count) => takeRows(points, [...Array(count).keys()]);

const shapeCases = SHAPES.flatMap(([rows, columns, k]) => [
  [
    `assigns and multiplies ${rows} x ${columns} by ${k} exactly`,
    on(
      () => wholeMatrix(rows, columns, 1),
      async (resident, points) => {
        const other = wholeMatrix(k, columns, 2);
        assertAssignment(await resident.assign(other), reference.assign(points, other));
        const products = await resident.multiply(other);
        assertShape(products, rows, k);
        assertClose(products.values, reference.multiply(points, other).values);
      },
    ),
  ],
  [
    `moves ${k} centroids among ${rows} x ${columns}`,
    on(
      () => randomMatrix(rows, columns, 3),
      async (resident, points) => {
        const centroids = randomMatrix(k, columns, 4);
        assertPartition(await resident.lloyd(centroids, 2), reference.lloyd(points, centroids, 2), 1e-5);
      },
    ),
  ],
]);

export const kernelCases = Object.entries({
  ...Object.fromEntries([...shapeCases, ...neighbourCases]),

  'passes the start-up check': checkKnownAnswer,

  'gives a tie to the lowest index, whatever won before': on(
    () => fromRows([[0], [2]]),
    async (resident) => {
      const centroids = matrix(600, 1, new Float32Array(600).fill(9));
      for (const index of [599, 511, 64, 8, 7, 0]) {
        centroids.values[index] = 0;
        assertAssignment(await resident.assign(centroids), { labels: [index, index], distances: [0, 4] });
      }
    },
  ),

  'leaves a centroid with no points where it is': on(
    () => fromRows([[0], [2], [10]]),
    async (resident) => {
      const expected = { centroids: fromRows([[1], [-50], [10]]), labels: [0, 0, 2], distances: [1, 1, 0] };
      assertPartition(await resident.lloyd(fromRows([[0], [-50], [9]]), 3), expected, 1e-6);
    },
  ),

  'only assigns when asked for no steps': on(
    () => wholeMatrix(20, 3, 5),
    async (resident, points) => {
      const centroids = wholeMatrix(4, 3, 6);
      assertPartition(await resident.lloyd(centroids, 0), reference.lloyd(points, centroids, 0), 0);
    },
  ),

  'follows the reference over many steps': on(
    () => randomMatrix(700, 3, 7),
    async (resident, points) => {
      const centroids = firstRows(points, 40);
      assertPartition(await resident.lloyd(centroids, 12), reference.lloyd(points, centroids, 12), 1e-5);
    },
  ),

  'stays accurate in two groups far from the origin': on(
    () => stackRows([1e4, -1e4].map((offset, seed) => randomMatrix(150, 8, seed, (u) => offset + u))),
    async (resident, points) => {
      const centroids = takeRows(points, [0, 1, 2, 150, 151, 152]);
      assertAssignment(await resident.assign(centroids), reference.assign(points, centroids), 1e-6);
      const moved = await resident.lloyd(centroids, 1);
      // Neighbouring f32 values are 0.001 apart here.
      assertClose(moved.centroids.values, reference.lloyd(points, centroids, 1).centroids.values, 1e-3);
      assertAssignment(moved, reference.assign(points, moved.centroids), 1e-6);
    },
  ),

  'repeats itself bit for bit': on(
    () => randomMatrix(2500, 5, 8),
    async (resident, points) => {
      const centroids = firstRows(points, 9);
      assertPartition(await resident.lloyd(centroids, 3), await resident.lloyd(centroids, 3), 0);
    },
  ),

  'keeps overlapping calls apart, and finishes them after release': on(
    () => randomMatrix(200, 4, 9),
    async (resident, points) => {
      const starts = [20, 20, 1, 11].map((k, seed) => randomMatrix(k, 4, 10 + seed));
      const calls = starts.map((centroids) => resident.lloyd(centroids, 3));
      resident.release();
      for (const [i, found] of (await Promise.all(calls)).entries()) {
        assertPartition(found, reference.lloyd(points, starts[i], 3), 1e-5);
      }
      await assertRejects(resident.assign(starts[0]), /released/);
    },
  ),

  'takes views, and leaves its arguments alone': async (compute) => {
    const whole = wholeMatrix(30, 3, 14);
    const points = matrix(20, 3, whole.values.subarray(9, 69));
    const centroid = matrix(1, 3, row(whole, 25));
    const found = await withResident(compute, points, (resident) => resident.lloyd(centroid, 1));
    assertPartition(found, reference.lloyd(points, centroid, 1), 1e-5);
    assertClose(whole.values, wholeMatrix(30, 3, 14).values);
  },

  'accepts no points': on(
    () => matrix(0, 3),
    async (resident) => {
      const centroids = wholeMatrix(2, 3, 15);
      assertAssignment(await resident.assign(centroids), { labels: [], distances: [] });
      assertPartition(await resident.lloyd(centroids, 2), { centroids, labels: [], distances: [] }, 0);
      assertShape(await resident.multiply(centroids), 0, 2);
    },
  ),

  'multiplies by no rows, and refuses shapes that do not fit': on(
    () => matrix(5, 3),
    async (resident) => {
      assertShape(await resident.multiply(matrix(0, 3)), 5, 0);
      await assertRejects(resident.assign(matrix(0, 3)), /at least one centroid/);
      await assertRejects(resident.lloyd(matrix(2, 4), 1), /length 4 do not fit/);
      await assertRejects(resident.multiply(matrix(2, 3, new Float32Array(5))), /5 values/);
    },
  ),

  'lets k-means find separate groups': async (compute) => {
    const points = stackRows([...Array(12).keys()].map((group) => randomMatrix(20, 4, group, (u) => group * 50 + u)));
    const { labels } = await kmeans(compute, points, { k: 12, iterations: 5, random: seededRandom(1) });
    const groups = new Set(labels).size;
    if (groups !== 12) throw new Error(`Found ${groups} groups, not 12.`);
    assertClose(
      labels,
      labels.map((_, i) => labels[i - (i % 20)]),
    );
  },
});

/** Too many chunks to be quick with SMALL_CHUNKS. */
export const largeCases = Object.entries({
  'handles more points than a default chunk holds': on(
    () => wholeMatrix(70_001, 2, 16),
    async (resident, points) => {
      const centroids = fromRows([
        [-3, -3],
        [3, 0],
        [0, 3],
      ]);
      assertClose((await resident.multiply(centroids)).values, reference.multiply(points, centroids).values);
      assertPartition(await resident.lloyd(centroids, 1), reference.lloyd(points, centroids, 1), 1e-4);
    },
  ),

  'handles tens of thousands of centroids': on(
    () => randomMatrix(70, 3, 17),
    async (resident, points) => {
      const centroids = randomMatrix(20_001, 3, 18);
      assertAssignment(await resident.assign(centroids), reference.assign(points, centroids), 1e-6);
    },
  ),
});
