import { applyAffine, compose, invert } from '../math/affine.ts';
import { boxToPhoto, type Box, type Size } from '../math/box.ts';
import type { Plane, Simd } from '../math/simd.ts';
import { findBackground } from './background.ts';
import type { Pixels } from './pixels.ts';

/** The box's colour planes at that size, from an image that shows the part of the photo that it `covers`. */
export function cropPlanes(simd: Simd, image: Pixels, covers: Box, box: Box, size: Size): Float32Array<ArrayBuffer> {
  const transform = compose(invert(boxToPhoto(covers, image)), boxToPhoto(box, size));
  const [a, b, c, d] = transform;
  const centre = applyAffine(transform, [size.width / 2, size.height / 2]);
  const window = { columns: size.width, rows: size.height, centre, right: [a, b], down: [c, d] } as const;
  return simd.resample(image, window, findBackground(image).colour);
}

/** Rec. 601 luma, from 0 to 255. */
export function toGrey(planes: Float32Array, { width, height }: Size): Plane {
  const values = new Float32Array(width * height);
  for (let at = 0; at < values.length; at++) {
    values[at] = 0.299 * planes[at] + 0.587 * planes[at + values.length] + 0.114 * planes[at + 2 * values.length];
  }
  return { width, height, values };
}
