import type { Provider } from '../embedding/network.ts';
import type { RecipeName } from '../embedding/recipes.ts';
import type { Background } from '../images/background.ts';
import type { Inspection } from '../images/decode.ts';
import type { Header } from '../images/header.ts';
import type { Framed } from '../images/views.ts';
import type { Compute } from '../math/compute.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Picture } from '../storage/image-store.ts';

export interface Model {
  readonly provider: Provider;
  embed(images: Framed[]): Promise<Matrix>;
  stop(): void;
}

/** The work that a project hands to other workers. None of them touches storage. */
export interface Machine {
  compute(): Promise<Compute>;
  inspect(bytes: Uint8Array<ArrayBuffer>, header: Header): Promise<Inspection | { reason: string }>;
  background(picture: Picture): Promise<Background>;
  prepare(picture: Picture, recipe: RecipeName): Promise<Framed>;
  openModel(recipe: RecipeName): Promise<Model>;
}
