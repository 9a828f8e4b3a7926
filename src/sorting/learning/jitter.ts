import { randomNormal } from 'd3-random';
import type { Matrix } from '../../math/matrix.ts';
import type { Random } from '../../math/random.ts';

const DRAWS = 1 << 16;

/** Adds Gaussian noise in place, which stands in for augmentation once the images are features. */
export function jitter(deviation: number, random: Random): (inputs: Matrix) => Matrix {
  // Drawing afresh would take as long as the training, so each row reads the same draws from a new place.
  const draws = Float32Array.from({ length: DRAWS }, randomNormal.source(random)(0, deviation));
  return (inputs) => {
    const { values, columns } = inputs;
    for (let start = 0; start < values.length; start += columns) {
      const from = Math.floor(random() * (DRAWS - columns));
      for (let j = 0; j < columns; j++) values[start + j] += draws[from + j];
    }
    return inputs;
  };
}
