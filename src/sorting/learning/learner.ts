import { bisectRight, cumsum } from 'd3-array';
import type { Compute } from '../../math/compute.ts';
import { row, type Matrix } from '../../math/matrix.ts';
import { seededRandom, type Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';
import { adam } from './adam.ts';
import { Inputs } from './inputs.ts';
import { jitter, variation } from './jitter.ts';
import { activations, backward, forward, newLayers, parametersOf, zeroLayer, type Layer } from './layers.ts';
import { feedbackLoss, softmax, type Evidence, type Objection } from './losses.ts';
import { Shortlists, type Shortlist } from './shortlists.ts';
import { BATCH_SIZE } from './training.ts';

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
  /**
   * What a classifier predicted for each familiar, unsorted image. The label is -1 if no cluster has it yet, and the
   * score is 0 if there is no prediction.
   */
  predicted?: { labels: Int32Array; scores: Float32Array };
}

const HIDDEN_WIDTH = 256;
const LEARNING_RATE = 3e-3;
const WEIGHT_DECAY = 0.15;
const INPUT_NOISE = 0.5;
/** An unsorted image counts this much as an example of something else, which keeps labels out of unknown regions. */
const UNSORTED_WEIGHT = 0.1;
const BORDERLINE_WEIGHT = 3;
/** A predicted image counts this much, as an example of its label as often as its score says. */
const PREDICTED_WEIGHT = 0.5;
/** The prediction's own share in an image's probability. The rest is what has been learned from it and the clicks. */
const PREDICTED_SHARE = 0.4;
/** The probability that an image on a refused page has the label after all. */
export const REFUSED_PURITY = 0.35;
/** When an image from a refused page is scored, its probability for that label is multiplied by this. */
const REFUSED_DISCOUNT = 0.5;
const SCORED_AT_ONCE = 512;

/** For each image that has any, the labels that it was rejected from or refused for. */
type Objections = Map<number, Objection[]>;

function objectionsIn({ members, rejected, doubted }: Feedback): Objections {
  const objections: Objections = new Map();
  function add(image: number, label: number, target: number): void {
    const earlier = objections.get(image) ?? [];
    objections.set(image, [...earlier, { column: label + 1, target }]);
  }
  rejected.forEach((images, label) => {
    for (const image of images) if (members[image] !== label) add(image, label, 0);
  });
  doubted.forEach((images, label) => {
    for (const image of images) if (members[image] < 0) add(image, label, REFUSED_PURITY);
  });
  return objections;
}

const unsortedWeight = ({ predicted }: Feedback, image: number) =>
  predicted?.scores[image] ? PREDICTED_WEIGHT : UNSORTED_WEIGHT;

/** How often each image is drawn into a batch, relative to an ordinary member. Those at a label's edge teach most. */
function samplingWeights(feedback: Feedback, objections: Objections): Float32Array {
  const { members, borderline } = feedback;
  const weights = Float32Array.from(members, (label, image) => (label < 0 ? unsortedWeight(feedback, image) : 1));
  for (const [image, own] of objections) {
    const wasRejected = own.some(({ target }) => target === 0);
    weights[image] = wasRejected ? BORDERLINE_WEIGHT : 1;
  }
  for (const image of borderline) if (members[image] >= 0) weights[image] = BORDERLINE_WEIGHT;
  return weights;
}

/** Moves the probabilities toward a prediction, in place. With a score of 0, no label gains. */
function blendIn(probabilities: Float32Array, column: number, score: number): void {
  for (let j = 0; j < probabilities.length; j++) probabilities[j] *= 1 - PREDICTED_SHARE;
  probabilities[column] += PREDICTED_SHARE * score;
}

/** Training from scratch takes about twice as long as carrying on from earlier weights. */
function stepsFor(totalWeight: number, fromScratch: boolean): number {
  const epochs = fromScratch ? 16 : 8;
  const mostSteps = fromScratch ? 1200 : 600;
  return Math.round(Math.min(mostSteps, 100 + epochs * (totalWeight / BATCH_SIZE)));
}

/**
 * A classifier with one hidden layer, trained on the labels so far. Output column 0 stands for anything else, and
 * column n + 1 for label n. Each training carries on from the weights of the last.
 */
export class Learner {
  readonly inputs: Inputs;
  private layers: Layer[] = [];
  private columnOf = new Map<string, number>();
  private readonly random: Random;
  private readonly addNoise: (inputs: Matrix) => Matrix;

  constructor(
    private readonly simd: Simd,
    private readonly compute: Compute,
    images: number,
    columns: number,
    seed: number,
  ) {
    this.inputs = new Inputs(images, columns);
    this.random = seededRandom(seed);
    this.addNoise = jitter(INPUT_NOISE, this.random);
  }

  /**
   * Trains on the feedback, then lists the likely images for each label. It yields after each step, so that the caller
   * can pause it. `order` must not depend on the images' names or import order, or the result would too.
   */
  async *learn(feedback: Feedback, order: Uint32Array): AsyncGenerator<void, Shortlist[]> {
    const images = order.filter((image) => this.inputs.has(image));
    yield* this.inputs.smooth(this.compute, images, this.random);
    const objections = objectionsIn(feedback);
    yield* this.train(images, feedback, objections);
    const unsorted = images.filter((image) => feedback.members[image] < 0);
    return yield* this.predict(unsorted, feedback, objections);
  }

  private *train(images: Uint32Array, feedback: Feedback, objections: Objections): Generator<void> {
    const { members, predicted } = feedback;
    const weights = samplingWeights(feedback, objections);
    const cumulativeWeights = cumsum(images, (image) => weights[image]);
    const totalWeight = cumulativeWeights[cumulativeWeights.length - 1];
    const drawImage = () => images[bisectRight(cumulativeWeights, this.random() * totalWeight)];
    const drawLabel = (image: number) =>
      predicted?.scores[image] && this.random() < predicted.scores[image] ? predicted.labels[image] : members[image];
    const evidenceFor = (image: number): Evidence => ({
      column: drawLabel(image) + 1,
      // An unsorted image that is drawn more often for its objections must not count more as "anything else".
      weight: members[image] < 0 ? unsortedWeight(feedback, image) / weights[image] : 1,
      objections: objections.get(image),
    });

    const steps = stepsFor(totalWeight, this.layers.length === 0);
    this.resizeOutputLayer(feedback.labels);
    const update = adam(parametersOf(this.layers), WEIGHT_DECAY);
    const addVariation = variation(this.inputs, images, members, this.random);
    for (let step = 0; step < steps; step++) {
      const batch = Array.from({ length: BATCH_SIZE }, drawImage);
      const augmented = this.addNoise(addVariation(this.inputs.take(batch)));
      const activated = activations(this.simd, this.layers, augmented);
      const { gradient } = feedbackLoss(activated.at(-1), batch.map(evidenceFor));
      const gradients = backward(this.simd, this.layers, activated, gradient);
      update(parametersOf(gradients), LEARNING_RATE * (1 - step / steps));
      yield;
    }
  }

  /** Gives each label an output column. It inherits the weights of the first of its clusters that had a column. */
  private resizeOutputLayer(labels: string[][]): void {
    const isFirst = this.layers.length === 0;
    const [hidden] = isFirst ? newLayers([this.inputs.columns, HIDDEN_WIDTH], this.random) : this.layers;
    const output = zeroLayer(HIDDEN_WIDTH, labels.length + 1);
    if (!isFirst) {
      const previous = this.layers[1];
      const inherit = (column: number, previousColumn: number) => {
        row(output.weights, column).set(row(previous.weights, previousColumn));
        output.bias[column] = previous.bias[previousColumn];
      };
      inherit(0, 0);
      labels.forEach((clusters, label) => {
        const known = clusters.find((id) => this.columnOf.has(id));
        if (known !== undefined) inherit(label + 1, this.columnOf.get(known)!);
      });
    }
    this.layers = [hidden, output];
    this.columnOf = new Map(labels.flatMap((clusters, label) => clusters.map((id) => [id, label + 1])));
  }

  private *predict(unsorted: Uint32Array, feedback: Feedback, objections: Objections): Generator<void, Shortlist[]> {
    const { labels, predicted } = feedback;
    const shortlists = new Shortlists(labels.length);
    for (let first = 0; first < unsorted.length; first += SCORED_AT_ONCE) {
      const images = unsorted.subarray(first, first + SCORED_AT_ONCE);
      const logits = forward(this.simd, this.layers, this.inputs.take(images));
      images.forEach((image, i) => {
        const probabilities = softmax(row(logits, i));
        if (predicted) blendIn(probabilities, predicted.labels[image] + 1, predicted.scores[image]);
        for (const { column, target } of objections.get(image) ?? []) {
          probabilities[column] *= target > 0 ? REFUSED_DISCOUNT : 0;
        }
        shortlists.add(image, probabilities.subarray(1));
      });
      yield;
    }
    return shortlists.sorted();
  }
}
