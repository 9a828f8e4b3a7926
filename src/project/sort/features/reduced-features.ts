import { range } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { stackRows, takeRows, type Matrix } from '../../../math/matrix.ts';
import { applyHead, type Head } from '../../../sorting/learning/head.ts';
import { fitReduction, reduce, type Reduction, type ReductionOptions } from '../../../sorting/reduction.ts';
import type { Machine } from '../../core/machine.ts';
import { chunksOf, type FeatureStore } from './feature-store.ts';

/** PCA gains nothing from more rows than this. */
const FIT_SAMPLE = 20_000;
/** The reduction is fitted again once the embedded images have grown by this factor. */
const REFIT_GROWTH = 1.25;
const CHUNKS_AT_ONCE = 32;

/** One way of shortening a store's features: through a head if there is one, then by PCA unless it projects them. */
export class ReducedFeatures {
  private fitted?: { reduction: Reduction; among: number; dimensions: number };

  constructor(
    private readonly source: FeatureStore,
    private readonly machine: Machine,
    private readonly key: string,
    private readonly options: ReductionOptions,
    private readonly head?: Head,
  ) {}

  /** A store that is limited to some images has reductions of its own, which are not kept. */
  private get database() {
    return this.source.only ? undefined : this.source.database;
  }

  private async throughHead(features: Matrix): Promise<Matrix> {
    return this.head ? applyHead(await this.machine.compute(), simd, this.head, features) : features;
  }

  /** The same object for as long as the rows made with it hold. */
  async reduction(): Promise<Reduction> {
    const { source, options, key, head } = this;
    if (head && head.projection !== 'pca') return head.input;
    const [among, { dimensions }] = [source.count, options];
    this.fitted ??= await this.database?.read.get('reductions', key);
    if (this.fitted?.dimensions === dimensions && among < REFIT_GROWTH * this.fitted.among)
      return this.fitted.reduction;

    const sample = await source.features(
      source.images.inKeyOrder((image) => source.has(image)).subarray(0, FIT_SAMPLE),
    );
    const reduction = await fitReduction(await this.machine.compute(), await this.throughHead(sample), options);
    const fitted = { reduction, among, dimensions };
    await this.database?.write(['reductions', 'reduced'], (writing) => [
      writing.objectStore('reduced').delete(chunksOf(key)),
      writing.objectStore('reductions').put(fitted, key),
    ]);
    return (this.fitted = fitted).reduction;
  }

  /** The rows of the chunks from `first` up to `end`, and whose they are. */
  async *rows(reduction: Reduction, first: number, end: number): AsyncGenerator<[Uint32Array, Matrix]> {
    const { images, chunks } = this.source;
    for (; first < end; first += CHUNKS_AT_ONCE) {
      const numbers = range(first, Math.min(end, first + CHUNKS_AT_ONCE));
      for (const [i, part] of (await this.chunks(numbers, reduction)).entries())
        yield [images.positionsOf(chunks[numbers[i]]), part];
    }
  }

  private async chunks(numbers: number[], reduction: Reduction): Promise<Matrix[]> {
    const wanted = IDBKeyRange.bound([this.key, numbers[0]], [this.key, numbers.at(-1)]);
    const stored = await this.database?.read.getAll('reduced', wanted);
    if (stored?.length === numbers.length) return stored;

    const features = await Promise.all(numbers.map((number) => this.source.chunk(number)));
    let reduced = await this.throughHead(stackRows(features));
    if (reduction !== this.head?.input) reduced = await reduce(await this.machine.compute(), reduction, reduced);
    let next = 0;
    const parts = features.map(({ rows }) => takeRows(reduced, range(next, (next += rows))));
    await this.database?.write(['reduced'], (writing) =>
      parts.map((part, i) => writing.objectStore('reduced').put(part, [this.key, numbers[i]])),
    );
    return parts;
  }
}
