import pLimit from 'p-limit';
import { matrix, row, type Matrix } from '../../../math/matrix.ts';
import type { Database } from '../../../storage/database.ts';
import type { ImageStore } from '../../../storage/image-store.ts';
import type { Keys } from '../../../storage/schema.ts';

export const chunksOf = (key: string): IDBKeyRange => IDBKeyRange.bound([key, 0], [key, Infinity]);

/** One kind of features, which stay on disk in the chunks that they were added in. */
export class FeatureStore {
  chunks: Keys[] = [];
  count = 0;
  /** 1 for each image that is here. */
  embedded = new Uint8Array();
  private readonly storing = pLimit(1);

  constructor(
    readonly key: string,
    readonly database: Database<'images'>,
    readonly images: ImageStore,
    /** Limits it to some images. */
    readonly only?: (image: number) => boolean,
  ) {}

  async load(): Promise<this> {
    this.chunks = await this.database.read.getAll('embedded', chunksOf(this.key));
    for (const keys of this.chunks) this.mark(keys);
    return this;
  }

  private mark(keys: Keys): void {
    if (this.embedded.length < this.images.count) {
      const { embedded } = this;
      (this.embedded = new Uint8Array(this.images.count)).set(embedded);
    }
    for (const image of this.images.positionsOf(keys)) {
      if (this.embedded[image] || this.only?.(image) === false) continue;
      this.embedded[image] = 1;
      this.count++;
    }
  }

  has(image: number): boolean {
    return this.embedded[image] === 1;
  }

  add(keys: Keys, features: Matrix): Promise<void> {
    return this.storing(async () => {
      const at: [string, number] = [this.key, this.chunks.length];
      await this.database.write(['embedded', 'features'], (writing) => [
        writing.objectStore('embedded').add(keys, at),
        writing.objectStore('features').add(features, at),
      ]);
      this.chunks.push(keys);
      this.mark(keys);
    });
  }

  async chunk(number: number): Promise<Matrix> {
    return (await this.database.read.get('features', [this.key, number]))!;
  }

  /** The unreduced features of embedded images, in the order given. */
  async features(images: Uint32Array): Promise<Matrix> {
    const rowOf = new Int32Array(this.images.count).fill(-1);
    images.forEach((image, i) => (rowOf[image] = i));
    let result: Matrix | undefined;
    for (const [number, keys] of this.chunks.entries()) {
      const owners = this.images.positionsOf(keys);
      if (owners.every((image) => rowOf[image] < 0)) continue;
      const chunk = await this.chunk(number);
      const target = (result ??= matrix(images.length, chunk.columns));
      owners.forEach((image, i) => rowOf[image] >= 0 && row(target, rowOf[image]).set(row(chunk, i)));
    }
    return result ?? matrix(0, 0);
  }
}
