import type { Head } from './head.ts';

/** A shipped network after all of it was trained on a collection. Unless it is reduced by PCA, it ends in few values. */
export interface TrainedModel extends Pick<Head, 'learned' | 'projection' | 'images'> {
  /** Of its ONNX file. */
  hash: string;
  base: 'specimen' | 'photo';
  /** How often it saw each image. */
  epochs: number;
}

export interface TrainedNetwork {
  model: TrainedModel;
  file: Blob;
}

/** A tenth of the images. It goes by their keys, so in every project these are images that no network trained on. */
export const isHeldOut = (key: bigint): boolean => key % 10n === 0n;
