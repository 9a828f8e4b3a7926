import { extent, range, shuffler } from 'd3-array';
import type { Descriptors, Neighbours } from '../math/neighbours.ts';
import { seededRandom } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import {
  correspondencesOf,
  cropOf,
  type Collection,
  type Correspondences,
  type Run,
  type Selection,
} from './correspondences.ts';
import { FRAME } from './features.ts';
import { HashSearch, type HashIndex } from './hash-index.ts';
import { hypothesise, verify, type Geometry, type Verified } from './verification.ts';

export type Scoring = Geometry & Selection;

/** What searching with one crop found: the best other crops, best first. */
export interface SearchResult {
  matches: { crop: number; score: number }[];
  /** RANSAC hypotheses made, and those that passed the early check. */
  tried: number;
  passed: number;
  /** For query expansion: the features that lie in a surely matched region of another crop. */
  regions?: { score: number; features: Uint32Array }[];
}

export interface Asking {
  /** Whether to find the regions for query expansion too. */
  expand?: boolean;
  /** Where the features lie, which in another pose is not where the collection has them. */
  frames?: Float32Array;
}

export const KEPT_MATCHES = 50;
const SHUFFLES = 10;
const EXPANSION_PRECISION = 0.99;
const MOST_EXPANSIONS = 2;

/** Turns one query's neighbours into scores. Each worker of a search holds one. */
export class Examiner {
  private readonly hashes?: HashSearch;

  constructor(
    private readonly simd: Simd,
    private readonly collection: Collection,
    private readonly scoring: Scoring,
    index?: HashIndex,
  ) {
    this.hashes = index && new HashSearch(simd, index);
  }

  /** `asked` is some or all of one crop's features, and `neighbours` their neighbours. */
  examine(asked: Uint32Array, neighbours: Neighbours, { expand, frames }: Asking = {}): SearchResult {
    const { collection, scoring, simd } = this;
    const found = correspondencesOf(collection, asked, neighbours, scoring);
    if (frames) found.ownFrames = frames;
    const hypotheses = found.runs.map((run) => ({ run, consensus: hypothesise(simd, found, run, scoring) }));
    const verified = hypotheses
      .filter(({ consensus }) => consensus.weight > 0)
      .sort((a, b) => b.consensus.weight - a.consensus.weight)
      .slice(0, KEPT_MATCHES)
      .map(({ run, consensus }) => ({ ...run, ...verify(found, run, consensus, scoring) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight);

    const own = cropOf(collection, asked[0]);
    const size = collection.starts[own + 1] - collection.starts[own];
    const sure = expand ? this.surest(asked, found, verified) : [];
    return {
      matches: verified.map(({ crop, weight }) => ({ crop, score: weight / size })),
      tried: hypotheses.reduce((sum, { consensus }) => sum + consensus.tried, 0),
      passed: hypotheses.reduce((sum, { consensus }) => sum + consensus.passed, 0),
      regions: sure.map((match) => ({ score: match.weight / size, features: this.featuresAmong(match) })),
    };
  }

  /** The same, after finding the neighbours in the hash index. */
  search(asked: Uint32Array, queries: Descriptors, codes: Uint32Array, k: number, expand: boolean): SearchResult {
    return this.examine(asked, this.hashes!.nearest(queries, codes, k), { expand });
  }

  /**
   * A-contrario: shuffling which query feature holds which matches gives the scores of unrelated crops. A match is
   * sure if under 1% of those as good are expected to be false alarms.
   */
  private surest<Match extends Verified & Run>(asked: Uint32Array, found: Correspondences, matches: Match[]): Match[] {
    const shuffle = shuffler(seededRandom(asked[0]));
    const nullScores = range(SHUFFLES).flatMap(() => {
      const moved = shuffle(range(asked.length));
      const shuffled = { ...found, own: found.own.map((feature) => moved[feature]) };
      return matches.map((run) => hypothesise(this.simd, shuffled, run, this.scoring).weight);
    });
    const falseAlarms = (weight: number) => nullScores.filter((other) => other >= weight).length / SHUFFLES;
    return matches
      .slice(0, MOST_EXPANSIONS)
      .filter(({ weight }, rank) => 1 - falseAlarms(weight) / (rank + 1) > EXPANSION_PRECISION);
  }

  /** The matched crop's features within the box around its inliers. */
  private featuresAmong({ crop, inliers }: Verified & { crop: number }): Uint32Array {
    const { starts, frames } = this.collection;
    const bounds = [0, 1].map((axis) => extent(inliers, ([, match]) => match[axis]) as [number, number]);
    const inside = (feature: number) =>
      bounds.every(
        ([least, most], axis) => frames[FRAME * feature + axis] >= least && frames[FRAME * feature + axis] <= most,
      );
    return Uint32Array.from(range(starts[crop], starts[crop + 1]).filter(inside));
  }
}
