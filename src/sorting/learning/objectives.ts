import { range } from 'd3-array';
import { matrix, row, stackRows, takeRows, type Matrix } from '../../math/matrix.ts';
import type { Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { jitter } from './jitter.ts';
import { activations, backward, forward, newLayers, parametersOf, type Layer } from './layers.ts';
import { contrastLoss, unitRows } from './losses.ts';

/** Something to train layers toward, on examples that are known by number. */
export interface Objective {
  parameters: Float32Array[];
  weightDecay?: number;
  /** How often an example comes up in each pass. */
  repeats?(example: number): number;
  gradients(batch: number[]): Float32Array[];
  /** The loss on examples that training never sees. */
  check(examples: number[]): number;
}

const CLASS_TEMPERATURE = 0.3;
/** Strong, which keeps the classes to few directions, so that little is lost in reducing them. */
const CLASS_WEIGHT_DECAY = 0.3;
const INPUT_NOISE = 0.5;

export function supervised(simd: Simd, layers: Layer[], inputs: Matrix, labels: Int32Array, random: Random): Objective {
  const classes = labels.reduce((most, label) => Math.max(most, label + 1), 0);
  const keys = unitRows(newLayers([layers.at(-1).bias.length, classes], random)[0].weights);
  const sizes = new Uint32Array(classes);
  for (const label of labels) sizes[label]++;
  const largest = Math.max(...sizes);
  const noisy = jitter(INPUT_NOISE, random);
  const lossOf = (outputs: Matrix, examples: number[]) =>
    contrastLoss(
      simd,
      outputs,
      keys,
      examples.map((example) => labels[example]),
      CLASS_TEMPERATURE,
    );
  return {
    parameters: [...parametersOf(layers), keys.values],
    weightDecay: CLASS_WEIGHT_DECAY,
    repeats: (example) => Math.round(Math.sqrt(largest / sizes[labels[example]])),
    gradients(batch) {
      const passed = activations(simd, layers, noisy(takeRows(inputs, batch)));
      const loss = lossOf(passed.at(-1), batch);
      return [...parametersOf(backward(simd, layers, passed, loss.slopes)), loss.keySlopes().values];
    },
    check: (examples) => lossOf(forward(simd, layers, takeRows(inputs, examples)), examples).loss,
  };
}

/** The paper's 0.07 tells single images apart; a softer one keeps kinds together. */
const VIEW_TEMPERATURE = 0.2;
const KEY_MOMENTUM = 0.99;
const QUEUE = 512;

/**
 * MoCo v2 (Chen et al. 2020). Each matrix of `views` has a row for every image. One view goes through the layers and
 * another through a slow copy of them, whose latest outputs queue up as negatives.
 */
export function momentumContrast(simd: Simd, layers: Layer[], views: Matrix[], random: Random): Objective {
  const slow = layers.map(({ weights, bias }) => ({
    weights: { ...weights, values: weights.values.slice() },
    bias: bias.slice(),
  }));
  const parameters = parametersOf(layers);
  let queue = matrix(0, 0);
  return {
    parameters,
    gradients(batch) {
      parametersOf(slow).forEach((values, part) => {
        const fast = parameters[part];
        for (let at = 0; at < values.length; at++) values[at] += (1 - KEY_MOMENTUM) * (fast[at] - values[at]);
      });
      const [first, second] = [0, 1].map(() => matrix(batch.length, views[0].columns));
      batch.forEach((image, i) => {
        const view = Math.floor(random() * views.length);
        const other = (view + 1 + Math.floor(random() * (views.length - 1))) % views.length;
        row(first, i).set(row(views[view], image));
        row(second, i).set(row(views[other], image));
      });
      // In a small collection a long queue would hold each image as its own negative.
      const older = range(Math.min(queue.rows, QUEUE - batch.length, views[0].rows >> 2));
      queue = stackRows([unitRows(forward(simd, slow, second)), takeRows(queue, older)]);
      const passed = activations(simd, layers, first);
      const { slopes } = contrastLoss(simd, passed.at(-1), queue, range(batch.length), VIEW_TEMPERATURE);
      return parametersOf(backward(simd, layers, passed, slopes));
    },
    check(examples) {
      const [first, second] = [0, 1].map((view) => forward(simd, layers, takeRows(views[view], examples)));
      return contrastLoss(simd, first, unitRows(second), range(examples.length), VIEW_TEMPERATURE).loss;
    },
  };
}
