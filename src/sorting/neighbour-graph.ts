import { forEachAhead } from '../math/ahead.ts';
import { withResident, type Compute, type NearestPoints } from '../math/compute.ts';
import { invertedFile } from '../math/inverted-file.ts';
import { Pile } from '../math/pile.ts';
import { distanceBetween, type Matrix } from '../math/matrix.ts';
import { takeDescriptors, type Neighbours } from '../math/neighbours.ts';
import { quantiser } from '../math/quantise.ts';
import type { Random } from '../math/random.ts';
import { slabs } from '../math/slabs.ts';

export const EXACT_UP_TO = 50_000;
export const QUERIES_AT_ONCE = 4096;

const APPROXIMATE_QUERIES_AT_ONCE = 2 * QUERIES_AT_ONCE;
/** Quantising can swap close neighbours, so the approximate search fetches this many more than it keeps. */
const SPARE_CANDIDATES = 4;
/** Cells to look in. A smaller collection has fewer cells, so each is a larger share of it. */
const probesFor = ({ rows }: Matrix) => (rows < 250_000 ? 10 : 16);

export interface GraphOptions {
  exact: boolean;
  random: Random;
  /** May throw, to cancel. */
  onProgress?: (share: number) => void;
}

/**
 * Every point's k nearest points, itself among them. The exact search is O(n²). The approximate one takes candidates
 * from an inverted file over quantised points, and ranks them by their true distances.
 */
export async function neighbourGraph(
  compute: Compute,
  points: Matrix,
  k: number,
  options: GraphOptions,
): Promise<NearestPoints> {
  const graph = { k, rows: new Int32Array(points.rows * k).fill(-1), distances: new Float32Array(points.rows * k) };
  if (options.exact) await fillExactly(graph, compute, points, options);
  else await fillApproximately(graph, compute, points, options);
  return graph;
}

async function fillExactly(graph: NearestPoints, compute: Compute, points: Matrix, options: GraphOptions) {
  const { k } = graph;
  const batchSize = compute.path === 'gpu' ? 16 * QUERIES_AT_ONCE : QUERIES_AT_ONCE;
  await withResident(compute, points, async (resident) => {
    for (const slab of slabs(points, batchSize)) {
      options.onProgress?.(slab.first / points.rows);
      const { rows, distances } = await resident.nearest(slab, k);
      graph.rows.set(rows, slab.first * k);
      graph.distances.set(distances, slab.first * k);
    }
  });
}

async function fillApproximately(graph: NearestPoints, compute: Compute, points: Matrix, options: GraphOptions) {
  const quantise = quantiser(points);
  const quantised = quantise(points);
  const index = await invertedFile(compute, Pile.of(quantised), options.random, probesFor(points));
  // Points of one cell probe much the same cells, so batches follow the order of the cells.
  const search = (first: number, end: number) =>
    index.nearest(takeDescriptors(quantised, index.order.subarray(first, end)), graph.k + SPARE_CANDIDATES);

  function rank({ k, rows }: Neighbours, first: number): void {
    options.onProgress?.(first / points.rows);
    for (let at = 0, place = first; at < rows.length; at += k, place++)
      keepNearest(graph, points, index.order[place], rows.subarray(at, at + k));
  }
  await forEachAhead(points.rows, APPROXIMATE_QUERIES_AT_ONCE, search, rank).finally(() => index.release());
}

/** Writes the k nearest candidates into a point's list. They come nearly in order, which suits an insertion sort. */
function keepNearest({ k, rows, distances }: NearestPoints, points: Matrix, point: number, candidates: Int32Array) {
  const start = point * k;
  const end = start + k;
  for (let rank = 0; rank < candidates.length && candidates[rank] >= 0; rank++) {
    const distance = distanceBetween(points, point, points, candidates[rank]);
    let at = Math.min(start + rank, end);
    for (; at > start && distances[at - 1] > distance; at--) {
      if (at === end) continue;
      rows[at] = rows[at - 1];
      distances[at] = distances[at - 1];
    }
    if (at === end) continue;
    rows[at] = candidates[rank];
    distances[at] = distance;
  }
}
