import { range, shuffler } from 'd3-array';
import type { Matrix } from '../../math/matrix.ts';
import { seededRandom, type Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { adam } from './adam.ts';
import type { Projection } from './head.ts';
import { newLayers, type Layer } from './layers.ts';
import { momentumContrast, supervised, type Objective } from './objectives.ts';

export const BATCH = 128;
const CHECKS = 20;
/** Training stops after this many checks in a row that are no better than the best. */
const PATIENCE = 4;
const MOST_HELD_OUT = 1000;

export interface Schedule {
  examples: number;
  steps: number;
  rate: number;
  random: Random;
  onProgress: (share: number) => void;
}

/** Adam with cosine decay and early stopping. It leaves the parameters that did best on a held-out tenth. */
export function train(objective: Objective, { examples, steps, rate, random, onProgress }: Schedule): number {
  const shuffle = shuffler(random);
  const order = shuffle(range(examples));
  const heldOut = order.splice(0, Math.min(MOST_HELD_OUT, Math.ceil(examples / 10)));
  const { parameters } = objective;
  const pass = order.flatMap((example) => Array<number>(objective.repeats?.(example) ?? 1).fill(example));
  const update = adam(parameters, objective.weightDecay);
  let best = { loss: Infinity, check: 0, parameters };
  let waiting: number[] = [];
  let step = 0;
  for (let check = 1; check <= CHECKS && check - best.check <= PATIENCE; check++) {
    for (; step < (steps * check) / CHECKS; step++) {
      if (waiting.length < BATCH) waiting = shuffle([...pass]);
      update(objective.gradients(waiting.splice(-BATCH)), (rate * (1 + Math.cos((Math.PI * step) / steps))) / 2);
    }
    const loss = objective.check(heldOut);
    if (loss < best.loss) best = { loss, check, parameters: parameters.map((values) => values.slice()) };
    onProgress(check / CHECKS);
  }
  parameters.forEach((values, part) => values.set(best.parameters[part]));
  return step;
}

export interface Lesson {
  /** The images' inputs, then for self-supervised training those of their augmented views. */
  views: Matrix[];
  /** Each image's class, from 0, for supervised training. */
  labels?: Int32Array;
  projection: Projection;
  dimensions: number;
  seed: number;
}

const [HIDDEN, REPRESENTATION] = [256, 128];
const RATE = 3e-3;
const MOST_STEPS = 5000;
const EPOCHS = 60;

/** The layers of a head, under one of the paper's three conditions for reduction (section 2.2). */
export function trainLayers(simd: Simd, lesson: Lesson, onProgress: (share: number) => void): Layer[] {
  const { views, labels, projection, dimensions } = lesson;
  const random = seededRandom(lesson.seed);
  const { rows: examples, columns } = views[0];
  const steps = Math.min(MOST_STEPS, Math.max(200, Math.round((EPOCHS * examples) / BATCH)));
  const stages = projection === 'multi' ? 2 : 1;
  const layers = newLayers([columns, HIDDEN, REPRESENTATION], random);
  for (let stage = 0; stage < stages; stage++) {
    if (projection !== 'pca' && stage === stages - 1) layers.push(...newLayers([REPRESENTATION, dimensions], random));
    train(labels ? supervised(simd, layers, views[0], labels, random) : momentumContrast(simd, layers, views, random), {
      examples,
      steps: steps >> stage,
      rate: RATE / 2 ** stage,
      // The same images are held out in both stages.
      random: seededRandom(lesson.seed),
      onProgress: (share) => onProgress((stage + share) / stages),
    });
  }
  return layers;
}
