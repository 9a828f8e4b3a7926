import pLimit from 'p-limit';
import { featureKey, RECIPES, type RecipeName } from '../../embedding/recipes.ts';
import type { Resident } from '../../math/compute.ts';
import { matrix, row, stackRows, takeRows, type Matrix } from '../../math/matrix.ts';
import { fitReduction, reduce, type Reduction } from '../../sorting/reduction.ts';
import type { Database } from '../../storage/database.ts';
import type { ImageStore } from '../../storage/image-store.ts';
import type { Keys } from '../../storage/schema.ts';
import type { Machine } from '../machine.ts';

/** PCA gains nothing from more rows than this. */
const FIT_SAMPLE = 20_000;
/** The reduction is fitted again once the embedded images have grown by this factor. */
const REFIT_GROWTH = 1.25;
const CHUNKS_AT_ONCE = 32;

/** One recipe's features, which stay on disk, and the reduced vectors made from them, a row for each image. */
export class FeatureSpace {
  private readonly key: string;
  private chunks: Keys[] = [];
  private readonly embedded = new Set<number>();
  private reduced?: { vectors: Matrix; chunks: number; resident?: Promise<Resident> };
  private readonly inTurn = pLimit(1);
  private readonly storing = pLimit(1);

  constructor(
    readonly recipe: RecipeName,
    readonly dimensions: number,
    private readonly database: Database<'images'>,
    private readonly images: ImageStore,
    private readonly machine: Machine,
    /** Limits the space to some images. Its reduction is then its own, and is not stored. */
    private readonly only?: (image: number) => boolean,
  ) {
    this.key = featureKey(recipe);
  }

  private get everyChunk(): IDBKeyRange {
    return IDBKeyRange.bound([this.key, 0], [this.key, Infinity]);
  }

  private get store(): Database<'images'> | undefined {
    return this.only ? undefined : this.database;
  }

  async load(): Promise<this> {
    this.chunks = await this.database.read.getAll('embedded', this.everyChunk);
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

  private async chunk(number: number): Promise<Matrix> {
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

  /** Up to date with embedding. Rows of images not yet embedded are zero. */
  vectors(): Promise<Matrix> {
    return this.inTurn(async () => (await this.update()).vectors);
  }

  /** Squared distances from every image to a centre, which is made from the very vectors that are measured. */
  distancesTo(centre: (vectors: Matrix) => Matrix): Promise<Float32Array> {
    return this.inTurn(async () => {
      const reduced = await this.update();
      try {
        reduced.resident ??= this.machine.compute().then((compute) => compute.load(reduced.vectors));
        return (await (await reduced.resident).assign(centre(reduced.vectors))).distances;
      } catch (error) {
        this.release();
        throw error;
      }
    });
  }

  release(): void {
    void this.reduced?.resident?.then(
      (resident) => resident.release(),
      () => undefined,
    );
    delete this.reduced?.resident;
  }

  private async update(): Promise<NonNullable<FeatureSpace['reduced']>> {
    const chunks = this.chunks.length;
    if (this.reduced?.chunks === chunks && this.reduced.vectors.rows === this.images.count) return this.reduced;
    this.release();

    const reduction = await this.reduction();
    const vectors = matrix(this.images.count, reduction.pca.axes.rows + reduction.sizes.length);
    if (this.reduced) vectors.values.set(this.reduced.vectors.values);
    for (let first = this.reduced?.chunks ?? 0; first < chunks; first += CHUNKS_AT_ONCE) {
      const numbers = Array.from({ length: Math.min(CHUNKS_AT_ONCE, chunks - first) }, (_, i) => first + i);
      for (const [i, part] of (await this.reducedChunks(numbers, reduction)).entries()) {
        this.chunks[numbers[i]].forEach((key, j) => row(vectors, this.images.find(key)!).set(row(part, j)));
      }
    }
    return (this.reduced = { vectors, chunks });
  }

  private async reducedChunks(numbers: number[], reduction: Reduction): Promise<Matrix[]> {
    const stored = await Promise.all(
      numbers.map(async (number) => this.store?.read.get('reduced', [this.key, number])),
    );
    if (stored.every((part) => part !== undefined)) return stored;

    const features = await Promise.all(numbers.map((number) => this.chunk(number)));
    const reduced = await reduce(await this.machine.compute(), reduction, stackRows(features));
    let next = 0;
    const parts = features.map(({ rows }) =>
      takeRows(
        reduced,
        Array.from({ length: rows }, () => next++),
      ),
    );
    await this.store?.write(['reduced'], (writing) =>
      parts.map((part, i) => writing.objectStore('reduced').put(part, [this.key, numbers[i]])),
    );
    return parts;
  }

  private async reduction(): Promise<Reduction> {
    const { count: among, dimensions } = this;
    const stored = await this.store?.read.get('reductions', this.key);
    if (stored?.dimensions === dimensions && among < REFIT_GROWTH * stored.among) return stored.reduction;

    const sample = await this.features(this.images.inKeyOrder((image) => this.has(image)).subarray(0, FIT_SAMPLE));
    const { sizes, whiten } = RECIPES[this.recipe];
    const reduction = await fitReduction(await this.machine.compute(), sample, { dimensions, sizes, whiten });
    await this.store?.write(['reductions', 'reduced'], (writing) => [
      writing.objectStore('reduced').delete(this.everyChunk),
      writing.objectStore('reductions').put({ reduction, among, dimensions }, this.key),
    ]);
    this.reduced = undefined;
    return reduction;
  }
}
