import { greatest, range, sort, variance } from 'd3-array';
import type { Compute } from './compute.ts';
import { sortByCell } from './counting-sort.ts';
import { discard } from './discard.ts';
import { kmeans } from './kmeans.ts';
import { takeRows, type Matrix } from './matrix.ts';
import { descriptors, toEvenByte, toMatrix, type Descriptors, type Neighbours } from './neighbours.ts';
import type { Pile } from './pile.ts';
import { sampleRows, type Random } from './random.ts';

export interface InvertedFile {
  nearest(queries: Descriptors, k: number): Promise<Neighbours>;
  /** The rows, cell by cell. */
  order: Uint32Array;
  release(): void;
}

const TRAINING_ROWS_PER_CELL = 32;
const ITERATIONS = 5;
const LEAF_CELLS = 128;

/**
 * The rows in the order of a k-d tree's leaves. A large index is held in parts, and a query whose cells lie in few of
 * those has few lists of neighbours to keep.
 */
function nearOnesTogether(points: Matrix, rows: number[]): number[] {
  if (rows.length <= LEAF_CELLS) return rows;
  const valueAt = (column: number) => (row: number) => points.values[row * points.columns + column];
  const widest = greatest(range(points.columns), (column) => variance(rows, valueAt(column)))!;
  const sorted = sort(rows, valueAt(widest));
  const middle = sorted.length >> 1;
  return [sorted.slice(0, middle), sorted.slice(middle)].flatMap((half) => nearOnesTogether(points, half));
}

/**
 * Approximate Euclidean search: k-means cuts the rows into cells, and a query looks in the cells nearest to it.
 * The pile is used up.
 */
export async function invertedFile(
  compute: Compute,
  points: Pile,
  random: Random,
  probes = 16,
  onAssigned?: (share: number) => Promise<void> | undefined,
): Promise<InvertedFile> {
  // A small collection gets few enough cells that a query sees much of it.
  const k = Math.ceil(Math.min(1.4 * Math.sqrt(points.rows), points.rows / 500));
  const sample = toMatrix(points.pick(sampleRows(points.rows, k * TRAINING_ROWS_PER_CELL, random)));
  const { centroids: unordered } = await kmeans(compute, sample, { k, iterations: ITERATIONS, random });
  const centroids = takeRows(unordered, nearOnesTogether(unordered, range(unordered.rows)));
  const coarse = await compute.loadDescriptors(
    descriptors(centroids.rows, centroids.columns, Int8Array.from(centroids.values, toEvenByte)),
  );

  try {
    const cells = new Int32Array(points.rows);
    let first = 0;
    for (const slab of points.slabs) {
      cells.set((await coarse.nearest(slab, 1)).rows, first);
      first += slab.rows;
      await onAssigned?.(first / points.rows);
    }
    const { starts, order } = sortByCell(cells, centroids.rows);
    discard(cells);
    points.reorder(order);
    const fine = await compute.loadDescriptors(points, starts);
    return {
      order,
      async nearest(queries, k) {
        const probed = await coarse.nearest(queries, probes);
        const found = await fine.nearest(queries, k, probed.rows);
        for (let at = 0; at < found.rows.length; at++) if (found.rows[at] >= 0) found.rows[at] = order[found.rows[at]];
        return found;
      },
      release() {
        coarse.release();
        fine.release();
      },
    };
  } catch (error) {
    coarse.release();
    throw error;
  }
}
