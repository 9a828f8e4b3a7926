import pLimit from 'p-limit';
import { matrix, row, type Matrix } from '../../math/matrix.ts';
import type { Database } from '../../storage/database.ts';
import type { ImageStore } from '../../storage/image-store.ts';
import type { Keys } from '../../storage/schema.ts';

export const chunksOf = (key: string): IDBKeyRange => IDBKeyRange.bound([key, 0], [key, Infinity]);

/** One kind of features, which stay on disk in the chunks that they were added in. */
export class FeatureStore {
  chunks: Keys[] = [];
  private readonly embedded = new Set<number>();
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
    for (const image of this.images.positionsOf(keys)) if (this.only?.(image) ?? true) this.embedded.add(image);
  }

  get count(): number {
    return this.embedded.size;
  }

  has(image: number): boolean {
    return this.embedded.has(image);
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
    const rowOf = new Map(Array.from(this.images.keysOf(images), (key, i) => [key, i]));
    let result: Matrix | undefined;
    for (const [number, keys] of this.chunks.entries()) {
      if (!keys.some((key) => rowOf.has(key))) continue;
      const chunk = await this.chunk(number);
      const target = (result ??= matrix(images.length, chunk.columns));
      keys.forEach((key, i) => rowOf.has(key) && row(target, rowOf.get(key)!).set(row(chunk, i)));
    }
    return result ?? matrix(0, 0);
  }
}
