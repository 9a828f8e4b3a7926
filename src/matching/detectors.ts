import type { Plane, Planes } from '../math/simd.ts';
import { LEVELS_PER_OCTAVE, sigmaOf, type Region, type ScaleSpace } from './scale-space.ts';

export type Keypoint = Region & { strength: number };

/** Finds regions with no threshold, strongest first. */
export type Detector = (space: ScaleSpace) => Keypoint[];

const BORDER = 3;
/** Only keeps rounding in a flat area from counting as structure. */
const FLAT = 1e-9;
const HARRIS_ALPHA = 0.05;

function harrisResponse(planes: Planes, level: Plane, sigma: number): Plane {
  const products = [0, 1, 2].map(() => planes.blank(level.width, level.height));
  const { width, height, values } = level;
  const [dxx, dxy, dyy] = products.map((plane) => plane.values);
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) {
      const dx = values[at + 1] - values[at - 1];
      const dy = values[at + width] - values[at - width];
      dxx[at] = dx * dx;
      dxy[at] = dx * dy;
      dyy[at] = dy * dy;
    }
  }
  const sums = products.map((plane) => planes.blur(plane, sigma));
  const [xx, xy, yy] = sums.map((plane) => plane.values);
  const gain = sigma ** 4;
  for (let at = 0; at < xx.length; at++) {
    xx[at] = gain * (xx[at] * yy[at] - xy[at] * xy[at] - HARRIS_ALPHA * (xx[at] + yy[at]) ** 2);
  }
  return sums[0];
}

/** Where a parabola through three values peaks, from the middle one. */
const peak = (before: number, at: number, after: number) => (after - before) / (2 * (2 * at - before - after)) || 0;

/**
 * Collects the maxima of a response in each level. `selectScale` gives a maximum's offset in levels, or nothing if its
 * scale is not the characteristic one. Large regions are favoured, since they survive blur and compression.
 */
function maxima(
  { planes, octaves }: ScaleSpace,
  examine: (levels: Plane[]) => {
    response: (level: number) => Plane;
    beside?: (level: number) => [Plane, Plane];
    selectScale: (level: number, at: number) => number | undefined;
  },
): Keypoint[] {
  const found: Keypoint[] = [];
  octaves.forEach((levels, octave) => {
    const { response, beside, selectScale } = examine(levels);
    const stride = 1 << octave;
    for (let level = 1; level <= LEVELS_PER_OCTAVE; level++) {
      const plane = response(level);
      const places = planes.maxima(plane, BORDER, FLAT, beside?.(level));
      const { width, values } = plane;
      for (const at of places) {
        const offset = selectScale(level, at);
        if (offset === undefined) continue;
        const sigma = sigmaOf(level + offset) * stride;
        found.push({
          x: ((at % width) + peak(values[at - 1], values[at], values[at + 1])) * stride,
          y: (Math.floor(at / width) + peak(values[at - width], values[at], values[at + width])) * stride,
          sigma,
          shape: [1, 0, 0, 1],
          strength: values[at] * sigma * sigma,
        });
      }
    }
  });
  return found.sort((a, b) => b.strength - a.strength);
}

/** Blobs: maxima of the Hessian's determinant, normalised for scale, over position and scale. */
export const hessian: Detector = (space) =>
  maxima(space, (levels) => {
    const responses = levels.map((plane, level) => space.planes.hessian(plane, sigmaOf(level) ** 4));
    return {
      response: (level) => responses[level],
      beside: (level) => [responses[level - 1], responses[level + 1]],
      selectScale: (level, at) =>
        peak(responses[level - 1].values[at], responses[level].values[at], responses[level + 1].values[at]),
    };
  });

/** Corners: Harris maxima, at the scale where the Laplacian peaks (Mikolajczyk and Schmid 2004). */
export const harris: Detector = (space) =>
  maxima(space, (levels) => ({
    response: (level) => harrisResponse(space.planes, levels[level - 1], sigmaOf(level)),
    selectScale(level, at) {
      const [finer, here, coarser] = [level - 1, level, level + 1].map((near) => {
        const { width, values } = levels[near];
        const sum = values[at - 1] + values[at + 1] + values[at - width] + values[at + width];
        return sigmaOf(near) ** 2 * Math.abs(sum - 4 * values[at]);
      });
      return here > finer && here > coarser ? peak(finer, here, coarser) : undefined;
    },
  }));
