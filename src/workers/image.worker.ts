import { expose, transfer } from 'comlink';
import { prepare, RECIPES, type RecipeName } from '../embedding/recipes.ts';
import { findBackground } from '../images/background.ts';
import { decode, inspect } from '../images/decode.ts';
import type { Header } from '../images/header.ts';

const api = {
  inspect: (bytes: Uint8Array<ArrayBuffer>, header: Header) =>
    inspect(bytes, header).catch(({ message }: Error) => ({ reason: message })),
  background: async (file: Blob) => findBackground(await decode(file)),
  async prepare(file: Blob, recipe: RecipeName) {
    const framed = prepare(await decode(file), RECIPES[recipe]);
    const buffers = framed.views.map(({ buffer }) => buffer);
    return transfer(framed, buffers);
  },
};

export type ImageWorker = typeof api;
expose(api);
