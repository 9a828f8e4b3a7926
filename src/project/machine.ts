import type { Network, Provider } from '../embedding/network.ts';
import type { RecipeName } from '../embedding/recipes.ts';
import type { Background } from '../images/background.ts';
import type { Inspection } from '../images/decode.ts';
import type { Header } from '../images/header.ts';
import type { Framed } from '../images/views.ts';
import type { Features, SiftOptions } from '../matching/features.ts';
import type { Tools } from '../matching/searchers.ts';
import type { Box, Size } from '../math/box.ts';
import type { Compute } from '../math/compute.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Picture } from '../storage/image-store.ts';

export interface Model {
  readonly provider: Provider;
  embed(images: Framed[]): Promise<Matrix>;
  maps: Network['maps'];
  stop(): void;
}

/** An image file, and the part of the photo that it shows. */
export interface Source {
  blob: Blob;
  covers: Box;
}

/** The work that a project hands to other workers. None of them touches storage. */
export interface Machine {
  compute(): Promise<Compute>;
  inspect(bytes: Uint8Array<ArrayBuffer>, header: Header, previews: boolean): Promise<Inspection | { reason: string }>;
  background(picture: Picture): Promise<Background>;
  prepare(picture: Picture, recipe: RecipeName): Promise<Framed>;
  sift(source: Source, box: Box, size: Size, options: SiftOptions): Promise<Features>;
  /** The box at that size, ready for the network. */
  view(source: Source, box: Box, size: Size): Promise<Float32Array>;
  cutOut(photo: Picture, part: Box): Promise<Blob>;
  examiners: Tools['examiners'];
  /** How many tasks are worth having under way at once. */
  readonly threads: number;
  openModel(recipe: RecipeName): Promise<Model>;
}
