import type { Scoring } from './examiner.ts';
import { AFFINE_SIFT, NETWORK_STAGES, ROUND_SIFT, type Extractor } from './extractors.ts';
import { fisherSearcher } from './fisher.ts';
import type { Gallery } from './gallery.ts';
import type { PairTable } from './pair-table.ts';
import { againstBackground, borda, symmetrise, withChains, withEdges, type Search } from './pairs.ts';
import { positionWeightsOf, PRESETS, type PositionWeights, type Preset } from './presets.ts';
import { euclideanSearcher, hashSearcher, type Searcher, type Tools } from './searchers.ts';
import { GATES } from './verification.ts';

export type { Preset };
export type Method = 'default' | 'siftgeo' | 'expansion' | 'cnn' | 'fisher';

/** The numbers that a person may set; each has a default that follows the method and the collection. */
export interface Tuning {
  /** Neighbours of each feature. */
  m: number;
  /** RANSAC hypotheses for each pair of crops. */
  trials: number;
  /** How far off an inlier may be, in pixels of the working image. */
  tolerance: number;
  /** The share of true neighbours that multi-probe aims for. */
  recall: number;
}

export interface MatchOptions extends Partial<Tuning> {
  preset: Preset;
  method: Method;
  /** Unless this is false, the animal is found in each photo, and only what lies on it is matched. */
  mask?: boolean;
  /** Unless this is false, the default method goes on to learn a descriptor from the collection. */
  learning?: boolean;
}

/** Raise it when a change alters features or scores, so that stored ones are computed again. */
export const REVISION = 1;

/** Everything that tells one matching method from another. */
interface MethodDefinition {
  extractor: Extractor;
  /** Whether it compares trailing edges too, where there are any. */
  usesEdges: boolean;
  /** The parts of the tuning that make a difference to it. */
  tunable: (keyof Tuning)[];
  defaultTuning(crops: number): Tuning;
  /** Opened once for each of the extractor's layers. */
  openSearcher(tools: Tools, gallery: Gallery, tuning: Tuning, positionWeights: PositionWeights): Promise<Searcher>;
  /** One ranking, from that of each layer and then that of the edges, if they were compared. */
  rank(rankings: PairTable[]): PairTable;
}

const LARGEST_M = 500;

/** The paper's m of 500 suits its 2,005 photos. In a smaller collection it would bring too many false matches. */
function paperTuning(crops: number): Tuning {
  const m = Math.max(4, Math.min(LARGEST_M, Math.round((500 * crops) / 2005)));
  return { m, trials: 10_000, tolerance: 16, recall: 0.95 };
}

function commonScoring({ m, trials, tolerance }: Tuning) {
  return { m: Math.min(LARGEST_M, Math.round(m)), trials, tolerance, ...GATES };
}

function paperSearcher({ expand }: { expand: boolean }): MethodDefinition['openSearcher'] {
  return (tools, gallery, tuning) => {
    const scoring: Scoring = { ...commonScoring(tuning), weighting: 'rank', refits: 0, strict: false };
    return hashSearcher(tools, gallery, scoring, tuning.recall, expand);
  };
}

/** How the default method scores a search among this many crops. */
export function defaultScoring(crops: number, tuning = METHODS.default.defaultTuning(crops)): Scoring {
  const shortlist = Math.max(500, Math.ceil(11 * Math.sqrt(crops)));
  return { ...commonScoring(tuning), weighting: 'margin', refits: 3, strict: true, shortlist };
}

const onlyRanking = ([ranking]: PairTable[]) => ranking;

export const METHODS: Record<Method, MethodDefinition> = {
  default: {
    extractor: ROUND_SIFT,
    usesEdges: true,
    tunable: ['m', 'trials', 'tolerance'],
    defaultTuning: (crops) => ({ m: Math.ceil(1.5 * Math.sqrt(crops)), trials: 500, tolerance: 12, recall: 0.95 }),
    openSearcher(tools, gallery, tuning, positionWeights) {
      const scoring = defaultScoring(gallery.collection.photos.length, tuning);
      return euclideanSearcher(tools, gallery, scoring, positionWeights);
    },
    rank: ([byMarks, byEdges]) => withChains(withEdges(againstBackground(byMarks), byEdges)),
  },
  siftgeo: {
    extractor: AFFINE_SIFT,
    usesEdges: false,
    tunable: ['m', 'trials', 'tolerance', 'recall'],
    defaultTuning: paperTuning,
    openSearcher: paperSearcher({ expand: false }),
    rank: onlyRanking,
  },
  expansion: {
    extractor: AFFINE_SIFT,
    usesEdges: false,
    tunable: ['m', 'trials', 'tolerance', 'recall'],
    defaultTuning: paperTuning,
    openSearcher: paperSearcher({ expand: true }),
    rank: onlyRanking,
  },
  cnn: {
    extractor: NETWORK_STAGES,
    usesEdges: false,
    tunable: ['m', 'trials', 'tolerance', 'recall'],
    defaultTuning: paperTuning,
    openSearcher: paperSearcher({ expand: false }),
    rank: borda,
  },
  fisher: {
    extractor: ROUND_SIFT,
    usesEdges: false,
    tunable: [],
    defaultTuning: paperTuning,
    openSearcher: fisherSearcher,
    rank: onlyRanking,
  },
};

export const TUNABLE = Object.fromEntries(Object.entries(METHODS).map(([method, { tunable }]) => [method, tunable]));

export const findsAnimals = ({ mask }: MatchOptions): boolean => mask !== false;

export const learns = ({ method, learning }: MatchOptions): boolean => method === 'default' && learning !== false;

/** Only a fluke has a trailing edge, and it is traced along the mask. */
export const usesEdges = (options: MatchOptions): boolean =>
  METHODS[options.method].usesEdges && PRESETS[options.preset].isFluke && findsAnimals(options);

export function checkTuning({ m = 1, trials = 1, tolerance = 1, recall = 0.5 }: Partial<Tuning>): void {
  const limits = [
    ['number of neighbours', m, 1, LARGEST_M],
    ['number of trials', trials, 1, 100_000],
    ['tolerance', tolerance, 1, 200],
    ['recall target', recall, 0.1, 0.99],
  ] as const;
  for (const [name, value, least, most] of limits) {
    if (!(value >= least && value <= most))
      throw new Error(`The ${name} must be from ${least} to ${most}, not ${value}.`);
  }
}

export function openSearcher(
  tools: Tools,
  gallery: Gallery,
  options: MatchOptions,
  isUpright?: boolean,
): Promise<Searcher> {
  const method = METHODS[options.method];
  const tuning = method.defaultTuning(gallery.collection.photos.length);
  for (const field of method.tunable) tuning[field] = options[field] ?? tuning[field];
  return method.openSearcher(tools, gallery, tuning, positionWeightsOf(options.preset, isUpright));
}

/** The scored pairs, from each layer's searches and then any of the edges. */
export function rankPairs(method: Method, passes: Search[][]): PairTable {
  // Edges alone are too weak to put before a person.
  if (passes[0].length === 0) return symmetrise([]);
  return METHODS[method].rank(passes.map(symmetrise));
}

/** Copies and bursts agree all over the frame, water included, so a few features and a tight tolerance find them. */
export const BURST_SCORING: Scoring = {
  m: 8,
  trials: 500,
  tolerance: 6,
  weighting: 'count',
  refits: 1,
  strict: false,
  ...GATES,
};
/** The share of a crop's spread features that must agree. */
export const BURST_SHARE = 0.4;
