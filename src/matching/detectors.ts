import type { Plane, Simd } from '../math/simd.ts';
import { LEVELS_PER_OCTAVE, sigmaOf, type Region, type ScaleSpace } from './scale-space.ts';

export type Found = Region & { strength: number };

/** Finds regions with no threshold, strongest first. */
export type Detector = (space: ScaleSpace, simd: Simd) => Found[];

const BORDER = 3;
/** Only keeps rounding in a flat area from counting as structure. */
const FLAT = 1e-9;
const HARRIS_ALPHA = 0.05;

/** The determinant of the Hessian, normalised for scale. */
function hessianResponse({ width, height, values }: Plane, sigma: number): Float32Array {
  const response = new Float32Array(values.length);
  const gain = sigma ** 4;
  for (let at = width + 1; at < (height - 1) * width - 1; at++) {
    const xx = values[at - 1] - 2 * values[at] + values[at + 1];
    const yy = values[at - width] - 2 * values[at] + values[at + width];
    const xy = (values[at + width + 1] - values[at + width - 1] - values[at - width + 1] + values[at - width - 1]) / 4;
    response[at] = gain * (xx * yy - xy * xy);
  }
  return response;
}

function harrisResponse(simd: Simd, { width, height, values }: Plane, sigma: number): Float32Array {
  const products = [0, 1, 2].map(() => ({ width, height, values: new Float32Array(values.length) }));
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
  const [xx, xy, yy] = products.map((plane) => simd.blur(plane, sigma).values);
  const gain = sigma ** 4;
  for (let at = 0; at < xx.length; at++) {
    xx[at] = gain * (xx[at] * yy[at] - xy[at] * xy[at] - HARRIS_ALPHA * (xx[at] + yy[at]) ** 2);
  }
  return xx;
}

function tops(value: number, response: Float32Array, at: number, width: number): boolean {
  for (let line = at - width; line <= at + width; line += width) {
    if (response[line - 1] > value || response[line] > value || response[line + 1] > value) return false;
  }
  return true;
}

/** Where a parabola through three values peaks, from the middle one. */
const peak = (before: number, at: number, after: number) => (after - before) / (2 * (2 * at - before - after)) || 0;

/**
 * Collects the maxima of a response in each level. `selectScale` gives a maximum's offset in levels, or nothing if its
 * scale is not the characteristic one. Large regions are favoured, since they survive blur and compression.
 */
function maxima(
  space: ScaleSpace,
  examine: (levels: Plane[]) => {
    response: (level: number) => Float32Array;
    selectScale: (level: number, at: number) => number | undefined;
  },
): Found[] {
  const found: Found[] = [];
  space.forEach((levels, octave) => {
    const { width, height } = levels[0];
    const { response, selectScale } = examine(levels);
    for (let level = 1; level <= LEVELS_PER_OCTAVE; level++) {
      const values = response(level);
      for (let y = BORDER; y < height - BORDER; y++) {
        for (let x = BORDER, at = y * width + x; x < width - BORDER; x++, at++) {
          const value = values[at];
          if (value <= FLAT || value <= values[at - 1] || value < values[at + 1]) continue;
          if (value <= values[at - width] || !tops(value, values, at, width)) continue;
          const offset = selectScale(level, at);
          if (offset === undefined) continue;
          const sigma = sigmaOf(level + offset) * 2 ** octave;
          found.push({
            x: (x + peak(values[at - 1], value, values[at + 1])) * 2 ** octave,
            y: (y + peak(values[at - width], value, values[at + width])) * 2 ** octave,
            sigma,
            shape: [1, 0, 0, 1],
            strength: value * sigma * sigma,
          });
        }
      }
    }
  });
  return found.sort((a, b) => b.strength - a.strength);
}

/** Blobs: maxima of the Hessian's determinant over position and scale. */
export const hessian: Detector = (space) =>
  maxima(space, (levels) => {
    const responses = levels.map((plane, level) => hessianResponse(plane, sigmaOf(level)));
    const { width } = levels[0];
    return {
      response: (level) => responses[level],
      selectScale(level, at) {
        const value = responses[level][at];
        const isPeak = tops(value, responses[level - 1], at, width) && tops(value, responses[level + 1], at, width);
        return isPeak ? peak(responses[level - 1][at], value, responses[level + 1][at]) : undefined;
      },
    };
  });

/** Corners: Harris maxima, at the scale where the Laplacian peaks (Mikolajczyk and Schmid 2004). */
export const harris: Detector = (space, simd) =>
  maxima(space, (levels) => ({
    response: (level) => harrisResponse(simd, levels[level - 1], sigmaOf(level)),
    selectScale(level, at) {
      const [finer, here, coarser] = [level - 1, level, level + 1].map((near) => {
        const { width, values } = levels[near];
        const sum = values[at - 1] + values[at + 1] + values[at - width] + values[at + width];
        return sigmaOf(near) ** 2 * Math.abs(sum - 4 * values[at]);
      });
      return here > finer && here > coarser ? peak(finer, here, coarser) : undefined;
    },
  }));
