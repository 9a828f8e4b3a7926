import type { NearestPoints } from './compute.ts';
import { MOST_NEIGHBOURS, noNeighbours, type Neighbours } from './neighbours.ts';

export function checkK(k: number): void {
  if (!(k >= 1 && k <= MOST_NEIGHBOURS))
    throw new Error(`A search gives 1 to ${MOST_NEIGHBOURS} neighbours, not ${k}.`);
}

/** Each part starts at row `first` and has, for each query, k pairs of (its own row, distance), filled with -1. */
export function mergeNeighbours(parts: { first: number; pairs: Int32Array }[], queries: number, k: number): Neighbours {
  const merged = noNeighbours(queries, k);
  if (parts.length === 1) {
    const [{ first, pairs }] = parts;
    for (let at = 0; at < queries * k; at++) {
      if (pairs[2 * at + 1] < 0) continue;
      merged.rows[at] = first + pairs[2 * at];
      merged.distances[at] = pairs[2 * at + 1];
    }
    return merged;
  }
  const next = new Int32Array(parts.length);
  for (let query = 0; query < queries; query++) {
    next.fill(2 * query * k);
    for (let out = query * k; out < (query + 1) * k; out++) {
      let nearest = -1;
      let distance = Infinity;
      for (let part = 0; part < parts.length; part++) {
        const offered = parts[part].pairs[next[part] + 1];
        if (offered < 0 || offered >= distance) continue;
        nearest = part;
        distance = offered;
      }
      if (nearest < 0) break;
      merged.rows[out] = parts[nearest].first + parts[nearest].pairs[next[nearest]];
      merged.distances[out] = distance;
      next[nearest] += 2;
    }
  }
  return merged;
}

/** The kernels order float distances by their bits. */
export const asPoints = (found: Neighbours): NearestPoints => ({
  ...found,
  distances: new Float32Array(found.distances.buffer),
});
