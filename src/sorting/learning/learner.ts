import { bisectRight, cumsum } from 'd3-array';
import type { Compute } from '../../math/compute.ts';
import { row, type Matrix } from '../../math/matrix.ts';
import { seededRandom, type Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { adam } from './adam.ts';
import { Inputs } from './inputs.ts';
import { jitter, variation } from './jitter.ts';
import { activations, backward, forward, newLayers, parametersOf, zeroLayer, type Layer } from './layers.ts';
import { feedbackLoss, softmax, type Evidence } from './losses.ts';
import { Shortlists, type Shortlist } from './shortlists.ts';
import { BATCH } from './training.ts';

/** What a person's clicks have said so far. Labels count from 0. */
export interface Feedback {
  /** For each label, the ids of its clusters. */
  labels: string[][];
  /** Each image's label, or -1. */
  members: Int32Array;
  /** For each label, the images that were taken out of it, and those on its refused pages. */
  rejected: Uint32Array[];
  doubted: Uint32Array[];
  /** Members that were kept from a mixed page, and so lie at their label's edge. */
  borderline: Uint32Array;
}

const HIDDEN = 256;
const RATE = 3e-3;
const WEIGHT_DECAY = 0.15;
const INPUT_NOISE = 0.5;
/** An unsorted image counts this much as an example of something else, which keeps labels out of unknown regions. */
const UNSORTED_WEIGHT = 0.1;
const BORDERLINE_WEIGHT = 3;
/** The share of a refused page that is taken to belong after all. */
export const REFUSED_PURITY = 0.35;
const SCORED_AT_ONCE = 512;

/** A classifier of the labels so far, with column 0 for anything else. Each training carries on from the last. */
export class Learner {
  readonly inputs: Inputs;
  private layers: Layer[] = [];
  private columnOf = new Map<string, number>();
  private readonly random: Random;
  private readonly noisy: (inputs: Matrix) => Matrix;

  constructor(
    private readonly simd: Simd,
    private readonly compute: Compute,
    images: number,
    columns: number,
    seed: number,
  ) {
    this.inputs = new Inputs(images, columns);
    this.random = seededRandom(seed);
    this.noisy = jitter(INPUT_NOISE, this.random);
  }

  /** `order` lists the images in a way that their names and import order do not affect. It yields after each step. */
  async *learn(feedback: Feedback, order: Uint32Array): AsyncGenerator<void, Shortlist[]> {
    const images = order.filter((image) => this.inputs.has(image));
    yield* this.inputs.smooth(this.compute, images, this.random);
    const against = new Map<number, [number, number][]>();
    const note = (image: number, label: number, chance: number) =>
      against.set(image, [...(against.get(image) ?? []), [label + 1, chance]]);
    const { members, rejected, doubted, borderline } = feedback;
    rejected.forEach((list, label) => list.forEach((image) => members[image] !== label && note(image, label, 0)));
    doubted.forEach((list, label) => list.forEach((image) => members[image] < 0 && note(image, label, REFUSED_PURITY)));

    const weights = Float32Array.from(members, (label) => (label < 0 ? UNSORTED_WEIGHT : 1));
    for (const [image, list] of against)
      weights[image] = list.some(([, chance]) => chance === 0) ? BORDERLINE_WEIGHT : 1;
    for (const image of borderline) if (members[image] >= 0) weights[image] = BORDERLINE_WEIGHT;
    const totals = cumsum(images, (image) => weights[image]);
    const total = totals[totals.length - 1];

    const fresh = this.layers.length === 0;
    const steps = Math.round(Math.min(fresh ? 1200 : 600, 100 + (fresh ? 16 : 8) * (total / BATCH)));
    this.fitColumns(feedback.labels);
    const update = adam(parametersOf(this.layers), WEIGHT_DECAY);
    const varied = variation(this.inputs, images, members, this.random);
    for (let step = 0; step < steps; step++) {
      const batch = Array.from({ length: BATCH }, () => images[bisectRight(totals, this.random() * total)]);
      const evidence = batch.map((image): Evidence => ({
        column: members[image] + 1,
        weight: members[image] < 0 ? UNSORTED_WEIGHT / weights[image] : 1,
        against: against.get(image),
      }));
      const passed = activations(this.simd, this.layers, this.noisy(varied(this.inputs.take(batch))));
      const { slopes } = feedbackLoss(passed.at(-1), evidence);
      update(parametersOf(backward(this.simd, this.layers, passed, slopes)), RATE * (1 - step / steps));
      yield;
    }
    return yield* this.judge(
      images.filter((image) => members[image] < 0),
      feedback.labels.length,
      against,
    );
  }

  /** Gives each label a column, which starts as that of one of its clusters if any had one. */
  private fitColumns(labels: string[][]): void {
    const [hidden = newLayers([this.inputs.columns, HIDDEN], this.random)[0], before] = this.layers as (
      Layer | undefined
    )[];
    const last = zeroLayer(HIDDEN, labels.length + 1);
    [0, ...labels.map((ids) => ids.map((id) => this.columnOf.get(id)).find(Boolean))].forEach((known, column) => {
      if (known === undefined || !before) return;
      row(last.weights, column).set(row(before.weights, known));
      last.bias[column] = before.bias[known];
    });
    this.layers = [hidden, last];
    this.columnOf = new Map(labels.flatMap((ids, label) => ids.map((id) => [id, label + 1])));
  }

  private *judge(
    unsorted: Uint32Array,
    labels: number,
    against: Map<number, [number, number][]>,
  ): Generator<void, Shortlist[]> {
    const shortlists = new Shortlists(labels);
    for (let first = 0; first < unsorted.length; first += SCORED_AT_ONCE) {
      const images = unsorted.subarray(first, first + SCORED_AT_ONCE);
      const scores = forward(this.simd, this.layers, this.inputs.take(images));
      images.forEach((image, i) => {
        const chances = softmax(row(scores, i));
        for (const [column, chance] of against.get(image) ?? []) chances[column] *= chance > 0 ? 0.5 : 0;
        shortlists.add(image, chances.subarray(1));
      });
      yield;
    }
    return shortlists.sorted();
  }
}
