import resnet18 from '../../models/resnet18.json' with { type: 'json' };
import type { Pixels } from '../images/pixels.ts';
import { filled, levelled, padded, type Framed, type Framing } from '../images/views.ts';
import { normalise } from '../math/matrix.ts';

export type RecipeName = 'specimen' | 'photo' | 'paper';

/** How an image becomes a feature vector. */
export interface Recipe {
  /** Raise it when a change alters the features, so that stored ones are computed again. */
  revision: number;
  network: keyof typeof resnet18.cuts;
  framing: Framing;
  side: number;
  /** The stages whose channel means are joined, then averaged over the views. */
  stages: number[];
  /** Applied, in place, to the network's values. */
  rescale: (means: Float32Array) => void;
  /** How many size values follow the network's. */
  sizes: number;
  /** Whether PCA evens out its components; see `Reduction`. */
  whiten: boolean;
}

/** Evens out rare strong responses against common weak ones. Channel means are never negative. */
function squareRoots(means: Float32Array): void {
  means.forEach((mean, channel) => (means[channel] = Math.sqrt(mean)));
}

const wholeNetwork = { network: 'resnet18.onnx' as const, stages: [4], rescale: normalise, sizes: 0 };

export const RECIPES: Record<RecipeName, Recipe> = {
  specimen: {
    revision: 1,
    network: 'resnet18-stage3.onnx',
    framing: levelled,
    side: 64,
    stages: [2, 3],
    rescale: squareRoots,
    sizes: 3,
    whiten: true,
  },
  photo: { ...wholeNetwork, revision: 1, framing: filled, side: 224, whiten: true },
  paper: { ...wholeNetwork, revision: 1, framing: padded, side: 128, whiten: false },
};

/** Names the weights and the preparation: features with one key are interchangeable. */
export function featureKey(name: RecipeName): string {
  return `${name}-${RECIPES[name].revision}-${resnet18.sha256.slice(0, 8)}`;
}

/** Scales three colour planes, in place, as the network was trained. */
export function standardise(view: Float32Array): void {
  const plane = view.length / 3;
  for (let channel = 0; channel < 3; channel++) {
    const mean = 255 * resnet18.mean[channel];
    const scale = 1 / (255 * resnet18.deviation[channel]);
    for (let i = channel * plane; i < (channel + 1) * plane; i++) view[i] = (view[i] - mean) * scale;
  }
}

/** The recipe's views of an image, ready for the network. */
export function prepare(image: Pixels, { framing, side }: Recipe): Framed {
  const framed = framing(image, side);
  framed.views.forEach(standardise);
  return framed;
}
