import { deviation, mean } from 'd3-array';
import type { Compute } from '../math/compute.ts';
import { matrix, normalise, row, type Matrix } from '../math/matrix.ts';
import { fitPca, project, type Pca } from '../math/pca.ts';

export interface ReductionOptions {
  dimensions: number;
  /** How many of the features, at their end, are size values. */
  sizes: number;
  /** Divide each component by the fourth root of its variance, then scale to unit length. */
  whiten: boolean;
}

/** Turns features into the short vectors that are clustered: principal components, then standardised sizes. */
export interface Reduction {
  pca: Pca;
  whiten: boolean;
  sizes: { mean: number; deviation: number }[];
}

/** The weight of a size beside components of unit length: it tells large from small, but never outweighs shape. */
const SIZE_WEIGHT = 0.2;

function withoutSizes(features: Matrix, sizes: number): Matrix {
  const shape = matrix(features.rows, features.columns - sizes);
  for (let i = 0; i < features.rows; i++) row(shape, i).set(row(features, i).subarray(0, shape.columns));
  return shape;
}

export async function fitReduction(compute: Compute, features: Matrix, options: ReductionOptions): Promise<Reduction> {
  const shape = withoutSizes(features, options.sizes);
  const sizes = Array.from({ length: options.sizes }, (_, size) => {
    const values = Array.from({ length: features.rows }, (_, i) => row(features, i)[shape.columns + size]);
    return { mean: mean(values) ?? 0, deviation: deviation(values) || 1 };
  });
  const pca = await fitPca(compute, shape, options.dimensions - options.sizes);
  return { pca, whiten: options.whiten, sizes };
}

export async function reduce(compute: Compute, { pca, whiten, sizes }: Reduction, features: Matrix): Promise<Matrix> {
  const shape = withoutSizes(features, sizes.length);
  const components = await project(compute, pca, shape);
  const scales = pca.variances.map((variance) => (variance > 0 ? variance ** -0.25 : 0));
  const reduced = matrix(features.rows, components.columns + sizes.length);
  for (let i = 0; i < features.rows; i++) {
    const vector = row(reduced, i);
    vector.set(row(components, i));
    if (whiten) {
      for (let j = 0; j < scales.length; j++) vector[j] *= scales[j];
      normalise(vector);
    }
    sizes.forEach(({ mean, deviation }, size) => {
      vector[components.columns + size] = (SIZE_WEIGHT * (row(features, i)[shape.columns + size] - mean)) / deviation;
    });
  }
  return reduced;
}
