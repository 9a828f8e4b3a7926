import type { Network } from '../../embedding/network.ts';
import type { Provider } from '../../embedding/runtime.ts';
import type { Prepared } from '../../embedding/prepare.ts';
import type { NetworkFile, RecipeChoice } from '../../embedding/recipes.ts';
import type { Background } from '../../images/background.ts';
import type { Cleaning, BorderSummary } from '../../images/cleaning.ts';
import type { Inspection } from '../../images/decode.ts';
import type { Header } from '../../images/header.ts';
import type { Stretch } from '../../images/stretch.ts';
import type { OutlineSize } from '../../images/outline.ts';
import type { Pose } from '../../matching/poses.ts';
import type { Features, SiftOptions } from '../../matching/features.ts';
import type { Tools } from '../../matching/searchers.ts';
import type { Box, Size } from '../../math/box.ts';
import type { Compute } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Descriptors } from '../../math/neighbours.ts';
import type { LearningApi } from '../../sorting/learning/api.ts';
import type { Picture } from '../../storage/image-store.ts';
import type { TrainingApi } from '../../training/api.ts';

/** Large enough to keep the hardware busy, and small enough to pause soon. */
export function batchSize(provider: Provider, gigaflopsPerImage: number): number {
  const [gigaflops, most] = provider === 'webgpu' ? [200, 256] : [8, 64];
  return Math.max(1, Math.min(most, Math.round(gigaflops / gigaflopsPerImage)));
}

export interface Model {
  readonly provider: Provider;
  /** How many calls it works on at once. */
  readonly workers: number;
  embed(images: Prepared[]): Promise<Matrix>;
  /** Seconds for one view, in batches of that many. */
  time(batch: number): Promise<number>;
  maps: Network['maps'];
  stop(): void;
}

/** Workers that run a learned descriptor's network on patches. */
export interface Describer {
  describe(patches: Descriptors): Promise<Descriptors>;
  stop(): void;
}

/** Whichever network a kind of local feature needs. */
export type ExtractorModel = Partial<Pick<Model, 'maps'> & Describer> & Pick<Model, 'stop'>;

/** A worker that trains heads. Stopping it rejects the calls under way. */
export type Trainer = {
  [Name in keyof LearningApi]: (
    ...rest: Parameters<LearningApi[Name]>
  ) => Promise<Awaited<ReturnType<LearningApi[Name]>>>;
} & { stop: () => void; /** Leaves the cores to the screen for a moment. */ makeWay?: () => void };

/** A worker that trains a whole network. Stopping it rejects the calls under way. */
export type NetworkTrainer = TrainingApi & { stop: () => void };

/** An image file, and the part of the photo that it shows. */
export interface Source {
  blob: Blob;
  covers: Box;
}

/** The work that a project hands to other workers. None of them touches storage. */
export interface Machine {
  compute(): Promise<Compute>;
  inspect(bytes: Uint8Array<ArrayBuffer>, header: Header, previews: boolean): Promise<Inspection | { reason: string }>;
  convert(bytes: Uint8Array<ArrayBuffer>, header: Header, stretches: Stretch[]): Promise<Uint8Array<ArrayBuffer>>;
  rangeOf(bytes: Uint8Array<ArrayBuffer>, header: Header): Promise<Stretch>;
  summariseBorder(picture: Picture): Promise<BorderSummary>;
  background(picture: Picture): Promise<Background>;
  outlineSize(picture: Picture): Promise<OutlineSize>;
  /** With a seed, the view is an augmented one. */
  prepare(picture: Picture, recipe: RecipeChoice, cleaning: Cleaning, seed?: number): Promise<Prepared>;
  localFeatures(source: Source, box: Box, size: Size, options: SiftOptions): Promise<Features>;
  /** A row for each frame, from the box at that size. */
  patches(source: Source, box: Box, size: Size, frames: Float32Array, pose?: Pose): Promise<Descriptors>;
  /** The box at that size, ready for the network. */
  view(source: Source, box: Box, size: Size): Promise<Float32Array>;
  sharpness(source: Source, box: Box): Promise<number>;
  cutOut(source: Source, box: Box, side?: number, quality?: number): Promise<Blob>;
  examiners: Tools['examiners'];
  edgeSearchers: Tools['edgeSearchers'];
  /** How many tasks are worth having under way at once. */
  readonly threads: number;
  openModel(recipe: RecipeChoice, ownFile?: Blob): Promise<Model>;
  /** For its maps. `check` names an output with a known answer. One that `isAlone` is asked one thing at a time. */
  openNetwork(file: NetworkFile, check: string, isAlone?: boolean): Promise<Model>;
  openDescriber(network: Blob): Promise<Describer>;
  /** Whether the file is stored here, or within reach. */
  canLoad: (network: NetworkFile) => Promise<boolean>;
  /** A network that comes with Baleen, as ONNX. */
  modelFile(network: NetworkFile): Promise<Uint8Array>;
  openTrainer(): Trainer;
  openNetworkTrainer(): NetworkTrainer;
}
