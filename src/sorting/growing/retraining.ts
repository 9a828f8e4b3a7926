import type { SortState } from '../state.ts';
import { POLICY } from './policy.ts';

/** What the project was like when a training began. */
export interface TrainedOn {
  /** The journal's time, which changes with every decision. */
  time: number;
  clicks: number;
  embedded: number;
  clusters: Set<string>;
  /** When the predictions were made, if there were any. */
  predictedAt?: number;
}

/** Whether enough is new since the last training to be worth another. */
export function isRetrainingDue(
  last: TrainedOn,
  { clicks, clusters, round, predicted }: SortState,
  now: { time: number; embedded: number; isEmbedding: boolean },
): boolean {
  if (now.embedded > POLICY.retrainingGrowth * last.embedded) return true;
  if (now.embedded > last.embedded && !now.isEmbedding) return true;
  if (now.time === last.time) return false;
  if (predicted.groups.at(0)?.at !== last.predictedAt) return true;

  // Midway through a round, a new cluster can wait for others.
  const isValidating = round && round.verdicts.length < round.size;
  if (!isValidating && [...clusters.keys()].some((id) => !last.clusters.has(id))) return true;
  const isUndone = clicks < last.clicks;
  const patience = Math.min(POLICY.mostClicksBetweenTrainings, 2 + POLICY.retrainingShare * clicks);
  return isUndone || clicks - last.clicks >= patience;
}
