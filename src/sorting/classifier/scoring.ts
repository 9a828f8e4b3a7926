import { least, mean, range, sum } from 'd3-array';
import { matrix, row, takeRows, type Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { FOLDS } from '../learning/cross-validation.ts';
import { forward, type Layer } from '../learning/layers.ts';
import { softmax } from '../learning/losses.ts';
import { largestAt, type LabelScores } from './classifier.ts';

/** The examples that a classifier is scored on. */
export interface Checking {
  rows: number[];
  /** For every example, checked or not. */
  labels: Int32Array;
  /** For each label, how many images one of its examples stands for. It is over 1 where a large label was cut short. */
  weights: number[];
}

/** They stop short of 0, since a few easy examples would otherwise make every score 1. */
const TEMPERATURES = range(0.7, 3, 0.1);
/** The temperature is one number, and this many examples are plenty for it. */
const MOST_CALIBRATING = 4000;

/** Undoes the cutting short of large labels, and divides the logits by the temperature. */
export function calibrated(layers: Layer[], weights: number[], temperature: number): Layer[] {
  const last = layers.at(-1);
  const values = last.weights.values.map((weight) => weight / temperature);
  const bias = last.bias.map((own, label) => own / temperature + Math.log(weights[label]));
  return layers.with(-1, { weights: { ...last.weights, values }, bias });
}

/** Each example's logits, from the one of `trainFolds`' classifiers that never saw it. */
export function outOfFoldLogits(simd: Simd, folds: Layer[][], inputs: Matrix): Matrix {
  const logits = matrix(inputs.rows, folds[0].at(-1).bias.length);
  for (const [fold, layers] of folds.entries()) {
    const examples = range(fold, inputs.rows, FOLDS);
    const own = forward(simd, layers, takeRows(inputs, examples));
    examples.forEach((example, i) => row(logits, example).set(row(own, i)));
  }
  return logits;
}

/** The probabilities that `calibrated` layers would give in place of these logits. */
export function probabilitiesAt(logits: Matrix, weights: number[], temperature: number): Matrix {
  const offsets = weights.map(Math.log);
  const { rows, columns, values } = logits;
  const probabilities = matrix(rows, columns);
  for (let i = 0; i < rows; i++) {
    const own = row(probabilities, i);
    for (let label = 0; label < columns; label++)
      own[label] = values[i * columns + label] / temperature + offsets[label];
    softmax(own);
  }
  return probabilities;
}

/** Temperature scaling (Guo et al. 2017): the one under which the true labels are likeliest. */
export function fitTemperature(logits: Matrix, { rows, labels, weights }: Checking): number {
  if (rows.length === 0) return 1;
  const stride = Math.ceil(rows.length / MOST_CALIBRATING);
  const sample = rows.filter((_, i) => i % stride === 0);
  const sampled = takeRows(logits, sample);
  function loss(temperature: number): number {
    const probabilities = probabilitiesAt(sampled, weights, temperature);
    return sum(sample, (example, i) => -weights[labels[example]] * Math.log(row(probabilities, i)[labels[example]]));
  }
  return least(TEMPERATURES, loss)!;
}

/** The mean lead of the largest logit over the next. */
function meanLead(logits: Matrix): number {
  return mean(range(logits.rows), (i) => {
    const rising = row(logits, i).toSorted();
    return rising[rising.length - 1] - rising[Math.max(0, rising.length - 2)];
  })!;
}

/**
 * How many times surer the classifier is than that of the first fold, on examples that both were trained on. Longer
 * training makes it surer, so the temperature that suits the folds must be multiplied by this.
 */
export function sharpening(simd: Simd, layers: Layer[], firstFold: Layer[], inputs: Matrix): number {
  const stride = FOLDS * Math.ceil(inputs.rows / MOST_CALIBRATING);
  const sample = takeRows(inputs, range(1, inputs.rows, stride));
  const ratio = meanLead(forward(simd, layers, sample)) / meanLead(forward(simd, firstFold, sample));
  return Number.isFinite(ratio) ? Math.max(1, ratio) : 1;
}

export function scoresOf(probabilities: Matrix, { rows, labels, weights }: Checking) {
  const tallies = weights.map(() => ({ right: 0, predicted: 0, actual: 0 }));
  for (const example of rows) {
    const truth = labels[example];
    const predicted = largestAt(row(probabilities, example));
    tallies[truth].actual += weights[truth];
    tallies[predicted].predicted += weights[truth];
    if (predicted === truth) tallies[truth].right += weights[truth];
  }
  const share = (part: number, whole: number) => (whole > 0 ? part / whole : undefined);
  const total = (part: 'right' | 'actual') => sum(tallies, (tally) => tally[part]);
  return {
    accuracy: share(total('right'), total('actual')),
    scores: tallies.map(({ right, predicted, actual }): LabelScores => ({
      precision: share(right, predicted),
      recall: share(right, actual),
    })),
  };
}
