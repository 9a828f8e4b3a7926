import { range, sort } from 'd3-array';
import { row, type Matrix } from './matrix.ts';
import type { Neighbours } from './neighbours.ts';

/** Splitting a cluster is taken to save this share of its squared distances. */
const SPLIT_SAVING = 0.1;
/** The two halves of a split start this share of the way towards a member, and away from it. */
const SPLIT_STEP = 0.1;

/** One step's sample, with each point's nearest centroid. */
export interface AssignedSample {
  points: Matrix;
  rows: Uint32Array;
  found: Neighbours;
}

/**
 * Lloyd steps cannot take a centroid from a crowded region to one that needs it. This moves up to `most` of those
 * that their neighbours could stand in for, each to split a wide cluster. `nearest` lists each centroid and then its
 * nearest other, in the units of the sample's distances. Returns the centroids that changed.
 */
export function relocate(centroids: Matrix, nearest: Neighbours, sample: AssignedSample, most: number): number[] {
  const all = range(centroids.rows);
  const removalCosts = new Float64Array(centroids.rows);
  const spreads = new Float64Array(centroids.rows);
  const members = new Uint32Array(centroids.rows);
  sample.found.rows.forEach((label, i) => {
    removalCosts[label] += nearest.distances[2 * label + 1];
    spreads[label] += sample.found.distances[i];
    members[label] = sample.rows[i];
  });
  const widest = sort(all, (c) => -spreads[c]);

  const changed: number[] = [];
  // A centroid that stands in for another must stay, or a small group could lose both.
  const staying = new Set(widest.slice(0, most));
  const moved = new Set<number>();
  for (const spare of sort(all, (c) => removalCosts[c])) {
    const wide = widest[moved.size];
    if (moved.size >= most || removalCosts[spare] >= SPLIT_SAVING * spreads[wide]) break;
    const standIn = nearest.rows.subarray(2 * spare, 2 * spare + 2).find((other) => other !== spare)!;
    if (staying.has(spare) || moved.has(standIn)) continue;
    staying.add(standIn);
    moved.add(spare);

    const [kept, taken] = [row(centroids, wide), row(centroids, spare)];
    row(sample.points, members[wide]).forEach((value, j) => {
      const step = SPLIT_STEP * (value - kept[j]);
      taken[j] = kept[j] + step;
      kept[j] -= step;
    });
    changed.push(spare, wide);
  }
  return changed;
}
