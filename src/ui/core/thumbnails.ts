import type { Commands } from '../../project/commands.ts';
import type { Thumbnail } from '../../project/core/thumbnails.ts';

const KEPT = 1000;

/** The images lately on screen. Those asked for together are fetched in one message. */
export class Thumbnails {
  private readonly cache = new Map<number, Promise<Thumbnail>>();
  private batch?: { images: number[]; answer: Promise<Thumbnail[]> };

  constructor(private readonly commands: Commands) {}

  get(image: number): Promise<Thumbnail> {
    const thumbnail = this.cache.get(image) ?? this.fetch(image);
    // A Map keeps the order of insertion, so inserting again leaves the least recently used first.
    this.cache.delete(image);
    this.cache.set(image, thumbnail);
    if (this.cache.size > KEPT) this.cache.delete(this.cache.keys().next().value!);
    return thumbnail;
  }

  /** Starts on images that are about to be shown. A failure is reported when the image is drawn. */
  expect(images: Iterable<number>): void {
    for (const image of images) this.get(image).catch(() => undefined);
  }

  private async fetch(image: number): Promise<Thumbnail> {
    if (!this.batch) {
      const images: number[] = [];
      const answer = Promise.resolve().then(() => {
        this.batch = undefined;
        return this.commands.thumbnails(images);
      });
      this.batch = { images, answer };
    }
    const slot = this.batch.images.length;
    this.batch.images.push(image);
    return (await this.batch.answer)[slot];
  }
}
