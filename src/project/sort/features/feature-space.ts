import pLimit from 'p-limit';
import { inProcessCompute } from '../../../compute/cpu/in-process.ts';
import { featureKey, recipeOf, type RecipeChoice } from '../../../embedding/recipes.ts';
import type { Resident } from '../../../math/compute.ts';
import { matrix, row, type Matrix } from '../../../math/matrix.ts';
import { HEAD_INPUTS, SUPERVISED_INPUTS, type Head } from '../../../sorting/learning/head.ts';
import type { Reduction, ReductionOptions } from '../../../sorting/reduction.ts';
import { reductionNameOf, type FeatureTables } from '../../../storage/feature-tables.ts';
import type { Machine } from '../../core/machine.ts';
import type { Core } from '../../core/parts.ts';
import { FeatureStore } from './feature-store.ts';
import { ReducedFeatures } from './reduced-features.ts';

export interface SpaceOptions {
  recipe: RecipeChoice;
  dimensions: number;
  head?: Head;
  only?: (image: number) => boolean;
}

/** The vectors that a reduction made of that many chunks, and their copy where distances are computed. */
interface Reduced {
  vectors: Matrix;
  reduction: Reduction;
  chunks: number;
  resident?: Promise<Resident>;
}

/** One recipe's features, and the short vectors made from them, a row for each image. */
export class FeatureSpace extends FeatureStore {
  readonly recipe: RecipeChoice;
  readonly dimensions: number;
  readonly head?: Head;
  /** Longer vectors that no head has shaped. The classifier and self-supervised heads learn from them. */
  readonly headInputs: ReducedFeatures;
  /** Longer still, for supervised heads. */
  readonly supervisedInputs: ReducedFeatures;
  private readonly short: ReducedFeatures;
  private readonly machine: Machine;
  private reduced?: Reduced;
  private readonly inTurn = pLimit(1);

  constructor({ images, machine }: Core<'images' | 'machine'>, tables: FeatureTables, options: SpaceOptions) {
    const { recipe, dimensions, head, only } = options;
    super(featureKey(recipe), tables, images, only);
    this.machine = machine;
    this.recipe = recipe;
    this.dimensions = dimensions;
    this.head = head;

    // A space that is limited to some images has reductions of its own, which are not stored.
    const context = { source: this, machine, tables: only ? undefined : tables };
    const reducedBy = (name: string, how: ReductionOptions, through?: Head) =>
      new ReducedFeatures(context, name, how, through);
    const { sizes, whiten } = recipeOf(recipe);
    this.headInputs = reducedBy(`${this.key}/wide`, { dimensions: HEAD_INPUTS, sizes, whiten: true });
    this.supervisedInputs = reducedBy(`${this.key}/wider`, { dimensions: SUPERVISED_INPUTS, sizes, whiten: true });
    this.short = head
      ? reducedBy(reductionNameOf(head.id), { dimensions, sizes: 0, whiten: false }, head)
      : reducedBy(this.key, { dimensions, sizes, whiten });
  }

  /** Up to date with embedding. Rows of images not yet embedded are zero. */
  vectors(): Promise<Matrix> {
    return this.inTurn(async () => (await this.update()).vectors);
  }

  /** Squared distances from every image to a centroid, which is made from the very vectors that are measured. */
  distancesTo(centroid: (vectors: Matrix) => Matrix): Promise<Float32Array> {
    return this.withResident(async (resident, vectors) => (await resident.assign(centroid(vectors))).distances);
  }

  /** Copies the vectors to where distances are computed, ahead of need. A failure shows when they are needed. */
  prepareDistances(): void {
    this.withResident(() => Promise.resolve()).catch(() => undefined);
  }

  private withResident<Result>(use: (resident: Resident, vectors: Matrix) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const reduced = await this.update();
      try {
        reduced.resident ??= this.makeResident(reduced.vectors);
        return await use(await reduced.resident, reduced.vectors);
      } catch (error) {
        this.release();
        throw error;
      }
    });
  }

  /** One thread ranks a million in time. Vectors that are sent to other workers leave a copy in memory that cannot be freed. */
  private async makeResident(vectors: Matrix): Promise<Resident> {
    const compute = await this.machine.compute();
    return (compute.path === 'cpu' ? inProcessCompute() : compute).load(vectors);
  }

  release(): void {
    void this.reduced?.resident?.then(
      (resident) => resident.release(),
      () => undefined,
    );
    delete this.reduced?.resident;
  }

  private async update(): Promise<Reduced> {
    const chunks = this.chunks.length;
    const { count } = this.images;
    if (this.reduced?.chunks === chunks && this.reduced.vectors.rows === count) return this.reduced;
    this.release();
    const reduction = await this.short.reduction();
    // While the reduction stays the same, only the new chunks need reducing.
    const known = this.reduced?.reduction === reduction ? this.reduced : undefined;
    let vectors = known && matrix(count, known.vectors.columns);
    if (known) vectors?.values.set(known.vectors.values);
    for await (const [owners, rows] of this.short.rows(reduction, known?.chunks ?? 0, chunks)) {
      vectors ??= matrix(count, rows.columns);
      for (let i = 0; i < owners.length; i++) row(vectors, owners[i]).set(row(rows, i));
    }
    this.reduced = { vectors: vectors ?? matrix(count, 1), reduction, chunks };
    return this.reduced;
  }
}
