import { group } from 'd3-array';
import { randomNormal } from 'd3-random';
import type { Matrix } from '../../math/matrix.ts';
import type { Random } from '../../math/random.ts';
import type { Inputs } from './inputs.ts';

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

const VARIATION = 0.5;
/** This many members show well enough how labels vary. */
const MOST_VARIED = 32_768;

/**
 * Adds to each row, in place, a part of the difference between two members of some label. A label with few examples
 * so learns to overlook what varies within the others. `images` come in random order.
 */
export function variation(
  inputs: Pick<Inputs, 'take'>,
  images: Uint32Array,
  labels: Int32Array,
  random: Random,
): (batch: Matrix) => Matrix {
  const members = images.filter((image) => labels[image] >= 0).subarray(0, MOST_VARIED);
  const byLabel = group(members, (image) => labels[image]);
  const oneOf = (list: ArrayLike<number>) => list[Math.floor(random() * list.length)];
  return (batch) => {
    if (members.length === 0) return batch;
    const drawn = Array.from({ length: batch.rows }, () => oneOf(members));
    const [from, to] = [drawn, drawn.map((image) => oneOf(byLabel.get(labels[image])!))].map(
      (side) => inputs.take(side).values,
    );
    for (let at = 0; at < from.length; at++) batch.values[at] += VARIATION * (to[at] - from[at]);
    return batch;
  };
}
