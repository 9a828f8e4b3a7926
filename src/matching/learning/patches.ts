import { descriptorRow, descriptors, toByte, type Descriptors } from '../../math/neighbours.ts';
import type { Plane, Simd } from '../../math/simd.ts';
import { FRAME, withScaleSpace } from '../features.ts';
import { samplePatch, type Region } from '../scale-space.ts';

export const PATCH_SIDE = 32;
export const PATCH_LENGTH = PATCH_SIDE ** 2;
/** A patch spans this many sigmas of its region, where SIFT spans 12. */
const PATCH_SIGMAS = 20;
const BLUR_SIGMAS = 0.6;
/** A patch's standard deviation, in bytes. */
export const PATCH_SCALE = 32;

/** A row for each frame: the pixels around it, less their mean and over their standard deviation. */
export function patchesAt(simd: Simd, image: Plane, frames: Float32Array): Descriptors {
  const patches = descriptors(frames.length / FRAME, PATCH_LENGTH);
  withScaleSpace(simd, image, (space) => {
    const patch = space.planes.blank(PATCH_SIDE, PATCH_SIDE);
    for (let i = 0; i < patches.rows; i++) {
      const [x, y, real, imaginary] = frames.subarray(FRAME * i, FRAME * (i + 1));
      const sigma = Math.hypot(real, imaginary);
      const [cos, sin] = [real / sigma, imaginary / sigma];
      const region: Region = { x, y, sigma, shape: [cos, -sin, sin, cos] };
      samplePatch(space, region, PATCH_SIGMAS / PATCH_SIDE, BLUR_SIGMAS, patch);
      standardise(patch.values, descriptorRow(patches, i));
    }
  });
  return patches;
}

function standardise(values: Float32Array, bytes: Int8Array): void {
  let total = 0;
  let squares = 0;
  for (let at = 0; at < PATCH_LENGTH; at++) {
    total += values[at];
    squares += values[at] * values[at];
  }
  const mean = total / PATCH_LENGTH;
  const gain = PATCH_SCALE / Math.sqrt(Math.max(0, squares / PATCH_LENGTH - mean * mean) + 1e-4);
  for (let at = 0; at < PATCH_LENGTH; at++) bytes[at] = toByte(gain * (values[at] - mean));
}
