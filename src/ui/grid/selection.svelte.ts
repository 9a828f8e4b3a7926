import { SvelteSet } from 'svelte/reactivity';
import type { Judgement } from '../../project/sort/labels/judgement.ts';

/** Up to this many images must all be shown before they are accepted. A longer list says how many go unseen. */
const LONGEST_PAGE = 100;

/** What a person has done with one list of images: what they selected, what they saw, and the clicks it took. */
export class Selection {
  readonly selected = new SvelteSet<number>();
  /** The position that the keys act on. */
  cursor = $state(0);
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
  readonly seen = new Set<number>();
  /** Set by the grid that shows these images. */
  scrollTo?: (position: number) => void;
  /** For each position, whether its tile has been in view. Unlike `seen`, it does not wait for the image to load. */
  private readonly shown: Uint8Array;
  private shownCount = $state(0);
  private clicks = 0;
  private anchor = 0;
  /** What the present drag has changed, so that shrinking it changes them back. */
  private swept: number[] = [];
  private selecting = true;

  constructor(readonly images: Uint32Array = new Uint32Array()) {
    this.shown = new Uint8Array(images.length);
  }

  /** How many images have never been scrolled into view. */
  get unshown(): number {
    return this.images.length - this.shownCount;
  }

  /** Whether the rest has to be shown before the page is decided. */
  get hasMoreToShow(): boolean {
    return this.unshown > 0 && this.images.length <= LONGEST_PAGE;
  }

  /** The position of the first image that has never been in view, or -1. */
  get firstUnshown(): number {
    return this.shown.indexOf(0);
  }

  markShown(start: number, end: number): void {
    const places = this.shown.subarray(start, end);
    this.shownCount += places.filter((shown) => !shown).length;
    places.fill(1);
  }

  showMore(): void {
    this.scrollTo?.(this.firstUnshown);
  }

  get size(): number {
    return this.selected.size;
  }

  private set(images: Iterable<number>, selected: boolean): void {
    for (const image of images) {
      if (selected) this.selected.add(image);
      else this.selected.delete(image);
    }
  }

  toggle(position: number): void {
    this.startDrag(position);
    this.set([this.images[position]], this.selecting);
  }

  /** Selects, in reading order, from the last image clicked to this one. */
  extendTo(position: number): void {
    this.clicks++;
    this.cursor = position;
    this.set(this.images.subarray(Math.min(this.anchor, position), Math.max(this.anchor, position) + 1), true);
  }

  startDrag(position: number): void {
    this.clicks++;
    this.cursor = position;
    this.anchor = position;
    this.swept = [];
    this.selecting = !this.selected.has(this.images[position]);
  }

  /** Covers the rectangle of tiles between where the drag began and here. */
  dragTo(position: number, columns: number): void {
    const span = (of: (at: number) => number) => [of(this.anchor), of(position)].sort((a, b) => a - b);
    const [top, bottom] = span((at) => Math.floor(at / columns));
    const [left, right] = span((at) => at % columns);
    this.set(this.swept, !this.selecting);
    this.swept = [];
    for (let start = top * columns; start <= bottom * columns; start += columns) {
      const row = this.images.subarray(start + left, start + right + 1);
      this.swept.push(...row.filter((image) => this.selected.has(image) !== this.selecting));
    }
    this.set(this.swept, this.selecting);
    this.cursor = position;
  }

  /** The same selection on another list, without the images that are not in it. */
  over(images: Uint32Array): Selection {
    if (images.length === this.images.length && images.every((image, at) => image === this.images[at])) return this;
    const moved = new Selection(images);
    const kept = images.filter((image) => this.selected.has(image));
    moved.set(kept, true);
    moved.cursor = Math.max(0, images.indexOf(this.images[this.cursor]));
    moved.anchor = Math.max(0, images.indexOf(this.images[this.anchor]));
    return moved;
  }

  reset(): void {
    this.selected.clear();
    this.clicks = 0;
  }

  judgement(): Judgement {
    return { selected: [...this.selected], seen: [...this.seen], clicks: this.clicks + 1 };
  }
}
