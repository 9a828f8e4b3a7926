import { transfer } from 'comlink';
import { simd } from '../compute/cpu/simd.ts';
import { buffersOf, prepare, standardise } from '../embedding/prepare.ts';
import { recipeOf, type RecipeChoice } from '../embedding/recipes.ts';
import { findBackground } from '../images/background.ts';
import { clean, summariseBorder, type Cleaning } from '../images/cleaning.ts';
import { convert, rangeOf } from '../images/convert.ts';
import { cropPlanes, toGrey } from '../images/crop.ts';
import { cutOut, decode, inspect } from '../images/decode.ts';
import type { Header } from '../images/header.ts';
import { cropFeatures } from '../matching/crop-features.ts';
import type { Features, SiftOptions } from '../matching/features.ts';
import { patchesAt } from '../matching/learning/patches.ts';
import { measuringSize, sharpnessOf } from '../matching/sharpness.ts';
import { sizeOf, type Box, type Size } from '../math/box.ts';
import { seededRandom } from '../math/random.ts';
import type { Source } from '../project/core/machine.ts';
import { answer } from './spawn.ts';

const api = {
  inspect: (bytes: Uint8Array<ArrayBuffer>, header: Header, previews: boolean) =>
    inspect(bytes, header, previews).catch(({ message }: Error) => ({ reason: message })),
  convert,
  rangeOf,
  summariseBorder: async (file: Blob) => summariseBorder(await decode(file)),
  background: async (file: Blob) => findBackground(await decode(file)),
  async prepare(file: Blob, recipe: RecipeChoice, cleaning: Cleaning, seed?: number) {
    const distort = seed === undefined ? undefined : seededRandom(seed);
    const prepared = prepare(simd, clean(await decode(file), cleaning), recipeOf(recipe), distort);
    return transfer(prepared, buffersOf(prepared));
  },
  async localFeatures({ blob, covers }: Source, box: Box, size: Size, options: SiftOptions): Promise<Features> {
    const colours = cropPlanes(simd, await decode(blob), covers, box, size);
    return cropFeatures(simd, toGrey(colours, size), colours, options);
  },
  async patches({ blob, covers }: Source, box: Box, size: Size, frames: Float32Array) {
    const patches = patchesAt(simd, toGrey(cropPlanes(simd, await decode(blob), covers, box, size), size), frames);
    return transfer(patches, [patches.values.buffer]);
  },
  async view({ blob, covers }: Source, box: Box, size: Size) {
    const view = cropPlanes(simd, await decode(blob), covers, box, size);
    standardise(view);
    return view;
  },
  async sharpness({ blob, covers }: Source, box: Box) {
    const size = measuringSize(sizeOf(box));
    return sharpnessOf(toGrey(cropPlanes(simd, await decode(blob), covers, box, size), size));
  },
  cutOut,
};

export type ImageWorker = typeof api;
answer(api);
