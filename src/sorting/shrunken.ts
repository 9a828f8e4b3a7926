import { sort } from 'd3-array';
import type { Partition } from '../math/compute.ts';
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
  const sizes = new Uint32Array(centroids.rows);
  for (const label of labels) sizes[label]++;

  const cores = Array.from(sizes, (size) => ({
    wanted: Math.max(smallestCore, Math.round(coreShare * size)),
    rows: [] as number[],
    totalDistance: 0,
  }));
  for (const row of nearestFirst(distances)) {
    const core = cores[labels[row]];
    if (core.rows.length === core.wanted) continue;
    core.rows.push(row);
    core.totalDistance += distances[row];
  }

  // A lone outlier lies exactly on its centroid and so looks tightest of all. So cores that are too small go last.
  const tightestFirst = sort(
    cores.filter(({ rows }) => rows.length > 0),
    ({ rows }) => rows.length < smallestCore,
    ({ rows, totalDistance }) => totalDistance / rows.length,
  );
  return tightestFirst.map(({ rows }) => rows);
}
