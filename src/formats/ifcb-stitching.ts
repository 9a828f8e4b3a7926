import { mean } from 'd3-array';
import type { Adc, Roi } from './ifcb.ts';

/** Halves overlap by more than this, in pixels, along both axes. */
const OVERLAP = 2;

/** An object goes by the id of its first image. */
export interface IfcbObject {
  first: Roi;
  /** The images that are its other parts, and so no objects of their own. As in pyifcb, only one is drawn. */
  others: Roi[];
}

export interface Grey {
  width: number;
  height: number;
  data: Uint8Array;
}

function areHalves(a: Roi, b: Roi): boolean {
  const across = a.x < b.x + b.width - OVERLAP && b.x < a.x + a.width - OVERLAP;
  const down = a.y < b.y + b.height - OVERLAP && b.y < a.y + a.height - OVERLAP;
  return !a.damaged && !b.damaged && a.trigger === b.trigger && across && down;
}

/** Old instruments may cut one object into overlapping images of one trigger. */
export function objectsOf({ style, rois }: Adc): IfcbObject[] {
  const objects: IfcbObject[] = [];
  rois.forEach((roi, i) => {
    if (style === 'old' && i > 0 && areHalves(rois[i - 1], roi)) objects.at(-1).others.push(roi);
    else objects.push({ first: roi, others: [] });
  });
  return objects;
}

/** The mean of the pixels that border on the gaps, which is pyifcb's infill. */
function infillOf({ width, height, data }: Grey, covered: Uint8Array): number {
  const isInside = (x: number, y: number) => x >= 0 && x < width && y >= 0 && y < height;
  const around = (x: number, y: number, test: (x: number, y: number) => boolean) =>
    test(x - 1, y) || test(x + 1, y) || test(x, y - 1) || test(x, y + 1);
  const isGap = (x: number, y: number) => isInside(x, y) && !covered[y * width + x];
  const isDilated = (x: number, y: number) => isInside(x, y) && (isGap(x, y) || around(x, y, isGap));
  const isBoundary = (x: number, y: number) => isDilated(x, y) && around(x, y, (u, v) => !isDilated(u, v));
  // The outermost pixels go by their inner neighbours, so that the image's own edge is no boundary.
  const inward = (position: number, length: number) => Math.max(1, Math.min(length - 2, position));
  const border = data.filter(
    (_, at) => covered[at] && isBoundary(inward(at % width, width), inward(Math.floor(at / width), height)),
  );
  return Math.round(mean(border) ?? mean(data.filter((_, at) => covered[at]))!);
}

/** An object's pixels. Two halves lie as they did in the camera's frame, the second on top. */
export function imageOf({ first, others }: IfcbObject, roiFile: Uint8Array): Grey {
  const pixelsOf = ({ start, width, height }: Roi) => roiFile.subarray(start, start + width * height);
  if (others.length === 0) return { width: first.width, height: first.height, data: pixelsOf(first) };
  const halves = [first, others[0]];
  const left = Math.min(...halves.map(({ x }) => x));
  const top = Math.min(...halves.map(({ y }) => y));
  const width = Math.max(...halves.map((half) => half.x + half.width)) - left;
  const height = Math.max(...halves.map((half) => half.y + half.height)) - top;
  const data = new Uint8Array(width * height);
  const covered = new Uint8Array(width * height);
  for (const half of halves) {
    const pixels = pixelsOf(half);
    for (let row = 0; row < half.height; row++) {
      const at = (half.y - top + row) * width + half.x - left;
      data.set(pixels.subarray(row * half.width, (row + 1) * half.width), at);
      covered.fill(1, at, at + half.width);
    }
  }
  const infill = infillOf({ width, height, data }, covered);
  return { width, height, data: data.map((value, at) => (covered[at] ? value : infill)) };
}
