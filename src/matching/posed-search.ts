import { discard } from '../math/discard.ts';
import { sliceDescriptors, type Descriptors, type Neighbours } from '../math/neighbours.ts';
import { KEPT_MATCHES, type Asking, type SearchResult } from './examiner.ts';
import type { Features } from './features.ts';
import { backgroundOf } from './pairs.ts';
import type { Reducer } from './reducer.ts';

/** Each pose is another chance of a false match, so only those that stand this far above its background count. */
const LEAST_RATIO = 2;

export interface PoseSearcher {
  reduce: Reducer;
  nearest(queries: Descriptors): Promise<Neighbours>;
  examine(asked: Uint32Array, neighbours: Neighbours, asking: Asking): SearchResult | Promise<SearchResult>;
}

/** A crop's features as it lies, and then in each other pose, which is cut down to as many. */
function posesOf(features: Features): Features[] {
  const { width, height, posed = [] } = features;
  const others = posed.map(({ frames, descriptors }) => ({
    width,
    height,
    frames: frames.subarray(0, features.frames.length),
    descriptors: sliceDescriptors(descriptors, 0, features.descriptors.rows),
  }));
  return [features, ...others.filter(({ descriptors }) => descriptors.rows > 0)];
}

function bestOfPoses([plain, ...others]: SearchResult[]): SearchResult {
  const scores = new Map(plain.matches.map(({ crop, score }) => [crop, score]));
  for (const { matches } of others) {
    const least = LEAST_RATIO * backgroundOf(matches.map(({ score }) => score));
    for (const { crop, score } of matches) if (score >= least) scores.set(crop, Math.max(score, scores.get(crop) ?? 0));
  }
  const merged = Array.from(scores, ([crop, score]) => ({ crop, score }));
  return { ...plain, matches: merged.sort((a, b) => b.score - a.score).slice(0, KEPT_MATCHES) };
}

/** Searches with some crops in all their poses, and keeps the best score of each match. `numbers` number their features. */
export async function searchInPoses(
  crops: Features[],
  numbers: Uint32Array[],
  searcher: PoseSearcher,
): Promise<SearchResult[]> {
  const poses = crops.map(posesOf);
  // All together, so that each cell of the index is read once.
  const { k, rows, distances } = await searcher.nearest(searcher.reduce(poses.flat()));
  let end = 0;
  const results = poses.map(async (own, crop) => {
    const examined = own.map(async ({ frames, descriptors }) => {
      const start = end;
      end += k * descriptors.rows;
      const neighbours = { k, rows: rows.slice(start, end), distances: distances.slice(start, end) };
      return searcher.examine(numbers[crop].slice(0, descriptors.rows), neighbours, { frames });
    });
    return bestOfPoses(await Promise.all(examined));
  });
  discard(rows);
  discard(distances);
  return Promise.all(results);
}
