import type { Provider } from '../embedding/network.ts';
import type { RecipeName } from '../embedding/recipes.ts';
import type { Background } from '../images/background.ts';
import type { Inspection } from '../images/decode.ts';
import type { Framed } from '../images/views.ts';
import type { Compute } from '../math/compute.ts';
import type { Matrix } from '../math/matrix.ts';

export interface Model {
  readonly provider: Provider;
  embed(images: Framed[]): Promise<Matrix>;
  stop(): void;
}

/** The work that a project hands to other workers. None of them touches storage. */
export interface Machine {
  compute(): Promise<Compute>;
  /** `pixels` is what decoding the file will take, which bounds how many are decoded at once. */
  inspect(bytes: Uint8Array<ArrayBuffer>, pixels: number): Promise<Inspection | { reason: string }>;
  background(file: Blob, pixels: number): Promise<Background>;
  prepare(file: Blob, pixels: number, recipe: RecipeName): Promise<Framed>;
  openModel(recipe: RecipeName): Promise<Model>;
}
