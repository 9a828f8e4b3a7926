import pLimit from 'p-limit';
import { matrix, row, type Matrix } from '../../../math/matrix.ts';
import type { FeatureTables } from '../../../storage/feature-tables.ts';
import type { ImageStore } from '../../../storage/image-store.ts';
import type { Keys } from '../../../storage/schema.ts';

/** One kind of features, which stay on disk in the chunks that they were added in. */
export class FeatureStore {
  chunks: Keys[] = [];
  count = 0;
  /** 1 for each image that is here. */
  embedded = new Uint8Array();
  private readonly storing = pLimit(1);

  constructor(
    readonly key: string,
    private readonly tables: FeatureTables,
    readonly images: ImageStore,
    /** Limits it to some images. */
    private readonly only?: (image: number) => boolean,
  ) {}

  async load(): Promise<this> {
    this.chunks = await this.tables.chunksOf(this.key);
    for (const keys of this.chunks) this.mark(keys);
    return this;
  }

  private mark(keys: Keys): void {
    if (this.embedded.length < this.images.count) {
      const longer = new Uint8Array(this.images.count);
      longer.set(this.embedded);
      this.embedded = longer;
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
      await this.tables.addChunk([this.key, this.chunks.length], keys, features);
      this.chunks.push(keys);
      this.mark(keys);
    });
  }

  chunk(number: number): Promise<Matrix> {
    return this.tables.featuresIn([this.key, number]);
  }

  /** How many values each image has, once one is here. */
  async featureLength(): Promise<number | undefined> {
    return this.chunks.length > 0 ? (await this.chunk(0)).columns : undefined;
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
      result ??= matrix(images.length, chunk.columns);
      for (const [i, image] of owners.entries()) {
        if (rowOf[image] >= 0) row(result, rowOf[image]).set(row(chunk, i));
      }
    }
    return result ?? matrix(0, 0);
  }
}
