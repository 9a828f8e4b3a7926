import { HOLDER, newCluster, type Cluster } from '../cluster.ts';
import type { Change, Decision } from '../decisions.ts';
import type { Labels } from './labels.ts';
import type { PredictedLabels, PredictionChange } from './predicted-labels.ts';

// How the fold keeps the predictions.

/** What they need of the state. */
interface Folded {
  readonly owners: Uint32Array;
  readonly clusterings: number;
  readonly labels: Labels<Cluster>;
  readonly holders: Map<string, Cluster>;
  readonly predicted: PredictedLabels;
  bearerFor(id: string): Cluster | undefined;
}

export function applyPrediction(state: Folded, change: PredictionChange<Uint32Array>, { source, at }: Decision): void {
  const { labels, holders, predicted } = state;
  switch (change.kind) {
    case 'hold':
      holders.set(change.holder, newCluster(change.holder, HOLDER));
      return labels.add(holders.get(change.holder)!);
    case 'unhold':
      if (holders.has(change.holder)) labels.remove(holders.get(change.holder)!);
      holders.delete(change.holder);
      return;
    case 'unpredict':
      return predicted.reset(state.owners.length, state.clusterings);
    case 'predict': {
      const { bearer, isFamiliar, images, scores } = change;
      return predicted.add({ bearer, isFamiliar, source, at }, images, scores);
    }
  }
}

/**
 * A prediction ends when its image is sorted, or is taken out of the predicted label. It does not come back, whatever
 * becomes of that cluster. Call this once all of a decision's changes are made.
 */
export function overrulePredictions(state: Folded, changes: Change[]): void {
  const { labels, predicted } = state;
  if (predicted.groups.length === 0) return;
  function isRejected(image: number): boolean {
    const group = predicted.groupOf(image);
    const bearer = group < 0 ? undefined : state.bearerFor(predicted.groups[group].bearer);
    return !!bearer && labels.namesakesOf(bearer).some(({ rejected }) => rejected.has(image));
  }
  for (const change of changes) {
    if (change.kind !== 'accept' && change.kind !== 'reject') continue;
    for (const image of change.images) if (change.kind === 'accept' || isRejected(image)) predicted.erase(image);
  }
}
