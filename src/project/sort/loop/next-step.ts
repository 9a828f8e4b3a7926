import { whatToGrow } from './growing.ts';
import type { Loop } from './parts.ts';
import { countClusterable } from './unsorted.ts';
import { waitingCandidates } from './validating.ts';

export type SortStep = 'images' | 'cluster' | 'validate' | 'grow' | 'predict' | 'name' | 'results';

export interface WaitingWork {
  clusterable: number;
  toValidate: number;
  /** What waits to be validated is pages of predictions, not clusters. */
  arePagesWaiting: boolean;
  toGrow: number;
  unnamed: number;
  /** The classifier has yet to say which labels are worth growing again, as after a restart, so `toGrow` may be too low. */
  isPlanning: boolean;
  next: SortStep;
}

/** Below this, clustering the part embedded so far would mislead. */
const ENOUGH_TO_START = 500;

/** What each step has to do, and the one to suggest. */
export async function waitingWork(
  parts: Loop<'images' | 'journal' | 'features' | 'learning' | 'rounds' | 'settings' | 'jobs'>,
): Promise<WaitingWork> {
  const candidates = await waitingCandidates(parts);
  const toValidate = candidates.length;
  const { images, learning } = parts;
  const { state } = parts.journal;
  const { space } = parts.features;
  const clusters = [...state.clusters.values()];
  const queue = whatToGrow(parts, toValidate);
  const clusterable = countClusterable(parts);
  const unnamed = clusters.filter((cluster) => !state.branches.labelOf(cluster)).length;
  const isPlanning = learning.isTraining && !learning.predictions && clusters.some(({ grownAmong }) => grownAmong > 0);

  function nextStep(): SortStep {
    const isPredictionDue = parts.settings.current.isPredictionDue || parts.jobs.has('teach');
    if (isPredictionDue && clusterable > 0 && state.sorted + toValidate === 0) return 'predict';
    if (queue.comesFirst) return 'grow';
    if (toValidate > 0) return 'validate';
    if (queue.clusters.length > 0 || isPlanning) return 'grow';
    const needed = space.recipe === 'imported' ? 1 : Math.min(images.count, ENOUGH_TO_START);
    if (space.count === 0 || space.count < needed) return 'images';
    if (clusterable > 0) return 'cluster';
    return unnamed > 0 ? 'name' : 'results';
  }
  const arePagesWaiting = candidates.some(({ isPredicted }) => isPredicted);
  return {
    clusterable,
    toValidate,
    arePagesWaiting,
    toGrow: queue.clusters.length,
    unnamed,
    isPlanning,
    next: nextStep(),
  };
}
