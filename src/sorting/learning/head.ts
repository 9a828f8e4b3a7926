import type { Compute } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { reduce, type Reduction } from '../reduction.ts';
import { forward, type Layer } from './layers.ts';
import { unitRows } from './losses.ts';

/**
 * How a head's output is reduced to few dimensions: by PCA in each project (`pca`), by a last layer that is trained
 * with the others (`single`), or by one that is added in a second stage of training (`multi`).
 */
export type Projection = 'pca' | 'single' | 'multi';

/** Trained layers on top of a frozen network. */
export interface Head {
  id: string;
  /** The features that it was trained on, and so the only ones that it fits. */
  featureKey: string;
  learned: 'unsupervised' | 'supervised';
  projection: Projection;
  /** How many images it learned from. */
  images: number;
  input: Reduction;
  layers: Layer[];
}

/** How many reduced features a head takes as input. */
export const HEAD_INPUTS = 128;
/** A supervised head takes more, since components of low variance help only when there are labels. */
export const SUPERVISED_INPUTS = 256;

/** How many values an image's features must have. */
export const inputLength = ({ input }: Pick<Head, 'input'>): number => input.pca.mean.length + input.sizes.length;

/** Scales reduced features, in place, so that each value is of the order of 1. */
export function asInputs(reduced: Matrix): Matrix {
  const scale = 0.7 * Math.sqrt(reduced.columns);
  for (let at = 0; at < reduced.values.length; at++) reduced.values[at] *= scale;
  return reduced;
}

export async function applyHead(compute: Compute, simd: Simd, head: Head, features: Matrix): Promise<Matrix> {
  const inputs = asInputs(await reduce(compute, head.input, features));
  return unitRows(forward(simd, head.layers, inputs));
}
