import type { Size } from '../math/box.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Descriptors } from '../math/neighbours.ts';
import type { Plane } from '../math/simd.ts';
import { gridFeatures, onAnimal, type Features, type SiftOptions } from './features.ts';
import { uprightFrames, type LearnedDescriptor } from './learning/descriptor.ts';
import type { Pose } from './poses.ts';
import { PRESETS, type Preset } from './presets.ts';

/** One kind of local feature: SIFT on some regions, a stage of the network, or a learned one. It is part of stored keys. */
export type Layer = SiftOptions['regions'] | 1 | 2 | 3 | `learned ${string}`;

/** What other workers can compute from one crop, drawn at a given size. */
export interface CropReader {
  localFeatures(size: Size, options: SiftOptions): Promise<Features>;
  maps(size: Size, outputs: string[]): Promise<{ map: Matrix; across: number }[]>;
  /** Its round SIFT features, if they are stored. */
  storedFeatures(): Promise<Features | undefined>;
  /** What the learned descriptor makes of the patches at these frames. */
  describe(size: Size, frames: Float32Array, pose?: Pose): Promise<Descriptors>;
}

/** A way to get local features from a crop. */
export interface Extractor {
  layers: Layer[];
  /** The network that must be loaded for the reader's `maps` or `describe`. */
  network?: 'resnet' | LearnedDescriptor;
  /** The features of each layer, placed in a working image of that size. */
  extract(reader: CropReader, preset: Preset, size: Size, mask?: Plane): Promise<Features[]>;
}

export const MOST_KEYPOINTS = 1000;

function siftExtractor(regions: SiftOptions['regions']): Extractor {
  return {
    layers: [regions],
    async extract(reader, preset, size, mask) {
      const { upright, isFluke } = PRESETS[preset];
      return [await reader.localFeatures(size, { regions, upright, most: MOST_KEYPOINTS, fluke: isFluke, mask })];
    },
  };
}

export const ROUND_SIFT = siftExtractor('round');
export const AFFINE_SIFT = siftExtractor('affine');

/** The keypoints of round SIFT, with other descriptors. */
export function learnedExtractor(descriptor: LearnedDescriptor): Extractor {
  return {
    layers: [`learned ${descriptor.hash}`],
    network: descriptor,
    async extract(reader, preset, size, mask) {
      const sift = (await reader.storedFeatures()) ?? (await ROUND_SIFT.extract(reader, preset, size, mask))[0];
      const frames = descriptor.isUpright ? uprightFrames(sift.frames) : sift.frames;
      const { width, height, edge } = sift;
      const descriptors = await reader.describe({ width, height }, frames);
      const posed = [];
      for (const { pose, frames } of sift.posed ?? [])
        posed.push({ pose, frames, descriptors: await reader.describe({ width, height }, frames, pose) });
      return [{ width, height, frames, edge, descriptors, posed }];
    },
  };
}

/** About the paper's 224 by 224, so that the three stages give about its 3,136, 784 and 196 features. */
function networkSize({ width, height }: Size): Size {
  const shrink = 224 / Math.sqrt(width * height);
  return { width: 16 * Math.round((shrink * width) / 16), height: 16 * Math.round((shrink * height) / 16) };
}

const STAGES: Layer[] = [1, 2, 3];

/** All the stages come from one run of the network. */
export const NETWORK_STAGES: Extractor = {
  layers: STAGES,
  network: 'resnet',
  async extract(reader, _preset, size, mask) {
    const outputs = STAGES.map((stage) => `stage${stage}`);
    const maps = await reader.maps(networkSize(size), outputs);
    return maps.map(({ map, across }) => onAnimal(gridFeatures(map, across, size.width, size.height), mask));
  },
};
