import dinov2 from '../../models/dinov2.json' with { type: 'json' };
import resnet18 from '../../models/resnet18.json' with { type: 'json' };
import type { Distortion } from '../images/augment.ts';
import { filled, fitted, levelled, padded, type Framing } from '../images/views.ts';
import { normalise } from '../math/matrix.ts';
import type { TrainedModel } from '../sorting/learning/trained-model.ts';

export type RecipeName =
  'specimen' | 'specimen-0.2' | 'photo' | 'paper' | 'dinov2' | 'dinov2-specimen' | 'joined' | 'imported';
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

export type RecipeChoice = RecipeName | OwnModel | TrainedModel;

/** What the settings and the screens call a recipe. */
export type ChoiceName = RecipeName | 'own' | 'trained';

export const isTrained = (choice: RecipeChoice): choice is TrainedModel =>
  typeof choice !== 'string' && 'base' in choice;

/** How one network is applied to an image. */
export interface Look extends Normalisation {
  network: NetworkFile | 'own';
  /** What a processor runs instead: the network on Baleen's integer kernels, or a quantised file of it. */
  onCpu?: 'integers' | NetworkFile;
  framing: Framing;
  side: number;
  /** The outputs that are joined, then averaged over the views. */
  outputs: string[];
  /** Applied, in place, to the network's values. */
  rescale: (values: Float32Array) => void;
  /** How an augmented view is made. */
  distortion: Distortion;
  /** For one image, and fewer where quicker kernels do the work. Forecasts of the time left are based on it. */
  gigaflops: number;
}

/** How an image becomes a feature vector. */
export interface Recipe {
  /** The name in its feature key, if that is not its own. */
  keyName?: string;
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

const tilted: Distortion = { turn: 0.3, strength: 1, flipsOver: false };
const spun: Distortion = { ...tilted, turn: Math.PI };
const upright = { ...IMAGENET, rescale: normalise, distortion: tilted };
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
const dinov2Specimen: Look = { ...wholeDinov2, framing: fitted, side: 168, distortion: spun, gigaflops: 6.6 };

/** Gives DINOv2's values about the spread that the ResNet's have, so that neither drowns the other. */
function toResnetSpread(values: Float32Array): void {
  normalise(values);
  for (let at = 0; at < values.length; at++) values[at] *= 5;
}

const general = { revision: 1, sizes: 0, whiten: true };

export const RECIPES: Record<RecipeName, Recipe> = {
  specimen: { ...general, revision: 2, sizes: 3, looks: [{ ...resnetSpecimen, onCpu: 'integers', gigaflops: 0.2 }] },
  // Its rounding shifts the features, so projects and heads that were made with it need it still.
  'specimen-0.2': { ...general, keyName: 'specimen', sizes: 3, looks: [resnetSpecimen] },
  'dinov2-specimen': { ...general, sizes: 3, looks: [dinov2Specimen] },
  joined: { ...general, sizes: 3, looks: [resnetSpecimen, { ...dinov2Specimen, rescale: toResnetSpread }] },
  photo: { ...general, looks: [{ ...wholeResnet, framing: filled, side: 224, gigaflops: 3.6 }] },
  dinov2: { ...general, looks: [{ ...wholeDinov2, framing: filled, side: 224, gigaflops: 12.2 }] },
  imported: { ...general, whiten: false, looks: [] },
  paper: {
    ...general,
    whiten: false,
    looks: [{ ...wholeResnet, framing: padded, side: 128, distortion: spun, gigaflops: 1.2 }],
  },
};

/** The output of a trained network that has a projection. */
export const PROJECTED = 'projected';

/** Photographs are trained at a smaller size than they are embedded at otherwise, since the time goes with the area. */
export const TRAINABLE_LOOKS: Record<TrainedModel['base'], Look> = {
  specimen: { ...resnetSpecimen, onCpu: undefined, distortion: { ...tilted, flipsOver: true } },
  photo: { ...wholeResnet, framing: filled, side: 128, gigaflops: 1.2 },
};

/** Labels already say what to ignore, and strong distortions would only slow the learning. */
const SUPERVISED_DISTORTION = { turn: 0.15, strength: 0.4 };

function trainedRecipe({ base, learned, projection }: TrainedModel): Recipe {
  const look = { ...TRAINABLE_LOOKS[base] };
  if (learned === 'supervised') look.distortion = { ...look.distortion, ...SUPERVISED_DISTORTION };
  if (projection === 'pca') return { ...RECIPES[base], looks: [look] };
  return { ...RECIPES[base], whiten: false, looks: [{ ...look, outputs: [PROJECTED], rescale: normalise }] };
}

export function recipeOf(choice: RecipeChoice): Recipe {
  if (typeof choice === 'string') return RECIPES[choice];
  if (isTrained(choice)) return trainedRecipe(choice);
  return { ...general, looks: [{ ...upright, ...choice, network: 'own', outputs: [], framing: fitted }] };
}

export function nameOf(choice: RecipeChoice): ChoiceName {
  if (typeof choice === 'string') return choice;
  return isTrained(choice) ? 'trained' : 'own';
}

export const gigaflopsOf = (choice: RecipeChoice): number =>
  recipeOf(choice).looks.reduce((sum, { gigaflops }) => sum + gigaflops, 0);

/** Names the weights and the preparation: features with one key are interchangeable. */
export function featureKey(choice: RecipeChoice): string {
  if (isTrained(choice)) return `trained-${choice.hash}`;
  if (typeof choice !== 'string')
    return ['own', choice.hash, choice.side, ...choice.mean, ...choice.deviation].join('-');
  const { keyName = choice, revision, looks } = RECIPES[choice];
  const hashes = looks.map(({ network }) => (network in dinov2.cuts ? dinov2 : resnet18).sha256.slice(0, 8));
  return [keyName, revision, ...hashes].join('-');
}
