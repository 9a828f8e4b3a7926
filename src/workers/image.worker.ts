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
import { outlineSize } from '../images/outline.ts';
import { cropFeatures, type Drawer } from '../matching/crop-features.ts';
import type { Features, SiftOptions } from '../matching/features.ts';
import { patchesAt } from '../matching/learning/patches.ts';
import { posedPlane, turnedBox, type Pose } from '../matching/poses.ts';
import { measuringSize, sharpnessOf } from '../matching/sharpness.ts';
import { sizeOf, type Box, type Size } from '../math/box.ts';
import { seededRandom } from '../math/random.ts';
import type { Source } from '../project/core/machine.ts';
import { answer } from './spawn.ts';

async function drawerOf({ blob, covers }: Source, size: Size): Promise<Drawer> {
  const image = await decode(blob);
  return (box) => {
    const colours = cropPlanes(simd, image, covers, box, size);
    return { colours, grey: toGrey(colours, size) };
  };
}

const api = {
  inspect: (bytes: Uint8Array<ArrayBuffer>, header: Header, previews: boolean) =>
    inspect(bytes, header, previews).catch(({ message }: Error) => ({ reason: message })),
  convert,
  rangeOf,
  summariseBorder: async (file: Blob) => summariseBorder(await decode(file)),
  background: async (file: Blob) => findBackground(await decode(file)),
  outlineSize: async (file: Blob) => outlineSize(await decode(file)),
  async prepare(file: Blob, recipe: RecipeChoice, cleaning: Cleaning, seed?: number) {
    const distort = seed === undefined ? undefined : seededRandom(seed);
    const prepared = prepare(simd, clean(await decode(file), cleaning), recipeOf(recipe), distort);
    return transfer(prepared, buffersOf(prepared));
  },
  async localFeatures(source: Source, box: Box, size: Size, options: SiftOptions): Promise<Features> {
    return cropFeatures(simd, await drawerOf(source, size), box, options);
  },
  async patches(source: Source, box: Box, size: Size, frames: Float32Array, pose?: Pose) {
    const draw = await drawerOf(source, size);
    const { grey } = draw(turnedBox(box, pose?.turns ?? 0));
    const patches = patchesAt(simd, pose ? posedPlane(grey, pose) : grey, frames);
    return transfer(patches, [patches.values.buffer]);
  },
  async view({ blob, covers }: Source, box: Box, size: Size) {
    const view = cropPlanes(simd, await decode(blob), covers, box, size);
    standardise(view);
    return view;
  },
  async sharpness(source: Source, box: Box) {
    const draw = await drawerOf(source, measuringSize(sizeOf(box)));
    return sharpnessOf(draw(box).grey);
  },
  cutOut,
};

export type ImageWorker = typeof api;
answer(api);
