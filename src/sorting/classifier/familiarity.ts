import { group, quantile, range, shuffler } from 'd3-array';
import type { Compute } from '../../math/compute.ts';
import { invertedFile } from '../../math/inverted-file.ts';
import { Pile } from '../../math/pile.ts';
import { row, takeRows, type Matrix } from '../../math/matrix.ts';
import { descriptorRow, descriptors, takeDescriptors } from '../../math/neighbours.ts';
import type { Descriptors, Neighbours } from '../../math/neighbours.ts';
import type { Random } from '../../math/random.ts';
import { largestAt, type Familiarity, type Fit, type Memory } from './classifier.ts';

// A new kind of organism is seldom far from everything known. What gives it away is that its images lie nearer to each
// other than to any example. So an image is compared with the classifier's memory, and with a sample of its own
// collection, the peers. Both are bounded, so the time is linear in the images.

const NEIGHBOURS = 10;
/** With fewer, chance decides the distance. */
const FEWEST_NEIGHBOURS = 3;
const PROBES = 6;
/** Neighbours are sought in this many of the inputs: the leading components, and the sizes. */
const COMPARED_INPUTS = 64;
/** What a nat of the prediction's entropy adds to the log of the ratio of the two squared distances. */
const ENTROPY_WEIGHT = 0.1;
/** The limits let these shares of the held-out examples pass. */
const USUAL_STRANGENESS = 0.91;
const USUAL_DISTANCE = 0.995;
/** Where labels have fewer examples than neighbours are asked for, the measured limit is too low to be believed. */
const LEAST_LIMIT = 0.15;
const FEWEST_HELD_OUT = 8;
/** So few components come from a collection of under about 250 images, and need a higher limit in any other. */
const FEW_COMPONENTS = 32;
const LEAST_LIMIT_ELSEWHERE = 0.3;

/** Quantised inputs, and the classifier's probabilities for each. */
export interface Classified {
  inputs: Descriptors;
  probabilities: Matrix;
}

/** For each image, how strange it is, and its mean squared distance to the nearest examples. */
export interface Comparison {
  strangeness: Float32Array;
  distances: Float32Array;
}

export interface Context {
  compute: Compute;
  random: Random;
  /** How many of the inputs, at their end, are sizes. */
  sizes: number;
}

type Examples = Omit<Memory, 'keys'>;

function positionsOf(inputs: Descriptors, sizes: number): Descriptors {
  const leading = Math.min(inputs.columns, COMPARED_INPUTS) - sizes;
  const positions = descriptors(inputs.rows, 4 * Math.ceil((leading + sizes) / 4));
  for (let i = 0; i < inputs.rows; i++) {
    const own = descriptorRow(inputs, i);
    descriptorRow(positions, i).set(own.subarray(0, leading));
    descriptorRow(positions, i).set(own.subarray(own.length - sizes), leading);
  }
  return positions;
}

function entropyOf(probabilities: Float32Array): number {
  let entropy = 0;
  for (const probability of probabilities) entropy -= probability * Math.log(probability);
  return entropy;
}

/** The places in `neighbours` of a query's nearest few. It is not its own neighbour. */
function placesOf({ k, rows, distances }: Neighbours, query: number, count: number): number[] {
  const first = distances[query * k] === 0 ? query * k + 1 : query * k;
  return range(first, first + count).filter((place) => rows[place] >= 0);
}

function meanDistance({ distances }: Neighbours, places: number[]): number {
  // Adding 1 keeps the ratio finite among identical images.
  return 1 + places.reduce((total, place) => total + distances[place], 0) / Math.max(1, places.length);
}

function takeClassified({ inputs, probabilities }: Classified, rows: number[]): Classified {
  return { inputs: takeDescriptors(inputs, rows), probabilities: takeRows(probabilities, rows) };
}

/**
 * No label gets more peers than it has examples, or a bloom of a known kind would look like a new one. Where it has
 * fewer, fewer neighbours are asked for, so that both distances span the same region.
 */
function choosePeers(memory: Examples, sample: Classified) {
  const { rows, columns: labelCount } = sample.probabilities;
  const room = new Uint32Array(labelCount);
  for (const label of memory.labels) room[label]++;
  const taken = new Uint32Array(labelCount);
  const chosen: number[] = [];
  for (let i = 0; i < rows; i++) {
    const label = largestAt(row(sample.probabilities, i));
    if (taken[label] >= Math.max(1, room[label])) continue;
    taken[label]++;
    chosen.push(i);
  }
  const neighbours = Array.from(room, (examples, label) =>
    Math.max(FEWEST_NEIGHBOURS, Math.round((NEIGHBOURS * taken[label]) / Math.max(1, examples))),
  );
  return { peers: takeClassified(sample, chosen), neighbours };
}

/** Lends `work` a function that compares images with the memory. `sample` is of their collection, in random order. */
export async function withComparer<Result>(
  { compute, random, sizes }: Context,
  memory: Examples,
  sample: Classified,
  work: (compare: (images: Classified) => Promise<Comparison>) => Promise<Result>,
): Promise<Result> {
  const { peers, neighbours } = choosePeers(memory, sample);
  const exampleIndex = await invertedFile(compute, Pile.of(positionsOf(memory.inputs, sizes)), random, PROBES);
  const peerIndex = await invertedFile(compute, Pile.of(positionsOf(peers.inputs, sizes)), random, PROBES);

  async function measure({ inputs, probabilities }: Classified) {
    const positions = positionsOf(inputs, sizes);
    const nearExamples = await exampleIndex.nearest(positions, NEIGHBOURS + 1);
    const nearPeers = await peerIndex.nearest(positions, NEIGHBOURS + 1);
    return range(inputs.rows).map((i) => {
      const own = row(probabilities, i);
      const places = placesOf(nearPeers, i, neighbours[largestAt(own)]);
      const distance = meanDistance(nearExamples, placesOf(nearExamples, i, NEIGHBOURS));
      const ratio = places.length > 0 ? distance / meanDistance(nearPeers, places) : 1;
      const strangeness = Math.log(ratio) + ENTROPY_WEIGHT * entropyOf(own);
      return { strangeness, distance, peers: places.map((place) => nearPeers.rows[place]) };
    });
  }

  try {
    const ofPeers = Float32Array.from(await measure(peers), ({ strangeness }) => strangeness);
    // One image is strange by chance, and a new kind together with its neighbours.
    const smoothed = (own: number, near: number[]) =>
      near.reduce((total, peer) => total + ofPeers[peer], own) / (near.length + 1);
    return await work(async (images) => {
      const measured = await measure(images);
      return {
        strangeness: Float32Array.from(measured, ({ strangeness, peers: near }) => smoothed(strangeness, near)),
        distances: Float32Array.from(measured, ({ distance }) => distance),
      };
    });
  } finally {
    exampleIndex.release();
    peerIndex.release();
  }
}

/**
 * Sets the limits from examples alone. Up to half of each label's, taken from those that may be `checked`, play a new
 * collection, and as many others play the memory. `outOfFold` has a row of probabilities for each example.
 */
export async function fitFamiliarity(
  context: Context,
  { inputs, labels }: Memory,
  outOfFold: Matrix,
  checked: number[],
): Promise<Familiarity | undefined> {
  const mayPlay = new Set(checked);
  const heldOut: number[] = [];
  const remembered: number[] = [];
  for (const rows of group(labels.keys(), (example) => labels[example]).values()) {
    const playing = new Set(rows.filter((example) => mayPlay.has(example)).slice(0, Math.floor(rows.length / 2)));
    heldOut.push(...playing);
    remembered.push(...rows.filter((example) => !playing.has(example)).slice(0, playing.size));
  }
  if (heldOut.length < FEWEST_HELD_OUT) return;

  const memory = {
    inputs: takeDescriptors(inputs, remembered),
    labels: Int32Array.from(remembered, (example) => labels[example]),
  };
  const collection = takeClassified({ inputs, probabilities: outOfFold }, shuffler(context.random)(heldOut));
  const { strangeness, distances } = await withComparer(context, memory, collection, (compare) => compare(collection));
  return {
    strangeness: Math.max(LEAST_LIMIT, quantile(strangeness, USUAL_STRANGENESS)!),
    distance: quantile(distances, USUAL_DISTANCE)!,
  };
}

/** Components that were fitted on few images suit those best, so the same kinds look stranger in another collection. */
export function limitsElsewhere({ familiarity, input }: Fit): Familiarity | undefined {
  if (!familiarity || input.pca.axes.rows >= FEW_COMPONENTS) return familiarity;
  return { ...familiarity, strangeness: Math.max(LEAST_LIMIT_ELSEWHERE, familiarity.strangeness) };
}

export function isFamiliar(
  limits: Familiarity | undefined,
  { strangeness, distances }: Comparison,
  i: number,
): boolean {
  return !limits || (strangeness[i] <= limits.strangeness && distances[i] <= limits.distance);
}
