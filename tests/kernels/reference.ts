// The operations of Compute in the plainest form and in double precision, and data to try them on.
import { dot, matrix, meanRow, row, takeRows } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';

export const fromRows = (rows) => matrix(rows.length, rows[0].length, Float32Array.from(rows.flat()));
export const toRows = (source) => Array.from({ length: source.rows }, (_, i) => [...row(source, i)]);

export function randomMatrix(rows, columns, seed, shape = (uniform) => uniform * 2 - 1) {
  const random = seededRandom(seed);
  return matrix(
    rows,
    columns,
    Float32Array.from({ length: rows * columns }, () => shape(random())),
  );
}

/** Small whole numbers: f32 holds their distances and products exactly, and many distances tie. */
export const wholeMatrix = (rows, columns, seed) => randomMatrix(rows, columns, seed, (u) => Math.floor(u * 9) - 4);

export function assign(points, centroids) {
  const labels = new Int32Array(points.rows);
  const distances = new Float64Array(points.rows).fill(Infinity);
  const { columns } = points;
  for (let i = 0; i < points.rows; i++) {
    for (let c = 0; c < centroids.rows; c++) {
      let distance = 0;
      for (let j = 0; j < columns; j++)
        distance += (points.values[i * columns + j] - centroids.values[c * columns + j]) ** 2;
      if (distance < distances[i]) {
        labels[i] = c;
        distances[i] = distance;
      }
    }
  }
  return { labels, distances };
}

export function lloyd(points, centroids, steps) {
  const assignment = assign(points, centroids);
  if (steps === 0) return { ...assignment, centroids };
  const moved = toRows(centroids).map((centroid, c) => {
    const members = [...assignment.labels.keys()].filter((i) => assignment.labels[i] === c);
    return members.length > 0 ? [...meanRow(takeRows(points, members))] : centroid;
  });
  return lloyd(points, fromRows(moved), steps - 1);
}

export function multiply(points, other) {
  const others = toRows(other);
  return fromRows(toRows(points).map((point) => others.map((vector) => dot(point, vector))));
}

/** Throws at the first value that is further than `tolerance` from what is expected. */
export function assertClose(found, expected, tolerance = 0) {
  if (found.length !== expected.length) throw new Error(`Found ${found.length} values, not ${expected.length}.`);
  for (let at = 0; at < found.length; at++) {
    if (!(Math.abs(found[at] - expected[at]) <= tolerance)) {
      throw new Error(`Value ${at} is ${found[at]}, not ${expected[at]}.`);
    }
  }
}
