import { descriptors } from '../../src/math/neighbours.ts';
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

function plainNearest(points, queries, k, rowsOf) {
  const { columns } = points;
  const lists = Array.from({ length: queries.rows }, (_, query) => {
    const distanceTo = (row) =>
      points.values
        .subarray(row * columns, (row + 1) * columns)
        .reduce((sum, value, j) => sum + (value - queries.values[query * columns + j]) ** 2, 0);
    const sorted = rowsOf(query)
      .map((row) => [row, distanceTo(row)])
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
  [2600, 12, 2, 512, 3], [70, 1024, 2, 2, 127],
];

export const neighbourCases = [
  ...SHAPES.map(([rows, columns, queries, k, reach]) => [
    `finds the ${k} nearest of ${rows} x ${columns} descriptors for ${queries} queries`,
    (compute) => check(compute, randomBytes(rows, columns, reach, 1), randomBytes(queries, columns, reach, 2), k),
  ]),
  [
    'looks only in the probed cells, some of them empty or split between parts',
    (compute) => {
      const probes = [
        [0, 3],
        [5, 2],
        [1, -1],
        [4, 0],
        [-1, -1],
        [3, 5],
      ];
      return check(
        compute,
        randomBytes(1500, 8, 5, 3),
        randomBytes(6, 8, 5, 4),
        20,
        [0, 3, 3, 13, 900, 901, 1500],
        probes,
      );
    },
  ],
];
