import { augment } from '../images/augment.ts';
import { findBackground } from '../images/background.ts';
import type { Pixels } from '../images/pixels.ts';
import type { Random } from '../math/random.ts';
import type { Simd } from '../math/simd.ts';
import { IMAGENET, type Normalisation, type Recipe } from './recipes.ts';

/** An image ready for a recipe's networks: the views of each look, and the size values. */
export interface Prepared {
  views: Float32Array<ArrayBuffer>[][];
  sizes: number[];
}

/** Scales three colour planes, in place, as the network was trained. */
export function standardise(view: Float32Array, { mean, deviation }: Normalisation = IMAGENET): void {
  const plane = view.length / 3;
  for (let channel = 0; channel < 3; channel++) {
    const offset = 255 * mean[channel];
    const scale = 1 / (255 * deviation[channel]);
    for (let i = channel * plane; i < (channel + 1) * plane; i++) view[i] = (view[i] - offset) * scale;
  }
}

/** Augmented views get this much noise on their log sizes, which alone would otherwise identify the image. */
const SIZE_SPREAD = 0.6;

/** With `distort`, each look gives one augmented view instead. */
export function prepare(simd: Simd, image: Pixels, recipe: Recipe, distort?: Random): Prepared {
  const framed = recipe.looks.map((look) => {
    const { views, sizes } = look.framing(simd, image, look.side);
    const shown = distort
      ? [augment(simd, views[0], look.side, findBackground(image).colour, look.distortion, distort)]
      : views;
    for (const view of shown) standardise(view, look);
    return { views: shown, sizes };
  });
  const sizes = framed[0].sizes.slice(0, recipe.sizes);
  return {
    views: framed.map(({ views }) => views),
    sizes: distort ? sizes.map((size) => size + SIZE_SPREAD * (2 * distort() - 1)) : sizes,
  };
}

export const buffersOf = ({ views }: Prepared): ArrayBuffer[] => views.flat().map(({ buffer }) => buffer);
