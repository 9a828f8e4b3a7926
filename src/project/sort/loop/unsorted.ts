import { UNSORTED, type SortState } from '../../../sorting/state.ts';
import type { Core } from '../../core/parts.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import type { SortJournal } from '../journal.ts';

type Parts = Core<'images'> & { journal: SortJournal; features: { readonly space: FeatureSpace } };

/** How many embedded images no cluster holds. */
export function countClusterable({ images, features: { space }, journal: { state } }: Parts): number {
  if (space.count === images.count) return images.count - state.sorted;
  return state.imagesOf(UNSORTED).filter((image) => space.has(image)).length;
}

/** Those images, in an order that file names do not affect. It throws if there are none. */
export function clusterable({ images, features: { space }, journal }: Parts): Uint32Array<ArrayBuffer> {
  const unsorted = images.inKeyOrder((image) => space.has(image) && journal.state.owners[image] === UNSORTED);
  if (unsorted.length === 0) throw new Error('There are no unsorted images ready to cluster.');
  return unsorted;
}

/** Fewer unfamiliar images than this would not make a cluster. */
const FEWEST_UNFAMILIAR = 12;

/** How many unfamiliar images the next round is limited to, or 0. Only the first round after predicting is. */
export function countUnfamiliarToCluster({ predicted, clusterings }: SortState): number {
  const isFirst = predicted.clusteringsBefore === clusterings;
  return isFirst && predicted.unfamiliar >= FEWEST_UNFAMILIAR ? predicted.unfamiliar : 0;
}

export const countToCluster = (parts: Parts): number =>
  countUnfamiliarToCluster(parts.journal.state) || countClusterable(parts);

/** The images of the next round. */
export function toCluster(parts: Parts): Uint32Array<ArrayBuffer> {
  const { state } = parts.journal;
  const unsorted = clusterable(parts);
  if (countUnfamiliarToCluster(state) === 0) return unsorted;
  const unfamiliar = unsorted.filter((image) => state.predicted.isUnfamiliar(image));
  // After a change of model, they may not be embedded yet.
  return unfamiliar.length >= FEWEST_UNFAMILIAR ? unfamiliar : unsorted;
}
