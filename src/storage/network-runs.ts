import type { TrainedModel } from '../sorting/learning/trained-model.ts';
import type { CurvePoint, Progress } from '../training/epochs.ts';
import type { TrainerState } from '../training/trainer.ts';

/** Fixed when a training starts, so that sorting can go on meanwhile. The model has no hash yet. */
export interface NetworkPlan {
  model: TrainedModel;
  /** By key, the held-out ones included. */
  images: BigUint64Array<ArrayBuffer>;
  /** For supervised training: each image's class, from 0. */
  labels?: Int32Array;
  dimensions: number;
  seed: number;
}

/** How a classifier did on held-out images, with the network's features and with those that were in use. */
export interface NetworkTest {
  images: number;
  trained: number;
  before: number;
}

export interface NetworkRun {
  plan: NetworkPlan;
  /** One for each stage. */
  curves: CurvePoint[][];
  /** Present once it has ended. There is no test if too few images had a label. */
  result?: { hash: string; test?: NetworkTest };
}

export interface NetworkCheckpoint {
  stage: number;
  /** As it was when the stage began. */
  network: Uint8Array;
  progress: Progress;
  state: TrainerState;
}
