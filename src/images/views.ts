import type { Simd } from '../math/simd.ts';
import { findBackground } from './background.ts';
import type { Pixels } from './pixels.ts';
import { findPose } from './pose.ts';

/** What a model is shown of one image: square views as planes, and measurements that scaling would lose. */
export interface Framed {
  views: Float32Array<ArrayBuffer>[];
  sizes: number[];
}

export type Framing = (simd: Simd, image: Pixels, side: number) => Framed;

/** Beyond this, enlarging a speck shows the network its pixels instead of its shape. */
const LARGEST_ENLARGEMENT = 2;

/** Centred on a square of its background; shrunk if larger, never enlarged (Schröder and Kiko 2022). */
export const padded: Framing = (simd, image, side) => {
  const step = Math.max(1, image.width / side, image.height / side);
  // An unscaled image lands on whole pixels, so that it is copied and not blurred.
  const middle = (size: number) => (step === 1 ? Math.floor(size / 2) : size / 2);
  const centre = [middle(image.width), middle(image.height)] as const;
  const view = simd.resample(
    image,
    { columns: side, rows: side, centre, right: [step, 0], down: [0, step] },
    findBackground(image).colour,
  );
  return { views: [view], sizes: [] };
};

/**
 * Turned so that its long axis is level, and fitted to the square. A second view is half a turn round, since it is
 * often unclear which end is the heavy one.
 */
export const levelled: Framing = (simd, image, side) => {
  const { colour } = findBackground(image);
  const { centre, along, across, length, area, contrast } = findPose(image, colour);
  const step = Math.max(length / side, 1 / LARGEST_ENLARGEMENT);
  const right = [step * along[0], step * along[1]] as const;
  const down = [step * across[0], step * across[1]] as const;
  const view = simd.resample(image, { columns: side, rows: side, centre, right, down }, colour);
  const turned = view.slice();
  for (let start = 0; start < view.length; start += side * side) turned.subarray(start, start + side * side).reverse();
  return { views: [view, turned], sizes: [area, length, contrast].map(Math.log) };
};

/** Upright and whole, with its proportions kept and its background around it. */
export const fitted: Framing = (simd, image, side) => {
  const { width, height } = image;
  const { colour } = findBackground(image);
  const { length, area, contrast } = findPose(image, colour);
  const step = Math.max(width, height) / side;
  const window = {
    columns: side,
    rows: side,
    centre: [width / 2, height / 2],
    right: [step, 0],
    down: [0, step],
  } as const;
  return { views: [simd.resample(image, window, colour)], sizes: [area, length, contrast].map(Math.log) };
};

/** Upright and stretched to fill the frame, so that nothing is cropped and no border is invented. */
export const filled: Framing = (simd, image, side) => {
  const { width, height } = image;
  const window = {
    columns: side,
    rows: side,
    centre: [width / 2, height / 2],
    right: [width / side, 0],
    down: [0, height / side],
  } as const;
  return { views: [simd.resample(image, window, findBackground(image).colour)], sizes: [] };
};
