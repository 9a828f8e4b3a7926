import { range, sort } from 'd3-array';
import type { Partition } from '../math/compute.ts';
import { sortByCell } from '../math/counting-sort.ts';
import { nearestFirst } from './ranking.ts';

export interface Shrinking {
  /** The share of each cluster that is kept; 1 is plain k-means. */
  coreShare: number;
  /** A core is never smaller than this, unless its whole cluster is. */
  smallestCore: number;
}

/**
 * Shrunken k-means (Schröder and Kiko 2022, section 2.3.1): of each cluster, only the rows nearest its centroid.
 * Cores come tightest first, since those are the likeliest to be pure.
 */
export function shrink(
  { labels, distances, centroids }: Partition,
  { coreShare, smallestCore }: Shrinking,
): number[][] {
  const byDistance = nearestFirst(distances);
  const sortedLabels = new Int32Array(labels.length);
  for (let rank = 0; rank < labels.length; rank++) sortedLabels[rank] = labels[byDistance[rank]];
  const { starts, order } = sortByCell(sortedLabels, centroids.rows);

  const cores = range(centroids.rows).map((label) => {
    const size = starts[label + 1] - starts[label];
    const rows = Array<number>(Math.min(size, Math.max(smallestCore, Math.round(coreShare * size))));
    let totalDistance = 0;
    for (let i = 0; i < rows.length; i++) {
      rows[i] = byDistance[order[starts[label] + i]];
      totalDistance += distances[rows[i]];
    }
    return { rows, totalDistance };
  });

  // A lone outlier lies exactly on its centroid and so looks tightest of all. So cores that are too small go last.
  const tightestFirst = sort(
    cores.filter(({ rows }) => rows.length > 0),
    ({ rows }) => rows.length < smallestCore,
    ({ rows, totalDistance }) => totalDistance / rows.length,
  );
  return tightestFirst.map(({ rows }) => rows);
}
