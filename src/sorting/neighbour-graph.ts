import { withResident, type Compute, type NearestPoints } from '../math/compute.ts';
import { invertedFile } from '../math/inverted-file.ts';
import { meanRow, row, squaredDistance, type Matrix } from '../math/matrix.ts';
import { descriptors, sliceDescriptors, toByte, type Descriptors } from '../math/neighbours.ts';
import type { Random } from '../math/random.ts';
import { slabs } from '../math/slabs.ts';

export const EXACT_UP_TO = 50_000;
export const QUERIES_AT_ONCE = 4096;

export interface GraphOptions {
  exact: boolean;
  random: Random;
  /** May throw, to cancel. */
  onProgress?: (share: number) => void;
}

function quantise(points: Matrix): Descriptors {
  const { rows, columns, values } = points;
  const mean = meanRow(points);
  const widest = Math.max(
    ...mean.map((centre, j) => {
      let sum = 0;
      for (let i = 0; i < rows; i++) sum += (values[i * columns + j] - centre) ** 2;
      return sum / rows;
    }),
  );
  // Four deviations of the widest column fill a byte.
  const scale = 127 / (4 * Math.sqrt(widest) || 1);
  const bytes = descriptors(rows, 4 * Math.ceil(columns / 4));
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++)
      bytes.values[i * bytes.columns + j] = toByte(scale * (values[i * columns + j] - mean[j]));
  }
  return bytes;
}

/**
 * Every point's k nearest points, itself among them. Unless `exact`, an inverted file over bytes proposes them, and
 * their distances are then taken from the points themselves.
 */
export async function neighbourGraph(
  compute: Compute,
  points: Matrix,
  k: number,
  options: GraphOptions,
): Promise<NearestPoints> {
  const graph = { k, rows: new Int32Array(points.rows * k).fill(-1), distances: new Float32Array(points.rows * k) };
  if (options.exact) {
    await withResident(compute, points, async (resident) => {
      for (const slab of slabs(points, QUERIES_AT_ONCE)) {
        options.onProgress?.(slab.first / points.rows);
        const { rows, distances } = await resident.nearest(slab, k);
        graph.rows.set(rows, slab.first * k);
        graph.distances.set(distances, slab.first * k);
      }
    });
    return graph;
  }

  const bytes = quantise(points);
  const index = await invertedFile(compute, bytes, options.random);
  try {
    for (const { first, rows } of slabs(points, QUERIES_AT_ONCE)) {
      options.onProgress?.(first / points.rows);
      const proposed = await index.nearest(sliceDescriptors(bytes, first, first + rows), k + 4);
      for (let i = first; i < first + rows; i++) {
        const own = row(points, i);
        const found = [...proposed.rows.subarray((i - first) * proposed.k, (i - first + 1) * proposed.k)]
          .filter((other) => other >= 0)
          .map((other) => ({ other, distance: squaredDistance(own, row(points, other)) }))
          .sort((a, b) => a.distance - b.distance);
        found.slice(0, k).forEach(({ other, distance }, rank) => {
          graph.rows[i * k + rank] = other;
          graph.distances[i * k + rank] = distance;
        });
      }
    }
  } finally {
    index.release();
  }
  return graph;
}
