import type { Partition } from '../math/compute.ts';
import { nearestFirst } from './ranking.ts';

export interface Shrinking {
  /** The share of each cluster that is kept; 1 is plain k-means. */
  coreShare: number;
  /** A core is never smaller than this, unless its whole cluster is. */
  smallestCore: number;
}

/**
 * Shrunken k-means (Schröder and Kiko 2022, section 2.3.1): of each cluster, only the rows nearest its centre.
 * Cores come tightest first, since those are the likeliest to be pure.
 */
export function shrink({ labels, distances, centres }: Partition, { coreShare, smallestCore }: Shrinking): number[][] {
  const sizes = new Uint32Array(centres.rows);
  for (const label of labels) sizes[label]++;

  const cores = Array.from(sizes, (size) => ({
    wanted: Math.max(smallestCore, Math.round(coreShare * size)),
    rows: [] as number[],
    spread: 0,
  }));
  for (const row of nearestFirst(distances)) {
    const core = cores[labels[row]];
    if (core.rows.length === core.wanted) continue;
    core.rows.push(row);
    core.spread += distances[row];
  }

  // A lone outlier sits exactly on its centre, which must not put it at the head of the queue.
  const short = (core: (typeof cores)[number]) => Number(core.rows.length < smallestCore);
  return cores
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => short(a) - short(b) || a.spread / a.rows.length - b.spread / b.rows.length)
    .map(({ rows }) => rows);
}
