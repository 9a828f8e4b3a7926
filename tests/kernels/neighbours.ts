import { excluding, withResident } from '../../src/math/compute.ts';
import { descriptors, toMatrix } from '../../src/math/neighbours.ts';
import { seededRandom } from '../../src/math/random.ts';
import { assertClose } from './reference.ts';

/** Values within `reach` of zero; a small reach makes many ties. */
function randomBytes(rows, columns, reach, seed) {
  const random = seededRandom(seed);
  return descriptors(
    rows,
    columns,
    new Int8Array(rows * columns).map(() => Math.round((2 * random() - 1) * reach)),
  );
}

function plainNearest(points, queries, k, rowsOf, leastDistanceOf = () => 0) {
  const { columns } = points;
  const lists = Array.from({ length: queries.rows }, (_, query) => {
    const distanceTo = (row) =>
      points.values
        .subarray(row * columns, (row + 1) * columns)
        .reduce((sum, value, j) => sum + (value - queries.values[query * columns + j]) ** 2, 0);
    const sorted = rowsOf(query)
      .map((row) => [row, Math.max(distanceTo(row), leastDistanceOf(query, row))])
      .sort((a, b) => a[1] - b[1] || a[0] - b[0]);
    return Array.from({ length: k }, (_, rank) => sorted[rank] ?? [-1, 0]);
  }).flat();
  return { rows: lists.map(([row]) => row), distances: lists.map(([, distance]) => distance) };
}

const between = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);

async function check(compute, points, queries, k, starts, probes) {
  const searchable = await compute.loadDescriptors(points, starts && Uint32Array.from(starts));
  const found = await searchable.nearest(queries, k, probes && Int32Array.from(probes.flat()));
  searchable.release();
  const rowsOf = (query) =>
    probes?.[query].flatMap((cell) => (cell < 0 ? [] : between(starts[cell], starts[cell + 1])));
  const expected = plainNearest(points, queries, k, (query) => rowsOf(query) ?? between(0, points.rows));
  assertClose(found.rows, expected.rows);
  assertClose(found.distances, expected.distances);
}

// Rows, columns, queries, k and reach, around blocks (8), query groups (4), workgroups (128) and their room (1,024).
// prettier-ignore
const SHAPES = [
  [0, 4, 2, 3, 9], [5, 4, 0, 3, 9], [1, 4, 1, 1, 127], [7, 8, 3, 9, 127], [129, 64, 5, 4, 127], [1025, 4, 4, 100, 1],
  [2600, 12, 2, 512, 3], [4203, 8, 3, 40, 127], [70, 1024, 2, 2, 127], [203, 32, 131, 1, 2], [1100, 1024, 2, 1, 127], [900, 8, 3, 64, 9], [900, 8, 3, 65, 9],
];

/** Whole numbers, so that float sums are exact too. Query q excludes the groups below q % 4. */
async function checkPoints(compute, points, queries, k) {
  const groups = new Int32Array(points.rows).map((_, row) => row % 3);
  const coreDistances = new Float32Array(points.rows).map((_, row) => (row * 7) % 11);
  const queryCoreDistances = new Float32Array(queries.rows).map((_, query) => (query * 5) % 9);
  const restrictions = {
    groups,
    coreDistances,
    queryCoreDistances,
    ...excluding(between(0, queries.rows).map((query) => between(0, query % 4))),
  };
  const all = between(0, points.rows);
  const expected = [
    plainNearest(points, queries, k, () => all),
    plainNearest(
      points,
      queries,
      k,
      (query) => all.filter((row) => groups[row] >= query % 4),
      (query, row) => Math.max(coreDistances[row], queryCoreDistances[query]),
    ),
  ];
  await withResident(compute, toMatrix(points), async (resident) => {
    for (const [i, given] of [undefined, restrictions].entries()) {
      const { rows, distances } = await resident.nearest(toMatrix(queries), k, given);
      assertClose(rows, expected[i].rows);
      assertClose(distances, expected[i].distances);
    }
  });
}

// prettier-ignore
const POINT_SHAPES = [[0, 2, 2, 1], [3, 2, 0, 1], [1, 1, 1, 2], [6, 3, 9, 1], [130, 5, 73, 3], [1030, 2, 5, 40], [200, 64, 70, 8]];

export const neighbourCases = [
  ...POINT_SHAPES.map(([rows, columns, queries, k]) => [
    `finds the ${k} nearest of ${rows} x ${columns} points for ${queries} queries, with and without restrictions`,
    (compute) => checkPoints(compute, randomBytes(rows, columns, 4, 5), randomBytes(queries, columns, 4, 6), k),
  ]),
  ...SHAPES.map(([rows, columns, queries, k, reach]) => [
    `finds the ${k} nearest of ${rows} x ${columns} descriptors for ${queries} queries`,
    (compute) => check(compute, randomBytes(rows, columns, reach, 1), randomBytes(queries, columns, reach, 2), k),
  ]),
  [
    'finds the nearest among even values, out to both ends of a byte',
    async (compute) => {
      for (const [columns, k] of [
        [4, 1],
        [64, 9],
        [1024, 2],
      ]) {
        const [points, queries] = [randomBytes(203, columns, 127, 5), randomBytes(7, columns, 127, 6)];
        points.values.set(
          points.values
            .map((value) => value & ~1)
            .fill(126, 0, columns)
            .fill(-128, -columns),
        );
        queries.values.fill(-128, 0, columns).fill(127, -columns);
        await check(compute, points, queries, k);
      }
    },
  ],
  [
    'looks only in the probed cells, some of them empty or split between parts',
    async (compute) => {
      const probes = [
        [0, 3],
        [5, 2],
        [1, -1],
        [4, 0],
        [-1, -1],
        [3, 5],
      ];
      const [points, queries] = [randomBytes(1500, 8, 5, 3), randomBytes(6, 8, 5, 4)];
      for (const k of [1, 20]) await check(compute, points, queries, k, [0, 3, 3, 13, 900, 901, 1500], probes);
    },
  ],
];
