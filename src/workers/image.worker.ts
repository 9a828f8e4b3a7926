import { transfer } from 'comlink';
import { simd } from '../compute/cpu/simd.ts';
import { buffersOf, prepare, standardise } from '../embedding/prepare.ts';
import { recipeOf, type RecipeChoice } from '../embedding/recipes.ts';
import { findBackground } from '../images/background.ts';
import { clean, glance, type Cleaning } from '../images/cleaning.ts';
import { convert, rangeOf } from '../images/convert.ts';
import { cropPlanes, toGrey } from '../images/crop.ts';
import { cutOut, decode, inspect } from '../images/decode.ts';
import type { Header } from '../images/header.ts';
import { siftFeatures, type Features, type SiftOptions } from '../matching/features.ts';
import { guessPigment } from '../matching/pigment.ts';
import { describeEdge, traceEdge } from '../matching/trailing-edge.ts';
import type { Box, Size } from '../math/box.ts';
import { seededRandom } from '../math/random.ts';
import type { Source } from '../project/core/machine.ts';
import { answer } from './spawn.ts';

const api = {
  inspect: (bytes: Uint8Array<ArrayBuffer>, header: Header, previews: boolean) =>
    inspect(bytes, header, previews).catch(({ message }: Error) => ({ reason: message })),
  convert,
  rangeOf,
  glance: async (file: Blob) => glance(await decode(file)),
  background: async (file: Blob) => findBackground(await decode(file)),
  async prepare(file: Blob, recipe: RecipeChoice, cleaning: Cleaning, seed?: number) {
    const distort = seed === undefined ? undefined : seededRandom(seed);
    const prepared = prepare(simd, clean(await decode(file), cleaning), recipeOf(recipe), distort);
    return transfer(prepared, buffersOf(prepared));
  },
  async sift({ blob, covers }: Source, box: Box, size: Size, options: SiftOptions): Promise<Features> {
    const { mask, fluke, regions } = options;
    const colours = cropPlanes(simd, await decode(blob), covers, box, size);
    const grey = toGrey(colours, size);
    const features = siftFeatures(simd, grey, options);
    if (!mask || !fluke || regions !== 'round') return features;
    return {
      ...features,
      edge: describeEdge(simd, traceEdge(simd, grey, colours, mask)),
      pigment: guessPigment(grey, mask),
    };
  },
  async view({ blob, covers }: Source, box: Box, size: Size) {
    const view = cropPlanes(simd, await decode(blob), covers, box, size);
    standardise(view);
    return view;
  },
  cutOut,
};

export type ImageWorker = typeof api;
answer(api);
