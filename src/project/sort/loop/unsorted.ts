import { UNSORTED } from '../../../sorting/state.ts';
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
