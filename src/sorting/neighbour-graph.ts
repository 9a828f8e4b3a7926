import { withResident, type Compute, type NearestPoints } from '../math/compute.ts';
import { invertedFile } from '../math/inverted-file.ts';
import { distanceBetween, type Matrix } from '../math/matrix.ts';
import { takeDescriptors } from '../math/neighbours.ts';
import { quantiser } from '../math/quantise.ts';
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
      for (const slab of slabs(points, compute.path === 'gpu' ? 16 * QUERIES_AT_ONCE : QUERIES_AT_ONCE)) {
        options.onProgress?.(slab.first / points.rows);
        const { rows, distances } = await resident.nearest(slab, k);
        graph.rows.set(rows, slab.first * k);
        graph.distances.set(distances, slab.first * k);
      }
    });
    return graph;
  }

  const bytes = quantiser(points)(points);
  const index = await invertedFile(compute, bytes, options.random);
  // Points of one cell look in much the same cells, so they are asked for together.
  const batch = (first: number) => index.order.subarray(first, first + 4 * QUERIES_AT_ONCE);
  const ask = (first: number) => index.nearest(takeDescriptors(bytes, batch(first)), k + 4);
  try {
    for (let first = 0, next = ask(0); first < points.rows; first += 4 * QUERIES_AT_ONCE) {
      const proposed = await next;
      options.onProgress?.(first / points.rows);
      next = ask(first + 4 * QUERIES_AT_ONCE);
      batch(first).forEach((point, i) => {
        // They come nearly in order, which suits an insertion sort.
        const [start, { rows, distances }] = [point * k, graph];
        for (let rank = 0; rank < proposed.k && proposed.rows[i * proposed.k + rank] >= 0; rank++) {
          const other = proposed.rows[i * proposed.k + rank];
          const distance = distanceBetween(points, point, points, other);
          let at = start + Math.min(rank, k);
          for (; at > start && distances[at - 1] > distance; at--)
            if (at < start + k) [rows[at], distances[at]] = [rows[at - 1], distances[at - 1]];
          if (at < start + k) [rows[at], distances[at]] = [other, distance];
        }
      });
    }
  } finally {
    index.release();
  }
  return graph;
}
