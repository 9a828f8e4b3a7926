import pLimit from 'p-limit';
import { featureKey, recipeOf, type RecipeChoice } from '../../../embedding/recipes.ts';
import type { Resident } from '../../../math/compute.ts';
import { matrix, row, type Matrix } from '../../../math/matrix.ts';
import { HEAD_INPUTS, SUPERVISED_INPUTS, type Head } from '../../../sorting/learning/head.ts';
import type { Reduction } from '../../../sorting/reduction.ts';
import type { Parts } from '../../project.ts';
import { FeatureStore } from './feature-store.ts';
import { ReducedFeatures } from './reduced-features.ts';

export interface SpaceOptions {
  recipe: RecipeChoice;
  dimensions: number;
  head?: Head;
  only?: (image: number) => boolean;
}

/** One recipe's features, and the short vectors made from them, a row for each image. */
export class FeatureSpace extends FeatureStore {
  readonly recipe: RecipeChoice;
  readonly dimensions: number;
  readonly head?: Head;
  /** Longer vectors that no head has shaped, for heads to learn from. */
  readonly wide: ReducedFeatures;
  readonly wider: ReducedFeatures;
  private readonly short: ReducedFeatures;
  private reduced?: { vectors: Matrix; reduction: Reduction; chunks: number; resident?: Promise<Resident> };
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly parts: Pick<Parts, 'database' | 'images' | 'machine'>,
    { recipe, dimensions, head, only }: SpaceOptions,
  ) {
    super(featureKey(recipe), parts.database, parts.images, only);

    [this.recipe, this.dimensions, this.head] = [recipe, dimensions, head];
    const { sizes, whiten } = recipeOf(recipe);
    const { machine } = parts;
    const inputs = (name: string, dimensions: number) =>
      new ReducedFeatures(this, machine, `${this.key}/${name}`, { dimensions, sizes, whiten: true });
    [this.wide, this.wider] = [inputs('wide', HEAD_INPUTS), inputs('wider', SUPERVISED_INPUTS)];
    this.short = head
      ? new ReducedFeatures(this, machine, `head/${head.id}`, { dimensions, sizes: 0, whiten: false }, head)
      : new ReducedFeatures(this, machine, this.key, { dimensions, sizes, whiten });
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
        reduced.resident ??= this.parts.machine.compute().then((compute) => compute.load(reduced.vectors));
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
    const [chunks, images] = [this.chunks.length, this.images.count];
    if (this.reduced?.chunks === chunks && this.reduced.vectors.rows === images) return this.reduced;
    this.release();
    const reduction = await this.short.reduction();
    const known = this.reduced?.reduction === reduction ? this.reduced : undefined;
    let vectors = known && matrix(images, known.vectors.columns);
    if (known) vectors?.values.set(known.vectors.values);
    for await (const [owners, part] of this.short.rows(reduction, known?.chunks ?? 0, chunks)) {
      const target = (vectors ??= matrix(images, part.columns));
      owners.forEach((image, i) => row(target, image).set(row(part, i)));
    }
    return (this.reduced = { vectors: vectors ?? matrix(images, 1), reduction, chunks });
  }
}
