import { untrack } from 'svelte';
import { Query } from '../../core/query.svelte.ts';
import type { Session } from '../../core/session.svelte.ts';

/**
 * The pairs to review, asked for again after each decision. New results of matching are asked for only while there is
 * nothing to show, so that a pair never changes under the person's hand.
 */
export class PairQueue<T> {
  readonly query: Query<T | undefined>;
  /**
   * Review was opened while a search is adding to older results. Their best pair may be far worse than what is about
   * to be found, so nothing is shown until the search ends or the person asks.
   */
  isWaiting = $state(false);
  /** Changes whenever matching may have changed the ranking. */
  readonly progress: string;
  private askedAt = $state('');
  private retries = $state(0);

  constructor(session: Session<'match'>, ask: () => Promise<T | undefined>) {
    const { unsearched, settings, images, searched, jobs } = $derived(session.overview);
    const isSearching = $derived(jobs.some(({ kind, state }) => kind === 'match' && state === 'running'));
    this.progress = $derived(
      [unsearched, settings.matching, settings.isImproving, settings.descriptor?.hash, images].join(),
    );
    this.isWaiting = untrack(() => isSearching && searched);
    this.query = new Query(
      () => {
        this.askedAt = untrack(() => this.progress);
        return ask();
      },
      () => [session.time, this.retries],
    );

    $effect(() => {
      if (this.isWaiting && !isSearching) this.refresh();
    });
    $effect(() => {
      if (this.isOutdated && !this.query.loading && !this.query.value) this.refresh();
    });
  }

  /** Matching has moved on since what is shown was chosen. */
  get isOutdated(): boolean {
    return this.progress !== this.askedAt;
  }

  readonly refresh = (): void => {
    this.isWaiting = false;
    this.retries++;
  };
}
