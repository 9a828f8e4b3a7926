import type { Plane, Simd } from '../math/simd.ts';

export const LEVELS_PER_OCTAVE = 3;
/** The blur of an octave's first level, in its own pixels. Regions are found from the second on. */
const BASE_SIGMA = 1.1;
/** What a camera and resampling have already done. */
const GIVEN_SIGMA = 0.5;
const SMALLEST_SIDE = 16;

export const sigmaOf = (level: number): number => BASE_SIGMA * 2 ** (level / LEVELS_PER_OCTAVE);

/** Octaves of ever more blurred levels. Pixel (x, y) of octave o is pixel (x, y) · 2^o of the image. */
export type ScaleSpace = Plane[][];

function halve({ width, height, values }: Plane): Plane {
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  const picked = new Float32Array(half.width * half.height);
  for (let y = 0, out = 0; y < height; y += 2) for (let x = 0; x < width; x += 2) picked[out++] = values[y * width + x];
  return { ...half, values: picked };
}

export function scaleSpace(simd: Simd, image: Plane): ScaleSpace {
  const blurTo = (plane: Plane, from: number, to: number) => simd.blur(plane, Math.sqrt(to ** 2 - from ** 2));
  const octaves: ScaleSpace = [];
  let first = blurTo(image, GIVEN_SIGMA, BASE_SIGMA);
  while (Math.min(first.width, first.height) >= SMALLEST_SIDE) {
    const levels = [first];
    for (let level = 1; level < LEVELS_PER_OCTAVE + 2; level++) {
      levels.push(blurTo(levels[level - 1], sigmaOf(level - 1), sigmaOf(level)));
    }
    octaves.push(levels);
    first = halve(levels[LEVELS_PER_OCTAVE]);
  }
  return octaves;
}

/** A region: its centre, its scale as a Gaussian's sigma, and a 2 by 2 matrix of determinant 1 for its shape and turn. */
export interface Region {
  x: number;
  y: number;
  sigma: number;
  shape: [number, number, number, number];
}

/**
 * Fills a square patch from the region, seen through its shape, with `step` sigmas between samples, from the level
 * blurred by about `blur` sigmas. Beyond the image its edge is repeated.
 */
export function samplePatch(
  space: ScaleSpace,
  region: Region,
  side: number,
  step: number,
  blur: number,
  patch: Float32Array,
): void {
  const wanted = Math.max(0, Math.round(LEVELS_PER_OCTAVE * Math.log2((blur * region.sigma) / BASE_SIGMA)));
  const octave = Math.max(0, Math.min(space.length - 1, Math.floor((wanted - 1) / LEVELS_PER_OCTAVE)));
  const { width, height, values } = space[octave][Math.min(LEVELS_PER_OCTAVE + 1, wanted - octave * LEVELS_PER_OCTAVE)];
  const shrink = 2 ** -octave;
  const unit = step * region.sigma * shrink;
  const [a, b, c, d] = region.shape;
  const reach = (side - 1) / 2;
  const [lastX, lastY] = [width - 1.001, height - 1.001];

  for (let row = 0, out = 0; row < side; row++) {
    let x = region.x * shrink + unit * (b * (row - reach) - a * reach);
    let y = region.y * shrink + unit * (d * (row - reach) - c * reach);
    for (let column = 0; column < side; column++, x += unit * a, y += unit * c) {
      const u = x < 0 ? 0 : x > lastX ? lastX : x;
      const v = y < 0 ? 0 : y > lastY ? lastY : y;
      const at = (v | 0) * width + (u | 0);
      const right = u - (u | 0);
      const top = values[at] + right * (values[at + 1] - values[at]);
      const bottom = values[at + width] + right * (values[at + width + 1] - values[at + width]);
      patch[out++] = top + (v - (v | 0)) * (bottom - top);
    }
  }
}
