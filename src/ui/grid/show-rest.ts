import { messages } from '../core/messages.svelte.ts';
import type { Selection } from './selection.svelte.ts';

/** Scrolls on through a page in place of a decision that would have covered images not yet shown, and says why. */
export function showRest(selection: Selection): void {
  selection.showMore();
  messages.note('Nothing is decided yet. Here is more of this page.');
}
