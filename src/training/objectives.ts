import { randomNormal } from 'd3-random';
import type { Random } from '../math/random.ts';
import type { Tensor } from './graph.ts';
import { add, concatenate, inverseRoot, multiply, pairwise, product, slice, sumTo, transposed } from './operators.ts';
import type { Tape, Value } from './tape.ts';

/** What a loss is made from. */
export interface Materials {
  tape: Tape;
  /** A tensor of the batch, or one of the objective's own, by name. */
  read: (name: string) => Value;
  /** A row for each image, from the network that is being trained. */
  embed: (images: Value) => Value;
  /** The same from its moving average, with no gradient. */
  embedByAverage: (images: Value) => Value;
  /** The loss is for held-out images, and is compared with earlier ones. */
  isChecking: boolean;
}

/** A loss to minimise. Every batch has `image`. */
export interface Objective {
  /** Trained along with the network. */
  parameters?: Record<string, Tensor>;
  /** Carried from step to step. The loss gives their next values. */
  memory?: Record<string, Tensor>;
  loss(materials: Materials): { loss: Value; memory?: Record<string, Value> };
}

export function unitRows(tape: Tape, rows: Value): Value {
  const squaredLengths = sumTo(tape, multiply(tape, rows, rows), [rows.shape[0], 1]);
  return multiply(tape, rows, inverseRoot(tape, squaredLengths, 1e-12));
}

/** The mean cross-entropy of softmax(queries · keys / temperature). Each row of `targets` adds up to 1. */
export function contrastLoss(tape: Tape, queries: Value, keys: Value, targets: Value, temperature: number): Value {
  const logits = multiply(tape, product(tape, queries, transposed(tape, keys)), 1 / temperature);
  const [rows] = logits.shape;
  const probabilities = tape.node('Softmax', [logits], logits.shape, { axis: 1 });
  const logs = tape.node('Log', [pairwise(tape, 'Add', probabilities, 1e-30)], logits.shape);
  const loss = pairwise(tape, 'Div', sumTo(tape, pairwise(tape, 'Mul', targets, logs), []), -rows);
  const errors = () => pairwise(tape, 'Sub', probabilities, targets);
  return tape.derive(loss, [
    logits,
    (gradient) => pairwise(tape, 'Mul', errors(), pairwise(tape, 'Div', gradient, rows)),
  ]);
}

/** Targets by which row i belongs with key i. */
export function diagonal(tape: Tape, rows: number, keys: number): Value {
  const targets = new Float32Array(rows * keys);
  for (let i = 0; i < rows; i++) targets[i * keys + i] = 1;
  return tape.constant([rows, keys], targets);
}

const CLASS_TEMPERATURE = 0.08;
const LABEL_SMOOTHING = 0.1;

/** A batch's `targets`, for `supervised`. */
export function classTargets(labels: number[], classes: number): Tensor {
  const values = new Float32Array(labels.length * classes).fill(LABEL_SMOOTHING / classes);
  labels.forEach((label, i) => (values[i * classes + label] += 1 - LABEL_SMOOTHING));
  return { shape: [labels.length, classes], values };
}

/** A cosine classifier on outputs of that width. */
export function supervised(classes: number, width: number, random: Random): Objective {
  const values = Float32Array.from({ length: classes * width }, randomNormal.source(random)(0, 0.1));
  return {
    parameters: { classes: { shape: [classes, width], values } },
    loss({ tape, read, embed }) {
      const queries = unitRows(tape, embed(read('image')));
      return { loss: contrastLoss(tape, queries, unitRows(tape, read('classes')), read('targets'), CLASS_TEMPERATURE) };
    },
  };
}

/** As in MoCo v2. */
const VIEW_TEMPERATURE = 0.2;

/** MoCo v2 (Chen et al. 2020). A batch also has `otherView`, whose keys are then queued as negatives. */
export function momentumContrast(queueLength: number, width: number): Objective {
  return {
    memory: { queue: { shape: [queueLength, width], values: new Float32Array(queueLength * width) } },
    loss({ tape, read, embed, embedByAverage, isChecking }) {
      const queries = unitRows(tape, embed(read('image')));
      const latest = unitRows(tape, embedByAverage(read('otherView')));
      // The queue changes from step to step, so a check leaves it out.
      const keys = isChecking ? latest : concatenate(tape, [latest, read('queue')], 0);
      const targets = diagonal(tape, queries.shape[0], keys.shape[0]);
      return {
        loss: contrastLoss(tape, queries, keys, targets, VIEW_TEMPERATURE),
        memory: isChecking ? undefined : { queue: slice(tape, keys, 0, 0, queueLength) },
      };
    },
  };
}

const PAIR_TEMPERATURE = 0.08;

/** Image i of a batch's first half belongs with image i of its second, and with no other of those. */
export const pairContrast: Objective = {
  loss({ tape, read, embed }) {
    const both = unitRows(tape, embed(read('image')));
    const pairs = both.shape[0] / 2;
    const [firsts, seconds] = [0, pairs].map((start) => {
      const half = slice(tape, both, 0, start, start + pairs);
      const padded = (gradient: Value) => tape.node('Pad', [gradient, [start, 0, pairs - start, 0]], both.shape);
      return tape.derive(half, [both, padded]);
    });
    const targets = diagonal(tape, pairs, pairs);
    const forward = contrastLoss(tape, firsts, seconds, targets, PAIR_TEMPERATURE);
    const backward = contrastLoss(tape, seconds, firsts, targets, PAIR_TEMPERATURE);
    return { loss: multiply(tape, add(tape, forward, backward), 0.5) };
  },
};

/** An objective as plain data, which can be sent to a worker. `width` is that of the network's output. */
export type Task =
  | { kind: 'supervised'; width: number; classes: number }
  | { kind: 'unsupervised'; width: number; queueLength: number }
  | { kind: 'pairs' };

export function objectiveOf(task: Task, random: Random): Objective {
  if (task.kind === 'supervised') return supervised(task.classes, task.width, random);
  return task.kind === 'unsupervised' ? momentumContrast(task.queueLength, task.width) : pairContrast;
}
