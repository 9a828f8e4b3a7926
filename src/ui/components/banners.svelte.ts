import { untrack } from 'svelte';

/**
 * Most urgent first. A `caution` bears on the decision at hand or on keeping the work, an `offer` can be taken up at any
 * time, and a `hint` explains a screen.
 */
const URGENCIES = ['problem', 'caution', 'progress', 'note', 'offer', 'hint'] as const;
export type Urgency = (typeof URGENCIES)[number];

interface Waiting {
  id: symbol;
  rank: number;
}

/** Every banner that has something to say. Only one is shown, so that they never crowd out the images. */
class Banners {
  private queue = $state.raw<Waiting[]>([]);
  /** The one that the person turned to. */
  private chosen = $state.raw<symbol>();
  /** A teardown reads state as it was before the update, so changes are made to this plain copy. */
  private latest: Waiting[] = [];

  get count(): number {
    return this.queue.length;
  }

  /** The place in the queue of the one that is shown. */
  get position(): number {
    return Math.max(
      0,
      this.queue.findIndex(({ id }) => id === this.chosen),
    );
  }

  isShown(id: symbol): boolean {
    return this.queue[this.position]?.id === id;
  }

  /** Returns what takes the banner out again. */
  add(id: symbol, urgency: Urgency): () => void {
    const added = { id, rank: URGENCIES.indexOf(urgency) };
    // Of two notes the newer is the news. Any other banner keeps its place, since a hand may be on its way to it.
    const all = urgency === 'note' ? [added, ...this.latest] : [...this.latest, added];
    this.replace(all.sort((a, b) => a.rank - b.rank));
    if (this.latest[0] === added) untrack(() => (this.chosen = undefined));
    return () => this.replace(this.latest.filter((other) => other !== added));
  }

  showNext(): void {
    this.chosen = this.queue[(this.position + 1) % this.count].id;
  }

  private replace(queue: Waiting[]): void {
    this.latest = queue;
    untrack(() => (this.queue = queue));
  }
}

export const banners = new Banners();
