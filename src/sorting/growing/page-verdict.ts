import type { Bookmark, Change } from '../decisions.ts';
import { REFUSED_PURITY } from '../learning/learner.ts';
import * as pages from '../page-search.ts';
import type { Cluster } from '../state.ts';
import { POLICY } from './policy.ts';

/** `remove` and `keep` accept the page without, or with only, the selection. `upTo` accepts up to one image. */
export type PageChoice = 'remove' | 'keep' | 'refuse' | { upTo: number };

export interface Outcome {
  kept: Uint32Array;
  removed: Uint32Array;
  search: pages.Search;
}

/** Splits images into those kept and those removed, where the selection is either one or the other. */
export function divide(images: Uint32Array, selected: number[], selection: 'remove' | 'keep') {
  const chosen = new Set(selected);
  const isKept = (image: number) => chosen.has(image) === (selection === 'keep');
  return { kept: images.filter(isKept), removed: images.filter((image) => !isKept(image)) };
}

/** `leapt` are the images of the pages that the search has leapt over, which a clean page vouches for. */
export function outcomeOf(
  search: pages.Search,
  { page, leapt }: { page: Uint32Array; leapt: Uint32Array },
  choice: PageChoice,
  selected: number[],
): Outcome {
  if (choice === 'refuse')
    return { kept: new Uint32Array(), removed: new Uint32Array(), search: pages.refusePage(search) };
  if (typeof choice === 'object') {
    const reached = Uint32Array.from([...leapt, ...page.subarray(0, page.indexOf(choice.upTo) + 1)]);
    const crossedOut = selected.filter((image) => image !== choice.upTo);
    return { ...divide(reached, crossedOut, 'remove'), search: pages.endSearch(search) };
  }
  const { kept, removed } = divide(page, selected, choice);
  if (removed.length > 0) return { kept, removed, search: pages.trimPage(search) };
  return { kept: Uint32Array.from([...leapt, ...page]), removed, search: pages.acceptPage(search) };
}

/** How pure a first page is taken to have been. An accepted page may still hold a few images that do not belong. */
export function observedPurity(choice: PageChoice, kept: number, shown: number): number {
  const [least, most] = POLICY.observedPurityRange;
  return choice === 'refuse' ? REFUSED_PURITY : Math.max(least, Math.min(most, kept / shown));
}

/** Ends the growing of a group, until there are more than `embedded` images or the classifier has more to offer. */
export function finishing(group: Cluster[], embedded: number): Change[] {
  return group.map(({ id }) => ({ kind: 'finish', cluster: id, among: Math.max(1, embedded) }));
}

/** Where growing stands once the search has reached this bookmark. With nothing, the group is finished. */
export function nextBookmark(bookmark: Bookmark): Bookmark | undefined {
  const { search, added, passes, expected } = bookmark;
  if (!pages.isFinished(search)) return bookmark;
  // Many new members move the centroid, so ranking by distance again may find images that the last ranking put late.
  const hasMovedCentroid = !expected && added >= search.pageSize;
  const hasImagesLeft = search.high < search.pages;
  if (hasMovedCentroid && hasImagesLeft && passes + 1 < POLICY.mostPasses)
    return { ...bookmark, ranking: '', passes: passes + 1 };
}
