import { median } from 'd3-array';
import { planeOf, sampleAt } from '../math/plane.ts';
import type { Plane } from '../math/simd.ts';

/** A guess at a humpback's pigment class: 1 is nearly all white, and 5 nearly all black. */
export function guessPigment(grey: Plane, mask: Plane): number | undefined {
  const [shades, scores] = [grey, mask].map((plane) => planeOf(96, 48, (u, v) => sampleAt(plane, u, v)).values);
  const fluke = shades.filter((_, at) => scores[at] > 0.7);
  // Exposure varies, and a white fluke in its own shadow is grey, so white is judged against the water.
  const white = Math.max(60, 0.6 * (median(shades.filter((_, at) => scores[at] < 0)) ?? 150));
  const share = fluke.filter((shade) => shade > white).length / fluke.length;
  return fluke.length > 0 ? Math.max(1, 5 - Math.floor(5 * share)) : undefined;
}
