import dinov2 from '../../models/dinov2.json' with { type: 'json' };
import resnet18 from '../../models/resnet18.json' with { type: 'json' };
import { filled, fitted, levelled, padded, type Framing } from '../images/views.ts';
import { normalise } from '../math/matrix.ts';

export type RecipeName = 'specimen' | 'photo' | 'paper' | 'dinov2' | 'dinov2-specimen' | 'joined' | 'imported';
export type NetworkFile = keyof typeof resnet18.cuts | keyof typeof dinov2.cuts;

/** What is taken from each colour, on a scale of 0 to 1, and what it is then divided by. */
export interface Normalisation {
  mean: number[];
  deviation: number[];
}

/** An ONNX file that a person brought. */
export interface OwnModel extends Normalisation {
  name: string;
  hash: string;
  side: number;
  gigaflops: number;
}

export type RecipeChoice = RecipeName | OwnModel;

/** How one network is applied to an image. */
export interface Look extends Normalisation {
  network: NetworkFile | 'own';
  /** The same network, quantised. Its features are so close that they share a feature key. */
  onCpu?: NetworkFile | 'own';
  framing: Framing;
  side: number;
  /** The outputs that are joined, then averaged over the views. */
  outputs: string[];
  /** Applied, in place, to the network's values. */
  rescale: (values: Float32Array) => void;
  /** How far an augmented view may be turned, in radians. */
  turn: number;
  /** For one image. Forecasts of the time left are based on it. */
  gigaflops: number;
}

/** How an image becomes a feature vector. */
export interface Recipe {
  /** Raise it when a change alters the features, so that stored ones are computed again. */
  revision: number;
  looks: Look[];
  /** How many size values follow the networks'. */
  sizes: number;
  /** Whether PCA evens out its components; see `Reduction`. */
  whiten: boolean;
}

/** Evens out rare strong responses against common weak ones. Channel means are never negative. */
function squareRoots(means: Float32Array): void {
  for (let channel = 0; channel < means.length; channel++) means[channel] = Math.sqrt(means[channel]);
}

/** Both networks were trained on it. */
export const IMAGENET: Normalisation = { mean: resnet18.mean, deviation: resnet18.deviation };

const upright = { ...IMAGENET, rescale: normalise, turn: 0.3 };
const wholeResnet = { ...upright, network: 'resnet18.onnx' as const, outputs: ['mean4'] };
const wholeDinov2 = { ...upright, network: 'dinov2.onnx' as const, outputs: ['summary12'] };
const resnetSpecimen: Look = {
  ...upright,
  network: 'resnet18-stage3.onnx',
  onCpu: 'resnet18-stage3-int8.onnx',
  framing: levelled,
  side: 64,
  outputs: ['mean2', 'mean3'],
  rescale: squareRoots,
  gigaflops: 0.46,
};
const dinov2Specimen: Look = { ...wholeDinov2, framing: fitted, side: 168, turn: Math.PI, gigaflops: 6.6 };

/** Gives DINOv2's values about the spread that the ResNet's have, so that neither drowns the other. */
function toResnetSpread(values: Float32Array): void {
  normalise(values);
  for (let at = 0; at < values.length; at++) values[at] *= 5;
}

const general = { revision: 1, sizes: 0, whiten: true };

export const RECIPES: Record<RecipeName, Recipe> = {
  specimen: { ...general, sizes: 3, looks: [resnetSpecimen] },
  'dinov2-specimen': { ...general, sizes: 3, looks: [dinov2Specimen] },
  joined: { ...general, sizes: 3, looks: [resnetSpecimen, { ...dinov2Specimen, rescale: toResnetSpread }] },
  photo: { ...general, looks: [{ ...wholeResnet, framing: filled, side: 224, gigaflops: 3.6 }] },
  dinov2: { ...general, looks: [{ ...wholeDinov2, framing: filled, side: 224, gigaflops: 12.2 }] },
  imported: { ...general, whiten: false, looks: [] },
  paper: {
    ...general,
    whiten: false,
    looks: [{ ...wholeResnet, framing: padded, side: 128, turn: Math.PI, gigaflops: 1.2 }],
  },
};

export function recipeOf(choice: RecipeChoice): Recipe {
  if (typeof choice === 'string') return RECIPES[choice];
  return { ...general, looks: [{ ...upright, ...choice, network: 'own', outputs: [], framing: fitted }] };
}

export const nameOf = (choice: RecipeChoice): RecipeName | 'own' => (typeof choice === 'string' ? choice : 'own');

export const gigaflopsOf = (choice: RecipeChoice): number =>
  recipeOf(choice).looks.reduce((sum, { gigaflops }) => sum + gigaflops, 0);

/** Names the weights and the preparation: features with one key are interchangeable. */
export function featureKey(choice: RecipeChoice): string {
  if (typeof choice !== 'string')
    return ['own', choice.hash, choice.side, ...choice.mean, ...choice.deviation].join('-');
  const { revision, looks } = RECIPES[choice];
  const hashes = looks.map(({ network }) => (network in dinov2.cuts ? dinov2 : resnet18).sha256.slice(0, 8));
  return [choice, revision, ...hashes].join('-');
}
