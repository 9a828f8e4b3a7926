import type { Plane, Planes } from '../math/simd.ts';

export const LEVELS_PER_OCTAVE = 3;
/** The blur of an octave's first level, in its own pixels. Regions are found from the second on. */
const BASE_SIGMA = 1.1;
/** The blur that an image is assumed to have already, from the camera and from resampling. */
const GIVEN_SIGMA = 0.5;
const SMALLEST_SIDE = 16;

export const sigmaOf = (level: number): number => BASE_SIGMA * 2 ** (level / LEVELS_PER_OCTAVE);

/** Octaves of ever more blurred levels. Pixel (x, y) of octave o is pixel (x, y) · 2^o of the image. */
export interface ScaleSpace {
  planes: Planes;
  octaves: Plane[][];
}

function halve(planes: Planes, plane: Plane): Plane {
  const half = planes.blank(Math.ceil(plane.width / 2), Math.ceil(plane.height / 2));
  const { width, height, values } = plane;
  const picked = half.values;
  let out = 0;
  for (let y = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2) picked[out++] = values[y * width + x];
  }
  return half;
}

/** `image` is one of the `planes`. */
export function scaleSpace(planes: Planes, image: Plane): ScaleSpace {
  const blurTo = (plane: Plane, from: number, to: number) => planes.blur(plane, Math.sqrt(to ** 2 - from ** 2));
  const octaves: Plane[][] = [];
  let first = blurTo(image, GIVEN_SIGMA, BASE_SIGMA);
  while (Math.min(first.width, first.height) >= SMALLEST_SIDE) {
    const levels = [first];
    for (let level = 1; level < LEVELS_PER_OCTAVE + 2; level++) {
      levels.push(blurTo(levels[level - 1], sigmaOf(level - 1), sigmaOf(level)));
    }
    octaves.push(levels);
    first = halve(planes, levels[LEVELS_PER_OCTAVE]);
  }
  return { planes, octaves };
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
  { planes, octaves }: ScaleSpace,
  region: Region,
  step: number,
  blur: number,
  patch: Plane,
): void {
  const wanted = Math.max(0, Math.round(LEVELS_PER_OCTAVE * Math.log2((blur * region.sigma) / BASE_SIGMA)));
  const octave = Math.max(0, Math.min(octaves.length - 1, Math.floor((wanted - 1) / LEVELS_PER_OCTAVE)));
  const level = octaves[octave][Math.min(LEVELS_PER_OCTAVE + 1, wanted - octave * LEVELS_PER_OCTAVE)];
  const shrink = 1 / (1 << octave);
  const [a, b, c, d] = region.shape.map((value) => value * step * region.sigma * shrink);
  const reach = (patch.width - 1) / 2;
  planes.sample(level, region.x * shrink - reach * (a + b), region.y * shrink - reach * (c + d), a, b, c, d, patch);
}
