import { deviation, mean, range } from 'd3-array';
import { EDGE_SCALES, type Simd } from '../math/simd.ts';
import { KEPT_MATCHES, type SearchResult } from './examiner.ts';
import { eachOf, type Searcher } from './searchers.ts';
import { EDGE_STEPS } from './trailing-edge.ts';

/** What slipping one point costs an alignment, where a point that agrees well gains about 1. */
const SLIP = 0.8;

/** The trailing edges of some crops, where they have one, held for comparing. */
export function edgeIndex(simd: Simd, edges: (Int8Array | undefined)[]) {
  const traced = [...edges.keys()].filter((crop) => edges[crop]);
  const table = simd.edgeTable(traced.map((crop) => edges[crop]!));
  return {
    /** The best of the crops that `count`, in standard deviations above how the edge aligns with all of those. */
    matches(edge: Int8Array | undefined, counts: (crop: number) => boolean): SearchResult['matches'] {
      if (!edge) return [];
      const scores = table.align(edge, Math.round(SLIP * EDGE_SCALES * EDGE_STEPS ** 2));
      const places = range(traced.length).filter((place) => counts(traced[place]));
      const counted = Int16Array.from(places, (place) => scores[place]);
      const usual = mean(counted)!;
      const spread = deviation(counted) || Infinity;
      const least = counted.sort().at(-KEPT_MATCHES) ?? -Infinity;
      const best = places.filter((place) => scores[place] >= least).sort((a, b) => scores[b] - scores[a]);
      return best
        .slice(0, KEPT_MATCHES)
        .map((place) => ({ crop: traced[place], score: (scores[place] - usual) / spread }));
    },
    release: () => table.release(),
  };
}

/** Scores each edge against those of all other photos. */
export function edgeSearcher(simd: Simd, edges: (Int8Array | undefined)[], photos: ArrayLike<number>): Searcher {
  const index = edgeIndex(simd, edges);
  return {
    search: eachOf((crop) => {
      const matches = index.matches(edges[crop], (other) => photos[other] !== photos[crop]);
      return Promise.resolve({ matches, tried: 0, passed: 0 });
    }),
    release: index.release,
  };
}
