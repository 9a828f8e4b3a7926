import { sliceDescriptors, type Descriptors, type Neighbours } from '../math/neighbours.ts';
import { KEPT_MATCHES, type SearchResult } from './examiner.ts';
import type { Features } from './features.ts';
import { backgroundOf } from './pairs.ts';

type Matches = SearchResult['matches'];

/** Each pose is another chance of a false match, so only those that stand this far above its background count. */
const LEAST_RATIO = 2;

export interface PoseSearcher {
  reduce(features: Features): Promise<Descriptors>;
  nearest(queries: Descriptors): Promise<Neighbours>;
  examinePose(asked: Uint32Array, frames: Float32Array, neighbours: Neighbours): SearchResult | Promise<SearchResult>;
}

/** Searches with a crop's other poses, and keeps the best score of each match. `own` numbers the crop's features. */
export async function withPoses(
  plain: Matches,
  { width, height, posed = [] }: Features,
  own: Uint32Array,
  searcher: PoseSearcher,
): Promise<Matches> {
  const scores = new Map(plain.map(({ crop, score }) => [crop, score]));
  for (const { frames, descriptors } of posed) {
    const asked = own.slice(0, descriptors.rows);
    if (asked.length === 0) continue;
    const reduced = await searcher.reduce({ width, height, frames, descriptors });
    const neighbours = await searcher.nearest(sliceDescriptors(reduced, 0, asked.length));
    const { matches } = await searcher.examinePose(asked, frames, neighbours);
    const least = LEAST_RATIO * backgroundOf(matches.map(({ score }) => score));
    for (const { crop, score } of matches) if (score >= least) scores.set(crop, Math.max(score, scores.get(crop) ?? 0));
  }
  const merged = Array.from(scores, ([crop, score]) => ({ crop, score }));
  return merged.sort((a, b) => b.score - a.score).slice(0, KEPT_MATCHES);
}
