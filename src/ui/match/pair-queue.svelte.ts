import { untrack } from 'svelte';
import { Query } from '../query.svelte.ts';
import type { Session } from '../session.svelte.ts';

/**
 * Asks again after each decision. While matching runs it also asks as results come in, but only until there is
 * something to show, so that a pair never changes under the person's hand.
 */
export function pairQuery<T>(session: Session<'match'>, ask: () => Promise<T | undefined>): Query<T | undefined> {
  let retries = $state(0);
  const query = new Query(ask, () => [session.time, retries]);
  const progress = $derived(
    [session.overview.unsearched, session.overview.settings.matching, session.overview.images].join(),
  );
  let asked = untrack(() => progress);
  $effect(() => {
    if (query.loading || query.value || progress === asked) return;
    asked = progress;
    retries++;
  });
  return query;
}
