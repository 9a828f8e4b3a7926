import { range } from 'd3-array';
import { takeRows, type Matrix } from '../../math/matrix.ts';
import { seededRandom } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { adam } from './adam.ts';
import { jitter } from './jitter.ts';
import { activations, backward, newLayers, parametersOf, zeroLayer, type Layer } from './layers.ts';
import { feedbackLoss } from './losses.ts';
import { BATCH_SIZE } from './training.ts';

export const FOLDS = 4;

const HIDDEN_WIDTH = 256;
const LEARNING_RATE = 3e-3;
// Strong decay and noise keep the classifier from learning the wrong labels by heart.
const WEIGHT_DECAY = 0.15;
const INPUT_NOISE = 0.5;
const EPOCHS = 8;
const FEWEST_STEPS = 100;
const MOST_STEPS = 1000;
const STEPS_PER_REPORT = 50;

/** Labelled examples. Row i is in fold i % FOLDS, so a label's rows must lie together to be spread evenly. */
export interface FoldTraining {
  inputs: Matrix;
  /** For each row, from 0 up to `labelCount`. */
  labels: Int32Array;
  labelCount: number;
  seed: number;
}

/** For each fold, a classifier with one hidden layer that was trained on all the other folds. */
export function trainFolds(simd: Simd, training: FoldTraining, onProgress: (share: number) => void): Layer[][] {
  const { inputs, labels, labelCount } = training;
  const random = seededRandom(training.seed);
  const addNoise = jitter(INPUT_NOISE, random);
  const steps = Math.min(MOST_STEPS, FEWEST_STEPS + Math.round((EPOCHS * inputs.rows) / BATCH_SIZE));

  return range(FOLDS).map((fold) => {
    const examples = range(inputs.rows).filter((example) => example % FOLDS !== fold);
    const layers = [...newLayers([inputs.columns, HIDDEN_WIDTH], random), zeroLayer(HIDDEN_WIDTH, labelCount)];
    const update = adam(parametersOf(layers), WEIGHT_DECAY);
    for (let step = 0; step < steps; step++) {
      if (step % STEPS_PER_REPORT === 0) onProgress((fold + step / steps) / FOLDS);
      const batch = Array.from({ length: BATCH_SIZE }, () => examples[Math.floor(random() * examples.length)]);
      const activated = activations(simd, layers, addNoise(takeRows(inputs, batch)));
      const evidence = batch.map((example) => ({ column: labels[example], weight: 1 }));
      const { gradient } = feedbackLoss(activated.at(-1), evidence);
      update(parametersOf(backward(simd, layers, activated, gradient)), LEARNING_RATE * (1 - step / steps));
    }
    return layers;
  });
}
