import { row, type Matrix } from '../../math/matrix.ts';
import { descriptors, toByte, toMatrix, type Descriptors } from '../../math/neighbours.ts';
import type { Simd } from '../../math/simd.ts';
import { forward, type Layer } from '../learning/layers.ts';
import { softmax } from '../learning/losses.ts';
import type { TrainedNetwork } from '../learning/trained-model.ts';
import type { LabelDetails } from '../record/label-details.ts';
import type { Reduction } from '../reduction.ts';

/** Cross-validated. Either is missing if no example could measure it. */
export interface LabelScores {
  precision?: number;
  recall?: number;
}

/** The examples that a classifier was trained on, label by label, as its quantised inputs. */
export interface Memory {
  inputs: Descriptors;
  labels: Int32Array;
  /** Of their images, so that one which is labelled again is not learned twice. */
  keys: BigUint64Array<ArrayBuffer>;
}

/** An image is unfamiliar if it passes either limit. See `familiarity.ts`. */
export interface Familiarity {
  strangeness: number;
  distance: number;
}

/** What training gives. Labels count from 0. */
export interface Fit {
  /** A hash of all that it was trained on, so the same labels need not be learned twice. */
  id: string;
  /** The features that it was trained on, and so the only ones that it fits. */
  featureKey: string;
  input: Reduction;
  /** The last layer has the calibration in it. */
  layers: Layer[];
  memory: Memory;
  /** Missing if there were too few examples to tell. */
  familiarity?: Familiarity;
  /** How many examples the scores rest on. */
  checked: number;
  accuracy?: number;
  scores: LabelScores[];
}

export interface KnownLabel {
  /** From the top of the tree down. */
  names: string[];
  /** How many images had it, which may be more than the memory holds. */
  images: number;
  examples: Blob[];
}

/** A fit, and all that another project needs to know about its labels. */
export interface Classifier extends Fit {
  name: string;
  labels: KnownLabel[];
  /** Goes with it to another project, if its features are those of a trained network. */
  network?: TrainedNetwork;
  /** Of the labels, and of the branches above them. */
  details: { label: string; details: LabelDetails }[];
  /** The taxa above those labels that begin with a known taxon. */
  lineages: { name: string; lineage: string[] }[];
}

/** Predictions that are scored over this are called sure. */
export const SURE_SCORE = 0.9;

const EVEN_CHANCE = 0.5;

/** The memory is most of a classifier's file, at a byte for each input. */
export const MOST_REMEMBERED = 20_000;

/** Inputs are stored in steps of 1 / this, which is far finer than the noise that training adds. */
const QUANTISATION_SCALE = 16;

export function quantiseInputs({ rows, columns, values }: Matrix): Descriptors {
  const quantised = descriptors(rows, columns);
  for (let at = 0; at < values.length; at++) quantised.values[at] = toByte(QUANTISATION_SCALE * values[at]);
  return quantised;
}

export function restoreInputs(quantised: Descriptors): Matrix {
  const inputs = toMatrix(quantised);
  for (let at = 0; at < inputs.values.length; at++) inputs.values[at] /= QUANTISATION_SCALE;
  return inputs;
}

/** A row of probabilities for each row of inputs. */
export function probabilitiesOf(simd: Simd, layers: Layer[], inputs: Matrix): Matrix {
  const probabilities = forward(simd, layers, inputs);
  for (let i = 0; i < probabilities.rows; i++) softmax(row(probabilities, i));
  return probabilities;
}

/** The highest score that so many checked examples can vouch for, by Laplace's rule of succession. */
export function highestScore({ checked, familiarity, scores }: Fit): number {
  // One that knows a single label, or finds nothing unfamiliar, would be just as sure of every other kind.
  const isBlind = !familiarity || scores.length === 1;
  return isBlind ? EVEN_CHANCE : (checked + 1) / (checked + 2);
}

export function largestAt(values: Float32Array): number {
  let largest = 0;
  for (let j = 1; j < values.length; j++) if (values[j] > values[largest]) largest = j;
  return largest;
}
