import { deviation, mean } from 'd3-array';
import { EDGE_SCALES, type Simd } from '../math/simd.ts';
import { KEPT_MATCHES } from './examiner.ts';
import { eachOf, type Searcher } from './searchers.ts';
import { EDGE_STEPS } from './trailing-edge.ts';

/** What slipping one point costs an alignment, where a point that agrees well gains about 1. */
const SLIP = 0.8;

/** Scores each edge against all others, in standard deviations above how it aligns with other animals. */
export function edgeSearcher(simd: Simd, edges: (Int8Array | undefined)[], photos: ArrayLike<number>): Searcher {
  const traced = [...edges.keys()].filter((crop) => edges[crop]);
  const table = simd.edgeTable(traced.map((crop) => edges[crop]!));
  return {
    search: eachOf((crop) => {
      const scores = edges[crop] ? table.align(edges[crop], Math.round(SLIP * EDGE_SCALES * EDGE_STEPS ** 2)) : [];
      const others = Array.from(scores, (score, i) => ({ crop: traced[i], score })).filter(
        (other) => photos[other.crop] !== photos[crop],
      );
      const usual = mean(others, ({ score }) => score)!;
      const spread = deviation(others, ({ score }) => score) || Infinity;
      const best = others.sort((a, b) => b.score - a.score).slice(0, KEPT_MATCHES);
      return Promise.resolve({
        matches: best.map((match) => ({ ...match, score: (match.score - usual) / spread })),
        tried: 0,
        passed: 0,
      });
    }),
    release: () => table.release(),
  };
}
