import type { Shrinking } from './shrunken.ts';

export interface ClusterSettings extends Shrinking {
  k: number;
  iterations: number;
}

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, Math.round(value)));

export const MOST_CLUSTERS = 20_000;
export const MOST_ITERATIONS = 1000;

function check({ k = 1, iterations = 1, smallestCore = 1, coreShare = 1 }: Partial<ClusterSettings>): void {
  const counts = [
    ['number of clusters', k, MOST_CLUSTERS],
    ['number of iterations', iterations, MOST_ITERATIONS],
    ['smallest core', smallestCore, 1000],
  ] as const;
  for (const [name, value, most] of counts) {
    if (Number.isInteger(value) && value >= 1 && value <= most) continue;
    throw new Error(`The ${name} must be a whole number from 1 to ${most}, not ${value}.`);
  }
  if (!(coreShare > 0 && coreShare <= 1))
    throw new Error(`The core share must be above 0 and at most 1, not ${coreShare}.`);
}

/** Settings for a round (counted from 0) over that many unsorted images. Later rounds look for smaller groups. */
export function clusterSettings(unsorted: number, round: number, chosen: Partial<ClusterSettings>): ClusterSettings {
  check(chosen);
  const k = chosen.k ?? clamp(Math.min(1.5 * unsorted ** 0.4 * 1.5 ** round, unsorted / 6), 1, 5000);
  return { k, iterations: 20, coreShare: 0.01, smallestCore: clamp(unsorted / k / 4, 4, 12), ...chosen };
}

/** The paper's 50, unless the collection is so small that one page would hold several classes. */
export function pageSize(images: number): number {
  return 5 * clamp(Math.sqrt(images) / 15, 2, 10);
}
