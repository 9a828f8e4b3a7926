import { applyAffine, type Affine, type Point } from './affine.ts';

/** A rectangle on a photo, in its pixels, right and bottom exclusive, then turned clockwise about its middle. */
export interface Box {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
  /** Degrees. */
  rotate: number;
}

export interface Size {
  width: number;
  height: number;
}

export const wholeBox = ({ width, height }: Size): Box => ({ x0: 0, y0: 0, x1: width, y1: height, rotate: 0 });

export const sizeOf = ({ x0, y0, x1, y1 }: Box): Size => ({ width: x1 - x0, height: y1 - y0 });

/** The area that two boxes share, leaving aside how they are turned. */
export function overlap(a: Box, b: Box): number {
  const width = Math.min(a.x1, b.x1) - Math.max(a.x0, b.x0);
  return Math.max(0, width) * Math.max(0, Math.min(a.y1, b.y1) - Math.max(a.y0, b.y0));
}

export const areaOf = (box: Box): number => overlap(box, box);

/** From an upright image of that size, which shows the box, to the photo. */
export function boxToPhoto({ x0, y0, x1, y1, rotate }: Box, { width, height }: Size): Affine {
  const radians = (rotate * Math.PI) / 180;
  const cos = Math.cos(radians);
  const sin = Math.sin(radians);
  const across = (x1 - x0) / width;
  const down = (y1 - y0) / height;
  const a = across * cos;
  const b = across * sin;
  const c = -down * sin;
  const d = down * cos;
  return [a, b, c, d, (x0 + x1 - a * width - c * height) / 2, (y0 + y1 - b * width - d * height) / 2];
}

const UNIT_CORNERS: Point[] = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

/** The upright box of whole pixels around a turned one, kept within the photo. */
export function boundsOf(box: Box, photo: Size): Box {
  const transform = boxToPhoto(box, { width: 1, height: 1 });
  const corners = UNIT_CORNERS.map((corner) => applyAffine(transform, corner));
  const xs = corners.map(([x]) => x);
  const ys = corners.map(([, y]) => y);
  return {
    x0: Math.max(0, Math.floor(Math.min(...xs))),
    y0: Math.max(0, Math.floor(Math.min(...ys))),
    x1: Math.min(photo.width, Math.ceil(Math.max(...xs))),
    y1: Math.min(photo.height, Math.ceil(Math.max(...ys))),
    rotate: 0,
  };
}
