import type { Database } from './database.ts';

/** The other bundles wait this long, since fetching thousands would hold up a project's first screen. */
const FIRST_SCREEN_MS = 2000;
const FETCHED_AHEAD_AT_ONCE = 128;

/**
 * The Blobs of a project's bundles. A page of a large project draws on as many bundles as it has images, so those asked
 * for together share a transaction, and the rest are fetched ahead.
 */
export class BundleBlobs {
  private readonly blobs = new Map<number, Promise<Blob | undefined>>();
  private batch?: { numbers: number[]; answer: Promise<(Blob | undefined)[]> };
  private isFetchingAhead = false;

  constructor(
    private readonly database: Database<'images'>,
    private readonly bundles: { readonly length: number },
  ) {}

  async get(number: number): Promise<Blob> {
    if (!this.isFetchingAhead && this.bundles.length - this.blobs.size > FETCHED_AHEAD_AT_ONCE) {
      this.isFetchingAhead = true;
      setTimeout(() => void this.fetchAhead(), FIRST_SCREEN_MS);
    }
    const blob = await this.fetched(number);
    if (!blob) throw new Error('The browser has lost some of this project’s images.');
    return blob;
  }

  private fetched(number: number): Promise<Blob | undefined> {
    const known = this.blobs.get(number);
    if (known) return known;
    this.batch ??= this.startBatch();
    const slot = this.batch.numbers.push(number) - 1;
    const blob = this.batch.answer.then((blobs) => blobs[slot]);
    this.blobs.set(number, blob);
    // A cut connection comes back, so the next call asks again.
    blob.catch(() => this.blobs.delete(number));
    return blob;
  }

  private startBatch() {
    const numbers: number[] = [];
    const answer = Promise.resolve().then(() => {
      this.batch = undefined;
      return this.database.getMany('packs', numbers);
    });
    return { numbers, answer };
  }

  private async fetchAhead(): Promise<void> {
    try {
      for (let first = 0; first < this.bundles.length; first += FETCHED_AHEAD_AT_ONCE) {
        const length = Math.min(FETCHED_AHEAD_AT_ONCE, this.bundles.length - first);
        await Promise.all(Array.from({ length }, (_, i) => this.fetched(first + i)));
      }
    } catch {
      // The project may have closed. A bundle that is needed is asked for again, and its failure reported then.
    }
    this.isFetchingAhead = false;
  }
}
