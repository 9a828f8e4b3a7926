import { range } from 'd3-array';
import { takeRows, type Matrix } from '../../math/matrix.ts';
import { seededRandom, type Random } from '../../math/random.ts';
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

export interface Regime {
  steps: number;
  learningRate: number;
  weightDecay: number;
}

/** Labelled examples. Row i is in fold i % FOLDS, so a label's rows must lie together to be spread evenly. */
export interface FoldTraining {
  inputs: Matrix;
  /** For each row, from 0 up to `labelCount`. */
  labels: Int32Array;
  labelCount: number;
  seed: number;
  /** By default, a short one that suits the search for mistakes. */
  regime?: Regime;
}

function shortRegime(examples: number): Regime {
  const steps = Math.min(MOST_STEPS, FEWEST_STEPS + Math.round((EPOCHS * examples) / BATCH_SIZE));
  return { steps, learningRate: LEARNING_RATE, weightDecay: WEIGHT_DECAY };
}

type Progress = (share: number) => void;

/** Returns a function that trains a classifier with one hidden layer on some of the rows. */
function trainerFor(simd: Simd, training: FoldTraining, random: Random) {
  const { inputs, labels, labelCount } = training;
  const { steps, learningRate, weightDecay } = training.regime ?? shortRegime(inputs.rows);
  const addNoise = jitter(INPUT_NOISE, random);
  return (examples: number[], onProgress: Progress): Layer[] => {
    const layers = [...newLayers([inputs.columns, HIDDEN_WIDTH], random), zeroLayer(HIDDEN_WIDTH, labelCount)];
    const update = adam(parametersOf(layers), weightDecay);
    for (let step = 0; step < steps; step++) {
      if (step % STEPS_PER_REPORT === 0) onProgress(step / steps);
      const batch = Array.from({ length: BATCH_SIZE }, () => examples[Math.floor(random() * examples.length)]);
      const activated = activations(simd, layers, addNoise(takeRows(inputs, batch)));
      const evidence = batch.map((example) => ({ column: labels[example], weight: 1 }));
      const { gradient } = feedbackLoss(activated.at(-1), evidence);
      update(parametersOf(backward(simd, layers, activated, gradient)), learningRate * (1 - step / steps));
    }
    return layers;
  };
}

/** For each fold, a classifier that was trained on all the other folds. */
export function trainFolds(simd: Simd, training: FoldTraining, onProgress: Progress): Layer[][] {
  const train = trainerFor(simd, training, seededRandom(training.seed));
  return range(FOLDS).map((fold) => {
    const examples = range(training.inputs.rows).filter((example) => example % FOLDS !== fold);
    return train(examples, (share) => onProgress((fold + share) / FOLDS));
  });
}

/** The same classifier, trained on every row. */
export function trainOnAll(simd: Simd, training: FoldTraining, onProgress: Progress): Layer[] {
  return trainerFor(simd, training, seededRandom(training.seed))(range(training.inputs.rows), onProgress);
}
