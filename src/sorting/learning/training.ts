import { range, shuffler } from 'd3-array';
import type { Matrix } from '../../math/matrix.ts';
import { seededRandom, type Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { adam } from './adam.ts';
import type { Projection } from './head.ts';
import { newLayers, type Layer } from './layers.ts';
import { momentumContrast, supervised, type Objective } from './objectives.ts';

export const BATCH_SIZE = 128;
/** How many times the validation loss is measured in a full training. */
const VALIDATIONS = 20;
/** Training stops after this many validations in a row that are no better than the best. */
const PATIENCE = 4;
const MOST_HELD_OUT = 1000;

export interface Schedule {
  examples: number;
  steps: number;
  /** The learning rate of the first step. */
  rate: number;
  random: Random;
  onProgress: (share: number) => void;
}

/**
 * Adam with cosine decay and early stopping. It leaves the parameters that did best on a held-out tenth of the
 * examples, and returns how many steps it made.
 */
export function train(objective: Objective, { examples, steps, rate, random, onProgress }: Schedule): number {
  const shuffle = shuffler(random);
  const order = shuffle(range(examples));
  const heldOut = order.splice(0, Math.min(MOST_HELD_OUT, Math.ceil(examples / 10)));
  const { parameters } = objective;
  const epoch = order.flatMap((example) => Array<number>(objective.repeats?.(example) ?? 1).fill(example));
  const update = adam(parameters, objective.weightDecay);
  let best = { loss: Infinity, validation: 0, parameters };
  let remaining: number[] = [];
  let step = 0;
  for (let validation = 1; validation <= VALIDATIONS; validation++) {
    for (; step < (steps * validation) / VALIDATIONS; step++) {
      if (remaining.length < BATCH_SIZE) remaining = shuffle([...epoch]);
      const batch = remaining.splice(-BATCH_SIZE);
      const learningRate = (rate * (1 + Math.cos((Math.PI * step) / steps))) / 2;
      update(objective.gradients(batch), learningRate);
    }
    const loss = objective.check(heldOut);
    if (loss < best.loss) best = { loss, validation, parameters: parameters.map((values) => values.slice()) };
    onProgress(validation / VALIDATIONS);
    if (validation - best.validation >= PATIENCE) break;
  }
  parameters.forEach((values, part) => values.set(best.parameters[part]));
  return step;
}

/** What a head is trained on, and the shape that it gets. */
export interface HeadTraining {
  /** The images' inputs, then for self-supervised training those of their augmented views. */
  views: Matrix[];
  /** Each image's class, from 0, for supervised training. */
  labels?: Int32Array;
  projection: Projection;
  dimensions: number;
  seed: number;
}

const HIDDEN_WIDTH = 256;
const REPRESENTATION_WIDTH = 128;
const LEARNING_RATE = 3e-3;
const MOST_STEPS = 5000;
const EPOCHS = 60;

/** Trains the layers of a head. The three projections are those of Schröder and Kiko (2022, section 2.2). */
export function trainLayers(simd: Simd, training: HeadTraining, onProgress: (share: number) => void): Layer[] {
  const { views, labels, projection, dimensions } = training;
  const random = seededRandom(training.seed);
  const { rows: examples, columns } = views[0];
  const steps = Math.min(MOST_STEPS, Math.max(200, Math.round((EPOCHS * examples) / BATCH_SIZE)));
  const stages = projection === 'multi' ? 2 : 1;
  const layers = newLayers([columns, HIDDEN_WIDTH, REPRESENTATION_WIDTH], random);
  for (let stage = 0; stage < stages; stage++) {
    const addsProjection = projection !== 'pca' && stage === stages - 1;
    if (addsProjection) layers.push(...newLayers([REPRESENTATION_WIDTH, dimensions], random));
    const objective = labels
      ? supervised(simd, layers, views[0], labels, random)
      : momentumContrast(simd, layers, views, random);
    train(objective, {
      examples,
      steps: steps >> stage,
      rate: LEARNING_RATE / 2 ** stage,
      // The same images are held out in both stages.
      random: seededRandom(training.seed),
      onProgress: (share) => onProgress((stage + share) / stages),
    });
  }
  return layers;
}
