import { range } from 'd3-array';
import type { Compute } from '../math/compute.ts';
import { MOST_NEIGHBOURS, type Descriptors, type Neighbours } from '../math/neighbours.ts';
import type { Random } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import type { Collection } from './correspondences.ts';
import { KEPT_MATCHES, type Asking, type SearchResult, type Scoring } from './examiner.ts';
import type { Features } from './features.ts';
import { buildHashIndex, type HashIndex, type Recall } from './hash-index.ts';
import { descriptorsOf, type Gallery } from './gallery.ts';
import { searchInPoses, type PoseSearcher } from './posed-search.ts';
import type { PositionWeights } from './presets.ts';
import { fitReducer, reducedIndex } from './reducer.ts';
import { CODE_WORDS } from './rmmh.ts';

/** Searches the whole collection with a few crops at a time, so memory does not grow with the neighbour lists. */
export interface Searcher {
  search(crops: number[]): Promise<SearchResult[]>;
  recall?: Recall;
  release(): void;
}

/** `Examiner`s on however many threads there are. */
export interface Examiners {
  examine(asked: Uint32Array, neighbours: Neighbours, asking?: Asking): Promise<SearchResult>;
  search(
    asked: Uint32Array,
    queries: Descriptors,
    codes: Uint32Array,
    k: number,
    expand: boolean,
  ): Promise<SearchResult>;
  stop(): void;
}

export interface Tools {
  compute: Compute;
  simd: Simd;
  random: Random;
  examiners(collection: Collection, scoring: Scoring, index?: HashIndex): Promise<Examiners>;
  /** An `edgeSearcher` on however many threads there are. */
  edgeSearchers(edges: Features['edge'][], photos: Uint32Array): Promise<Searcher>;
}

export const eachOf =
  (search: (crop: number) => Promise<SearchResult>): Searcher['search'] =>
  (crops) =>
    Promise.all(crops.map(search));

/** With fewer features in all, there is nothing to index. */
export const FEWEST_FEATURES = 32;

export const featuresOf = ({ starts }: Collection, crop: number) =>
  Uint32Array.from(range(starts[crop], starts[crop + 1]));

/** Leaves room for the query's own features, which are found too and then dropped. */
const withOwn = (m: number, { photos }: Collection) =>
  Math.min(MOST_NEIGHBOURS - 1, Math.ceil(m * (1 + 2 / photos.length)) + 4);

/** Euclidean neighbours among reduced descriptors. */
export async function euclideanSearcher(
  tools: Tools,
  gallery: Gallery,
  scoring: Scoring,
  positionWeights: PositionWeights,
): Promise<Searcher> {
  const { collection } = gallery;
  const reduce = await fitReducer(tools, gallery, positionWeights);
  const index = await reducedIndex(tools, gallery, reduce);
  const examiners = await tools.examiners(collection, scoring);
  const poseSearcher: PoseSearcher = {
    reduce,
    nearest: (queries) => index.nearest(queries, withOwn(scoring.m, collection)),
    examine: (...rest) => examiners.examine(...rest),
  };
  return {
    async search(crops) {
      const features = await Promise.all(crops.map((crop) => gallery.features(crop)));
      const numbers = crops.map((crop) => featuresOf(collection, crop));
      return searchInPoses(features, numbers, poseSearcher);
    },
    release() {
      index.release();
      examiners.stop();
    },
  };
}

/** The paper's search. With `expand`, surely matched regions are searched with too, once. */
export async function hashSearcher(
  tools: Tools,
  gallery: Gallery,
  scoring: Scoring,
  target: number,
  expand: boolean,
): Promise<Searcher> {
  const { collection } = gallery;
  const { index, byFeature, recall } = await buildHashIndex(
    tools.compute,
    tools.simd,
    gallery,
    scoring.m,
    target,
    tools.random,
  );
  const examiners = await tools.examiners(collection, scoring, index);

  async function ask(asked: Uint32Array, expanding: boolean): Promise<SearchResult> {
    const codes = new Uint32Array(CODE_WORDS * asked.length).map(
      (_, at) => byFeature[CODE_WORDS * asked[Math.floor(at / CODE_WORDS)] + (at % CODE_WORDS)],
    );
    return examiners.search(
      asked,
      await descriptorsOf(gallery, [...asked]),
      codes,
      withOwn(scoring.m, collection),
      expanding,
    );
  }

  return {
    recall,
    search: eachOf(async (crop) => {
      const { matches, regions = [], ...counts } = await ask(featuresOf(collection, crop), expand);
      const scores = new Map(matches.map((match) => [match.crop, match.score]));
      for (const region of regions) {
        for (const match of (await ask(region.features, false)).matches) {
          // A chain of two matches is as sure as its weaker link.
          const score = Math.max(scores.get(match.crop) ?? 0, Math.min(region.score, match.score));
          if (collection.photos[match.crop] !== collection.photos[crop]) scores.set(match.crop, score);
        }
      }
      const merged = Array.from(scores, ([crop, score]) => ({ crop, score })).sort((a, b) => b.score - a.score);
      return { ...counts, matches: merged.slice(0, KEPT_MATCHES) };
    }),
    release: () => examiners.stop(),
  };
}
