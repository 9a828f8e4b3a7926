import type { Shrinking } from './shrunken.ts';

export type Algorithm = 'shrunken' | 'partial' | 'hdbscan';

export interface ClusterNumbers extends Shrinking {
  /** New clusters; partially labelled k-means has the approved ones besides. */
  k: number;
  iterations: number;
  noiseShare: number;
  minClusterSize: number;
  /** For HDBSCAN*'s core distance, counting the point itself. */
  minSamples: number;
}

export interface ClusterSettings extends ClusterNumbers {
  algorithm: Algorithm;
}

export const DEFAULT_ALGORITHM: Algorithm = 'shrunken';

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, Math.round(value)));

function check(settings: ClusterSettings): ClusterSettings {
  const { k, iterations, smallestCore, minClusterSize, minSamples, coreShare, noiseShare } = settings;
  const counts = [
    ['number of clusters', k, 1, 20_000],
    ['number of iterations', iterations, 1, 1000],
    ['smallest core', smallestCore, 1, 1000],
    ['minimum cluster size', minClusterSize, 2, 100_000],
    ['number of neighbours', minSamples, 1, 200],
  ] as const;
  for (const [name, value, least, most] of counts) {
    if (Number.isInteger(value) && value >= least && value <= most) continue;
    throw new Error(`The ${name} must be a whole number from ${least} to ${most}, not ${value}.`);
  }
  if (!(coreShare > 0 && coreShare <= 1))
    throw new Error(`The core share must be above 0 and at most 1, not ${coreShare}.`);
  if (!(noiseShare >= 0 && noiseShare < 1))
    throw new Error(`The noise share must be from 0 to under 1, not ${noiseShare}.`);
  return settings;
}

/**
 * Settings for a round (counted from 0) over that many unsorted images. Later rounds look for smaller groups.
 * With `learning`, a core only has to give the classifier its first examples, so cores are more numerous and smaller.
 */
export function clusterSettings(
  unsorted: number,
  round: number,
  chosen: Partial<ClusterSettings>,
  learning = false,
): ClusterSettings {
  const usualK = 1.5 * unsorted ** 0.4;
  const firstRoundK = learning ? Math.max(usualK, Math.sqrt(unsorted)) : usualK;
  const k = chosen.k ?? clamp(Math.min(firstRoundK * 1.5 ** round, unsorted / 6), 1, 5000);
  // HDBSCAN*'s minimum size starts at the power of two nearest to half the square root, and halves each round.
  const firstRoundExponent = clamp(Math.log2(Math.sqrt(unsorted) / 2), 3, 7);
  return check({
    algorithm: DEFAULT_ALGORITHM,
    k,
    iterations: 20,
    coreShare: 0.01,
    smallestCore: clamp(unsorted / k / 4, 4, learning ? 7 : 12),
    noiseShare: 0.1,
    minClusterSize: clamp(2 ** (firstRoundExponent - round), 4, 128),
    minSamples: 8,
    ...chosen,
  });
}

/** The paper's settings, as a baseline: clusters of about 600 and a minimum size of 128, both halved each round. */
export function plainSettings(unsorted: number, round: number): Partial<ClusterSettings> {
  return {
    k: clamp(unsorted / Math.max(40, 600 / 2 ** round), 1, 20_000),
    smallestCore: 12,
    minClusterSize: clamp(128 / 2 ** round, 4, 128),
  };
}

export const PAPER_PAGE_SIZE = 50;

/** The paper's page size, unless the collection is so small that one page would hold several classes. */
export function pageSize(images: number): number {
  return 5 * clamp(Math.sqrt(images) / 15, 2, PAPER_PAGE_SIZE / 5);
}
