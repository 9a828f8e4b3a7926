import type { NearestPoints } from './compute.ts';
import { MOST_NEIGHBOURS, noNeighbours, type Neighbours } from './neighbours.ts';

export function checkK(k: number): void {
  if (!(k >= 1 && k <= MOST_NEIGHBOURS))
    throw new Error(`A search gives 1 to ${MOST_NEIGHBOURS} neighbours, not ${k}.`);
}

/** What a run of rows that starts at `first` offers: for each query, k pairs of (its own row, distance), filled with -1. */
export interface Offer {
  first: number;
  pairs: Int32Array;
  /** The queries that it answers, if not all. */
  queries?: ArrayLike<number>;
}

/** Leaves each query with the k nearest of those that it had and those that are offered. */
export function mergeInto({ k, rows, distances }: Neighbours, { first, pairs, queries }: Offer): void {
  const keptRows = new Int32Array(k);
  const keptDistances = new Int32Array(k);
  for (let list = 0; list < pairs.length / (2 * k); list++) {
    const start = k * (queries ? queries[list] : list);
    let offered = 2 * k * list;
    // The queue holds the neighbours that an offered one has pushed back, so that the merge can be in place.
    let pushed = 0;
    let popped = 0;
    for (let out = start; out < start + k && (pairs[offered] >= 0 || popped < pushed); out++) {
      if (rows[out] >= 0) {
        keptRows[pushed] = rows[out];
        keptDistances[pushed++] = distances[out];
      }
      const lead = pairs[offered + 1] - keptDistances[popped] || first + pairs[offered] - keptRows[popped];
      if (popped === pushed || (pairs[offered] >= 0 && lead < 0)) {
        rows[out] = first + pairs[offered++];
        distances[out] = pairs[offered++];
      } else {
        rows[out] = keptRows[popped];
        distances[out] = keptDistances[popped++];
      }
    }
  }
}

export function mergeNeighbours(offers: Offer[], queries: number, k: number): Neighbours {
  const merged = noNeighbours(queries, k);
  for (const offer of offers) mergeInto(merged, offer);
  return merged;
}

/** The kernels order float distances by their bits. */
export const asPoints = (found: Neighbours): NearestPoints => ({
  ...found,
  distances: new Float32Array(found.distances.buffer),
});
