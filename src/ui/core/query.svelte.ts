import { messages } from './messages.svelte.ts';

/** An answer from the worker, asked for again whenever the state that `ask` or `watch` reads changes. */
export class Query<T> {
  /** The latest answer; it stays on screen while the next is on its way. */
  value = $state.raw<T>();
  answered = $state(false);
  loading = $state(true);

  constructor(ask: () => Promise<T>, watch?: () => unknown) {
    $effect(() => {
      watch?.();
      let stale = false;
      this.loading = true;
      void ask()
        .catch((error: unknown) => (stale ? undefined : messages.problem(error)))
        .then((value) => {
          if (stale) return;
          this.value = value;
          this.answered = true;
          this.loading = false;
        });
      return () => {
        stale = true;
      };
    });
  }
}
