import { range } from 'd3-array';
import { matrix, row, stackRows, takeRows, type Matrix } from '../../math/matrix.ts';
import type { Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { jitter } from './jitter.ts';
import { activations, backward, forward, newLayers, parametersOf, type Layer } from './layers.ts';
import { contrastLoss, unitRows } from './losses.ts';

/** A loss to minimise. Examples are given by their index. */
export interface Objective {
  parameters: Float32Array[];
  weightDecay?: number;
  /** How often an example is repeated in each epoch. */
  repeats?(example: number): number;
  gradients(batch: number[]): Float32Array[];
  /** The validation loss, on examples that training never sees. */
  check(examples: number[]): number;
}

const CLASS_TEMPERATURE = 0.3;
/** Strong decay keeps the classes within few directions, so that little is lost when the output is reduced. */
const CLASS_WEIGHT_DECAY = 0.3;
const INPUT_NOISE = 0.5;

/** A cosine classifier. Small classes are oversampled, by the square root of how much smaller they are. */
export function supervised(simd: Simd, layers: Layer[], inputs: Matrix, labels: Int32Array, random: Random): Objective {
  const classes = labels.reduce((most, label) => Math.max(most, label + 1), 0);
  const keys = unitRows(newLayers([layers.at(-1).bias.length, classes], random)[0].weights);
  const sizes = new Uint32Array(classes);
  for (const label of labels) sizes[label]++;
  const largest = Math.max(...sizes);
  const addNoise = jitter(INPUT_NOISE, random);
  function lossOf(outputs: Matrix, examples: number[]) {
    const targets = examples.map((example) => labels[example]);
    return contrastLoss(simd, outputs, keys, targets, CLASS_TEMPERATURE);
  }
  return {
    parameters: [...parametersOf(layers), keys.values],
    weightDecay: CLASS_WEIGHT_DECAY,
    repeats: (example) => Math.round(Math.sqrt(largest / sizes[labels[example]])),
    gradients(batch) {
      const activated = activations(simd, layers, addNoise(takeRows(inputs, batch)));
      const loss = lossOf(activated.at(-1), batch);
      return [...parametersOf(backward(simd, layers, activated, loss.gradient)), loss.keyGradient().values];
    },
    check: (examples) => lossOf(forward(simd, layers, takeRows(inputs, examples)), examples).loss,
  };
}

/** The paper's 0.07 tells single images apart; a softer one keeps kinds together. */
const VIEW_TEMPERATURE = 0.2;
const KEY_MOMENTUM = 0.99;
const QUEUE_LENGTH = 512;

/**
 * MoCo v2 (Chen et al. 2020). Each matrix of `views` has a row for every image. One view goes through the layers and
 * another through a moving average of them, whose latest outputs are queued as negatives.
 */
export function momentumContrast(simd: Simd, layers: Layer[], views: Matrix[], random: Random): Objective {
  const keyEncoder = layers.map(({ weights, bias }) => ({
    weights: { ...weights, values: weights.values.slice() },
    bias: bias.slice(),
  }));
  const parameters = parametersOf(layers);
  let queue = matrix(0, 0);

  function updateKeyEncoder(): void {
    parametersOf(keyEncoder).forEach((values, part) => {
      const current = parameters[part];
      for (let at = 0; at < values.length; at++) values[at] += (1 - KEY_MOMENTUM) * (current[at] - values[at]);
    });
  }

  /** Two different views of each image. */
  function drawViews(batch: number[]) {
    const queryViews = matrix(batch.length, views[0].columns);
    const keyViews = matrix(batch.length, views[0].columns);
    batch.forEach((image, i) => {
      const view = Math.floor(random() * views.length);
      const other = (view + 1 + Math.floor(random() * (views.length - 1))) % views.length;
      row(queryViews, i).set(row(views[view], image));
      row(keyViews, i).set(row(views[other], image));
    });
    return { queryViews, keyViews };
  }

  return {
    parameters,
    gradients(batch) {
      updateKeyEncoder();
      const { queryViews, keyViews } = drawViews(batch);
      const keys = unitRows(forward(simd, keyEncoder, keyViews));
      // In a small collection a long queue would hold each image as its own negative.
      const older = range(Math.min(queue.rows, QUEUE_LENGTH - batch.length, views[0].rows >> 2));
      queue = stackRows([keys, takeRows(queue, older)]);
      const activated = activations(simd, layers, queryViews);
      const { gradient } = contrastLoss(simd, activated.at(-1), queue, range(batch.length), VIEW_TEMPERATURE);
      return parametersOf(backward(simd, layers, activated, gradient));
    },
    check(examples) {
      const queries = forward(simd, layers, takeRows(views[0], examples));
      const keys = unitRows(forward(simd, layers, takeRows(views[1], examples)));
      return contrastLoss(simd, queries, keys, range(examples.length), VIEW_TEMPERATURE).loss;
    },
  };
}
