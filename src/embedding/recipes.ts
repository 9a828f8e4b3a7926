import resnet18 from '../../models/resnet18.json' with { type: 'json' };
import type { Pixels } from '../images/pixels.ts';
import { filled, levelled, padded, type Framed, type Framing } from '../images/views.ts';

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
  /** How many size values follow the network's. */
  sizes: number;
  /** Whether PCA evens out its components; see `Reduction`. */
  whiten: boolean;
}

export const RECIPES: Record<RecipeName, Recipe> = {
  specimen: {
    revision: 1,
    network: 'resnet18-stage3.onnx',
    framing: levelled,
    side: 80,
    stages: [2, 3],
    sizes: 3,
    whiten: true,
  },
  photo: { revision: 1, network: 'resnet18.onnx', framing: filled, side: 224, stages: [4], sizes: 0, whiten: true },
  paper: { revision: 1, network: 'resnet18.onnx', framing: padded, side: 128, stages: [4], sizes: 0, whiten: false },
};

/** Names the weights and the preparation: features with one key are interchangeable. */
export function featureKey(name: RecipeName): string {
  return `${name}-${RECIPES[name].revision}-${resnet18.sha256.slice(0, 8)}`;
}

/** The recipe's views of an image, normalised as the network was trained. */
export function prepare(image: Pixels, { framing, side }: Recipe): Framed {
  const framed = framing(image, side);
  const plane = side * side;
  for (const view of framed.views) {
    for (let channel = 0; channel < 3; channel++) {
      const mean = 255 * resnet18.mean[channel];
      const scale = 1 / (255 * resnet18.deviation[channel]);
      for (let i = channel * plane; i < (channel + 1) * plane; i++) view[i] = (view[i] - mean) * scale;
    }
  }
  return framed;
}
