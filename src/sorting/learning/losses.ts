import { dot, normalise, row, transpose, type Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { copyMatrix } from '../../math/slabs.ts';

/** The mean loss over the rows, and its slope for each of their values. */
export interface Loss {
  loss: number;
  slopes: Matrix;
}

/** In place, from scores to chances. */
export function softmax(scores: Float32Array): Float32Array {
  let [top, total] = [-Infinity, 0];
  for (let j = 0; j < scores.length; j++) if (scores[j] > top) top = scores[j];
  // The floor keeps subnormal numbers, which are slow, out of the products that follow.
  for (let j = 0; j < scores.length; j++) total += scores[j] = scores[j] < top - 20 ? 2e-9 : Math.exp(scores[j] - top);
  for (let j = 0; j < scores.length; j++) scores[j] /= total;
  return scores;
}

export function unitRows(vectors: Matrix): Matrix {
  const unit = copyMatrix(vectors);
  for (let i = 0; i < unit.rows; i++) normalise(row(unit, i));
  return unit;
}

/**
 * Cross-entropy of each output's direction against the keys, where `targets` names the right key. With other views for
 * keys this is InfoNCE; with one learned key a class, it is a cosine classifier.
 */
export function contrastLoss(
  simd: Simd,
  outputs: Matrix,
  keys: Matrix,
  targets: ArrayLike<number>,
  temperature: number,
): Loss & { keySlopes(): Matrix } {
  const unit = unitRows(outputs);
  const scores = simd.multiply(unit, keys);
  let loss = 0;
  for (let i = 0; i < scores.rows; i++) {
    const chances = row(scores, i);
    for (let j = 0; j < chances.length; j++) chances[j] /= temperature;
    loss -= Math.log(softmax(chances)[targets[i]]) / scores.rows;
    chances[targets[i]] -= 1;
    for (let j = 0; j < chances.length; j++) chances[j] /= temperature * scores.rows;
  }
  const slopes = simd.multiply(scores, transpose(keys));
  for (let i = 0; i < slopes.rows; i++) {
    const [slope, direction] = [row(slopes, i), row(unit, i)];
    const [along, length] = [dot(slope, direction), dot(row(outputs, i), direction) || 1];
    for (let j = 0; j < slope.length; j++) slope[j] = (slope[j] - along * direction[j]) / length;
  }
  return { loss, slopes, keySlopes: () => simd.multiply(transpose(scores), transpose(unit)) };
}

/** What the clicks say of one image. */
export interface Evidence {
  /** Its column of the scores, and how much that counts. */
  column: number;
  weight: number;
  /** For other columns, the chance that it is theirs: 0 after a rejection. */
  against?: readonly (readonly [column: number, chance: number])[];
}

/** Cross-entropy over all columns for what an image is, and a binary one for each thing that it is not. */
export function feedbackLoss(scores: Matrix, evidence: Evidence[]): Loss {
  const slopes = copyMatrix(scores);
  let loss = 0;
  evidence.forEach(({ column, weight, against = [] }, i) => {
    const slope = softmax(row(slopes, i));
    loss -= weight * Math.log(slope[column]);
    const pulls = against.map(([other, target]) => {
      const chance = Math.min(slope[other], 1 - 1e-4);
      loss -= target * Math.log(chance) + (1 - target) * Math.log(1 - chance);
      return (chance - target) / (1 - chance);
    });
    const share = pulls.reduce((rest, pull) => rest - pull, weight) / scores.rows;
    for (let j = 0; j < slope.length; j++) slope[j] *= share;
    slope[column] -= weight / scores.rows;
    against.forEach(([other], n) => (slope[other] += pulls[n] / scores.rows));
  });
  return { loss: loss / scores.rows, slopes };
}
