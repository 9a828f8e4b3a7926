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
/** The differences are drawn from at most this many labelled images. */
const MOST_VARIED = 32_768;

/**
 * Augments each row, in place, with a part of the difference between two random members of one label. A label with few
 * examples thereby learns to ignore the ways in which other labels vary. `images` must come in random order.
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
    const partners = drawn.map((image) => oneOf(byLabel.get(labels[image])!));
    const from = inputs.take(drawn).values;
    const to = inputs.take(partners).values;
    for (let at = 0; at < from.length; at++) batch.values[at] += VARIATION * (to[at] - from[at]);
    return batch;
  };
}
