import { range } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { stackRows, takeRows, type Matrix } from '../../../math/matrix.ts';
import { applyHead, type Head } from '../../../sorting/learning/head.ts';
import { fitReduction, reduce, type Reduction, type ReductionOptions } from '../../../sorting/reduction.ts';
import type { FeatureTables } from '../../../storage/feature-tables.ts';
import type { FittedReduction } from '../../../storage/schema.ts';
import type { Machine } from '../../core/machine.ts';
import type { FeatureStore } from './feature-store.ts';

/** PCA gains nothing from more rows than this. */
const FIT_SAMPLE = 20_000;
/** The reduction is fitted again once the embedded images have grown by this factor. */
const REFIT_GROWTH = 1.25;
const CHUNKS_AT_ONCE = 32;

interface Context {
  source: FeatureStore;
  machine: Machine;
  /** With none, nothing is stored. */
  tables?: FeatureTables;
}

/** One way of shortening a store's features: through a head if there is one, then by PCA unless it projects them. */
export class ReducedFeatures {
  private fitted?: FittedReduction;

  constructor(
    private readonly context: Context,
    private readonly name: string,
    private readonly options: ReductionOptions,
    private readonly head?: Head,
  ) {}

  private async throughHead(features: Matrix): Promise<Matrix> {
    return this.head ? applyHead(await this.context.machine.compute(), simd, this.head, features) : features;
  }

  /** It returns the same object until it is fitted again, so callers can tell whether their rows are still right. */
  async reduction(): Promise<Reduction> {
    const { options, name, head } = this;
    const { source, machine, tables } = this.context;
    if (head && head.projection !== 'pca') return head.input;
    const among = source.count;
    const { dimensions } = options;
    this.fitted ??= await tables?.reduction(name);
    if (this.fitted?.dimensions === dimensions && among < REFIT_GROWTH * this.fitted.among)
      return this.fitted.reduction;

    const embedded = source.images.inKeyOrder((image) => source.has(image));
    const sample = await source.features(embedded.subarray(0, FIT_SAMPLE));
    const reduction = await fitReduction(await machine.compute(), await this.throughHead(sample), options);
    const fitted = { reduction, among, dimensions };
    await tables?.replaceReduction(name, fitted);
    this.fitted = fitted;
    return reduction;
  }

  /** The rows of the chunks from `first` up to `end`, and whose they are. */
  async *rows(reduction: Reduction, first: number, end: number): AsyncGenerator<[Uint32Array, Matrix]> {
    const { images, chunks } = this.context.source;
    for (let start = first; start < end; start += CHUNKS_AT_ONCE) {
      const reduced = await this.reducedChunks(range(start, Math.min(end, start + CHUNKS_AT_ONCE)), reduction);
      for (const [i, rows] of reduced.entries()) yield [images.positionsOf(chunks[start + i]), rows];
    }
  }

  private async reducedChunks(numbers: number[], reduction: Reduction): Promise<Matrix[]> {
    const { source, machine, tables } = this.context;
    const stored = await tables?.reducedChunks(this.name, numbers[0], numbers.at(-1));
    if (stored?.length === numbers.length) return stored;

    const features = await Promise.all(numbers.map((number) => source.chunk(number)));
    let stacked = await this.throughHead(stackRows(features));
    if (reduction !== this.head?.input) stacked = await reduce(await machine.compute(), reduction, stacked);
    const chunks: Matrix[] = [];
    let firstRow = 0;
    for (const { rows } of features) {
      chunks.push(takeRows(stacked, range(firstRow, firstRow + rows)));
      firstRow += rows;
    }
    await tables?.putReducedChunks(this.name, numbers[0], chunks);
    return chunks;
  }
}
