import type { Commands } from '../project/commands.ts';
import type { Picture } from '../storage/image-store.ts';

export interface Thumbnail {
  url: string;
  width: number;
  height: number;
}

const KEPT = 2000;

/** Object URLs for the images lately on screen. Those asked for together are fetched in one message. */
export class Thumbnails {
  private readonly cache = new Map<number, Promise<Thumbnail>>();
  private batch?: { images: number[]; pictures: Promise<Picture[]> };

  constructor(private readonly commands: Commands) {}

  get(image: number): Promise<Thumbnail> {
    const thumbnail = this.cache.get(image) ?? this.fetch(image);
    this.cache.delete(image);
    this.cache.set(image, thumbnail);
    this.trim(KEPT);
    return thumbnail;
  }

  trim(size: number): void {
    for (const [image, thumbnail] of this.cache) {
      if (this.cache.size <= size) break;
      this.cache.delete(image);
      thumbnail.then(
        ({ url }) => URL.revokeObjectURL(url),
        () => undefined,
      );
    }
  }

  private async fetch(image: number): Promise<Thumbnail> {
    if (!this.batch) {
      const images: number[] = [];
      const pictures = Promise.resolve().then(() => {
        this.batch = undefined;
        return this.commands.thumbnails(images);
      });
      this.batch = { images, pictures };
    }
    const slot = this.batch.images.push(image) - 1;
    const { blob, width, height } = (await this.batch.pictures)[slot];
    return { url: URL.createObjectURL(blob), width, height };
  }
}
