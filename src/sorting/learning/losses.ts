import { dot, normalise, row, transpose, type Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { copyMatrix } from '../../math/slabs.ts';

/** The mean loss over the rows, and its gradient with respect to each of their values. */
export interface Loss {
  loss: number;
  gradient: Matrix;
}

// A logit this far below the largest gets a fixed value, about e^-20. That keeps subnormal numbers, which are slow,
// out of the products that follow.
const LOGIT_RANGE = 20;
const LEAST_EXPONENTIAL = 2e-9;

/** Turns logits into probabilities, in place. */
export function softmax(logits: Float32Array): Float32Array {
  let largest = -Infinity;
  for (let j = 0; j < logits.length; j++) if (logits[j] > largest) largest = logits[j];
  let total = 0;
  for (let j = 0; j < logits.length; j++) {
    const exponential = logits[j] < largest - LOGIT_RANGE ? LEAST_EXPONENTIAL : Math.exp(logits[j] - largest);
    logits[j] = exponential;
    total += exponential;
  }
  for (let j = 0; j < logits.length; j++) logits[j] /= total;
  return logits;
}

export function unitRows(vectors: Matrix): Matrix {
  const unit = copyMatrix(vectors);
  for (let i = 0; i < unit.rows; i++) normalise(row(unit, i));
  return unit;
}

/** Turns a gradient with respect to `unitRows(vectors)` into one with respect to `vectors`, in place. */
function unitRowsBackward(gradient: Matrix, vectors: Matrix, unit: Matrix): void {
  for (let i = 0; i < gradient.rows; i++) {
    const own = row(gradient, i);
    const direction = row(unit, i);
    const radial = dot(own, direction);
    const length = dot(row(vectors, i), direction) || 1;
    for (let j = 0; j < own.length; j++) own[j] = (own[j] - radial * direction[j]) / length;
  }
}

/**
 * Cross-entropy whose logits are the dot products of each normalised output with every key, over the temperature.
 * `targets` gives the right key for each output. With other views of the images as keys this is InfoNCE; with one
 * learned key for each class, it is a cosine classifier.
 */
export function contrastLoss(
  simd: Simd,
  outputs: Matrix,
  keys: Matrix,
  targets: ArrayLike<number>,
  temperature: number,
): Loss & { keyGradient(): Matrix } {
  const unit = unitRows(outputs);
  const { rows } = outputs;
  // Each row holds similarities, then logits, then probabilities, and at last the gradient for the similarities.
  const table = simd.multiply(unit, keys);
  let loss = 0;
  for (let i = 0; i < rows; i++) {
    const values = row(table, i);
    for (let j = 0; j < values.length; j++) values[j] /= temperature;
    softmax(values);
    loss -= Math.log(values[targets[i]]) / rows;
    values[targets[i]] -= 1;
    for (let j = 0; j < values.length; j++) values[j] /= temperature * rows;
  }
  const gradient = simd.multiply(table, transpose(keys));
  unitRowsBackward(gradient, outputs, unit);
  return { loss, gradient, keyGradient: () => simd.multiply(transpose(table), transpose(unit)) };
}

/** A click that speaks against one label for an image. */
export interface Objection {
  /** The label's column of the logits. */
  column: number;
  /** The probability that the image has that label nonetheless: 0 after a rejection. */
  target: number;
}

/** What the clicks say of one image. */
export interface Evidence {
  /** The column of the logits that is right for it. */
  column: number;
  /** The weight of that column's cross-entropy. */
  weight: number;
  objections?: readonly Objection[];
}

/** Keeps 1 - p away from zero. */
const LARGEST_PROBABILITY = 1 - 1e-4;

/** For each row of logits, cross-entropy for the image's own column, plus a binary cross-entropy for each objection. */
export function feedbackLoss(logits: Matrix, evidence: Evidence[]): Loss {
  const { rows } = logits;
  const gradient = copyMatrix(logits);
  let loss = 0;
  evidence.forEach(({ column, weight, objections = [] }, i) => {
    const values = softmax(row(gradient, i));
    loss -= weight * Math.log(values[column]);
    // An objection's gradient is its coefficient times (the one-hot vector of its column - the probabilities).
    const coefficients: number[] = [];
    for (const { column, target } of objections) {
      const probability = Math.min(values[column], LARGEST_PROBABILITY);
      loss -= target * Math.log(probability) + (1 - target) * Math.log(1 - probability);
      coefficients.push((probability - target) / (1 - probability));
    }

    // The probabilities become the gradient in place: first the terms that scale them all, then the one-hot terms.
    const scale = coefficients.reduce((rest, coefficient) => rest - coefficient, weight) / rows;
    for (let j = 0; j < values.length; j++) values[j] *= scale;
    values[column] -= weight / rows;
    for (let n = 0; n < objections.length; n++) values[objections[n].column] += coefficients[n] / rows;
  });
  return { loss: loss / rows, gradient };
}
