import type { Size } from '../math/box.ts';
import type { Scoring } from './examiner.ts';
import type { SiftOptions } from './features.ts';
import { fisherSearcher } from './fisher.ts';
import type { Library } from './library.ts';
import { againstBackground, borda, symmetrise, withEdges, type Pair, type Search } from './pairs.ts';
import { euclideanSearcher, hashSearcher, type Searcher, type Tools } from './searchers.ts';

export type Preset = 'flukes' | 'general';
export type Method = 'default' | 'siftgeo' | 'expansion' | 'cnn' | 'fisher';

/** The numbers that a person may set; each has a default that follows the method and the collection. */
export interface Tuning {
  m: number;
  trials: number;
  tolerance: number;
  /** The share of true neighbours that multi-probe aims for. */
  recall: number;
}

export interface MatchOptions extends Partial<Tuning> {
  preset: Preset;
  method: Method;
  /** Unless this is false, the animal is found in each photo, and only what lies on it is matched. */
  mask?: boolean;
}

/** One kind of local feature: SIFT on some regions, or a stage of the network. */
export type Layer = SiftOptions['regions'] | 1 | 2 | 3;

/** Raise it when a change alters features or scores, so that stored ones are computed again. */
export const REVISION = 1;

const PRESETS = {
  // A fluke is raised the same way up and fills its box, so stretching the box undoes most of an oblique view.
  flukes: { size: () => ({ width: 768, height: 384 }), upright: true, positionWeight: 0.15 },
  general: {
    size({ width, height }: Size) {
      const stretch = Math.sqrt(Math.max(1 / 8, Math.min(8, width / height)));
      return { width: Math.round(600 * stretch), height: Math.round(600 / stretch) };
    },
    upright: false,
    positionWeight: 0,
  },
};

/** The size at which a crop is examined, which is what gives a tolerance in pixels its meaning. */
export const workingSize = (preset: Preset, box: Size): Size => PRESETS[preset].size(box);

export const siftOptions = (preset: Preset, regions: SiftOptions['regions']): SiftOptions => ({
  regions,
  upright: PRESETS[preset].upright,
  most: 1000,
  fluke: preset === 'flukes',
});

/** About the paper's 224 by 224, so that the three stages give about its 3,136, 784 and 196 features. */
export function networkSize({ width, height }: Size): Size {
  const shrink = 224 / Math.sqrt(width * height);
  return { width: 16 * Math.round((shrink * width) / 16), height: 16 * Math.round((shrink * height) / 16) };
}

/** The default weighs a fluke's trailing edge too, which is traced along its mask. */
export const usesEdges = ({ preset, method, mask }: MatchOptions): boolean =>
  preset === 'flukes' && method === 'default' && mask !== false;

export function layersOf(method: Method): Layer[] {
  if (method === 'cnn') return [1, 2, 3];
  return method === 'siftgeo' || method === 'expansion' ? ['affine'] : ['round'];
}

export function defaultTuning(method: Method, crops: number): Tuning {
  if (method === 'default') return { m: Math.ceil(1.5 * Math.sqrt(crops)), trials: 500, tolerance: 12, recall: 0.95 };
  // The paper's 500 suits its 2,005 photos. A smaller collection would drown in chance matches.
  return {
    m: Math.max(4, Math.min(500, Math.round((500 * crops) / 2005))),
    trials: 10_000,
    tolerance: 16,
    recall: 0.95,
  };
}

export function checkTuning({ m = 1, trials = 1, tolerance = 1, recall = 0.5 }: Partial<Tuning>): void {
  const limits = [
    ['number of neighbours', m, 1, 500],
    ['number of trials', trials, 1, 100_000],
    ['tolerance', tolerance, 1, 200],
    ['recall target', recall, 0.1, 0.99],
  ] as const;
  for (const [name, value, least, most] of limits) {
    if (!(value >= least && value <= most))
      throw new Error(`The ${name} must be from ${least} to ${most}, not ${value}.`);
  }
}

export const GATES = { scaleGate: 1.75, angleGate: Math.PI / 6 };

export function openSearcher(tools: Tools, library: Library, options: MatchOptions): Promise<Searcher> {
  const { method, preset, m, trials, tolerance, recall } = {
    ...defaultTuning(options.method, library.collection.photos.length),
    ...options,
  };
  const shared = { m: Math.min(500, Math.round(m)), trials, tolerance, ...GATES };
  if (method === 'fisher') return fisherSearcher(tools, library);
  if (method === 'default') {
    const shortlist = Math.max(500, Math.ceil(library.collection.photos.length / 4));
    return euclideanSearcher(
      tools,
      library,
      { ...shared, weighting: 'margin', refits: 3, strict: true, shortlist },
      PRESETS[preset].positionWeight,
    );
  }
  return hashSearcher(
    tools,
    library,
    { ...shared, weighting: 'rank', refits: 0, strict: false },
    recall,
    method === 'expansion',
  );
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

/** The ranked pairs, from each layer's searches and then any of the edges. */
export function rankPairs(method: Method, layers: Search[][]): Pair[] {
  // Edges alone are too weak to put before a person.
  if (layers[0].length === 0) return [];
  const rankings = layers.map(symmetrise);
  if (method === 'cnn') return borda(rankings);
  return method === 'default' ? withEdges(againstBackground(rankings[0]), rankings[1]) : rankings[0];
}
