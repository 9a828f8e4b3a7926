import type { ImageStore } from '../../../storage/image-store.ts';
import type { Origin } from '../../../storage/schema.ts';

/** Where each photo came from, and what its file says. */
export class Origins {
  private readonly loaded: Origin[] = [];

  constructor(private readonly images: ImageStore) {}

  /** By image. Each is read from storage only once. */
  async all(): Promise<readonly Origin[]> {
    for (let image = this.loaded.length; image < this.images.count; image++) {
      this.loaded[image] = await this.images.origin(image);
    }
    return this.loaded;
  }

  /** By image, the paths of all its copies. */
  async paths(): Promise<string[][]> {
    const paths: string[][] = [];
    for await (const files of this.images.files()) {
      for (const { image, path } of files) {
        paths[image] ??= [];
        paths[image].push(path);
      }
    }
    return paths;
  }
}
