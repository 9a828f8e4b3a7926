import { range, sum } from 'd3-array';
import { row, takeRows, type Matrix } from '../math/matrix.ts';
import type { Simd } from '../math/simd.ts';
import { cappedSample } from './learning/capped-sample.ts';
import { FOLDS } from './learning/cross-validation.ts';
import { forward, type Layer } from './learning/layers.ts';
import { softmax } from './learning/losses.ts';

// Finds labels that a classifier disagrees with when it has not been trained on that image, and ranks them by their
// out-of-sample probability. Training takes a bounded sample, and scoring is one pass, so the time is linear.

/** With fewer images than this, too few are left to learn a label from, and all of them would look wrong. */
export const FEWEST_MEMBERS = 2 * FOLDS;
const MOST_EXAMPLES = 40_000;
/** A label is doubted when another is at least this many times as probable. */
const LEAST_ODDS = 3;

export interface Suspect {
  image: number;
  /** Its label and the likeliest other one, as indices. */
  given: number;
  likely: number;
  /** The probability of its own label. */
  probability: number;
}

/** The images to train on, label by label. `images` must come in random order, and `labels` is by image. */
export function trainingSample(images: Uint32Array, labels: Int32Array, most = MOST_EXAMPLES): Uint32Array {
  return cappedSample(images, labels, most, FEWEST_MEMBERS);
}

/** For each label, itself and the labels below it in the tree. A calanoid that is labelled as a copepod is not wrong. */
export function labelsWithin(paths: string[]): number[][] {
  const indices = new Map(paths.map((path, label) => [path, label]));
  const within = paths.map((): number[] => []);
  for (const [label, path] of paths.entries()) {
    const names = path.split('/');
    for (let depth = 1; depth <= names.length; depth++) {
      const above = indices.get(names.slice(0, depth).join('/'));
      if (above !== undefined) within[above].push(label);
    }
  }
  return within;
}

/** Scores images batch by batch, and keeps those whose label is doubted. */
export class Suspects {
  private readonly found: Suspect[] = [];
  private readonly folds: Uint8Array;
  private readonly learned = new Set<number>();

  /** `labels` is by image, with -1 for none. `classifiers` are those that `trainFolds` made from `sample`. */
  constructor(
    private readonly simd: Simd,
    private readonly classifiers: Layer[][],
    sample: Uint32Array,
    private readonly labels: Int32Array,
    private readonly within: number[][],
  ) {
    // No classifier has seen an image outside the sample, so the first one does for all of those.
    this.folds = new Uint8Array(labels.length);
    sample.forEach((image, example) => {
      this.folds[image] = example % FOLDS;
      this.learned.add(labels[image]);
    });
  }

  /** `inputs` has a row for each of the images. */
  score(images: Uint32Array, inputs: Matrix): void {
    const judged = range(images.length).filter((i) => this.learned.has(this.labels[images[i]]));
    for (const [fold, layers] of this.classifiers.entries()) {
      const rows = judged.filter((i) => this.folds[images[i]] === fold);
      if (rows.length === 0) continue;
      const logits = forward(this.simd, layers, takeRows(inputs, rows));
      rows.forEach((i, n) => this.judge(images[i], softmax(row(logits, n))));
    }
  }

  private judge(image: number, probabilities: Float32Array): void {
    const given = this.labels[image];
    const probability = sum(this.within[given], (label) => probabilities[label]);
    let likely = 0;
    for (let label = 1; label < probabilities.length; label++) {
      if (probabilities[label] > probabilities[likely]) likely = label;
    }
    if (probabilities[likely] >= LEAST_ODDS * probability) this.found.push({ image, given, likely, probability });
  }

  /** The least probable label first. */
  ranked(): Suspect[] {
    return this.found.toSorted((a, b) => a.probability - b.probability);
  }
}
