import type { Size } from '../math/box.ts';
import type { Plane } from '../math/simd.ts';

const PIXELS = 160_000;
/** Radii of box blurs. The fine one only takes off the sensor's noise, which would pass for detail. */
const FINE = 1;
const COARSE = 4;

/** Every crop is measured with as many pixels, so a distant animal counts as less sharp than a near one. */
export function measuringSize({ width, height }: Size): Size {
  const stretch = Math.sqrt(Math.max(1 / 8, Math.min(8, width / height)));
  return { width: Math.round(Math.sqrt(PIXELS) * stretch), height: Math.round(Math.sqrt(PIXELS) / stretch) };
}

/** `along` and `across` are the steps to the next pixel in the direction measured, and in the other. */
function shareLost({ width, height, values }: Plane, along: number, across: number): number {
  const valueAt = (at: number) => values[at - across] + values[at] + values[at + across];
  // After a box blur, the gradient is the difference between the two ends of the box.
  const gradient = (at: number, radius: number) =>
    (valueAt(at + (radius + 1) * along) - valueAt(at - radius * along)) / (2 * radius + 1);
  let fine = 0;
  let coarse = 0;
  for (let y = COARSE; y < height - COARSE - 1; y++) {
    for (let x = COARSE; x < width - COARSE - 1; x++) {
      fine += gradient(y * width + x, FINE) ** 2;
      coarse += gradient(y * width + x, COARSE) ** 2;
    }
  }
  return fine > 0 ? Math.max(0, 1 - coarse / fine) : 0;
}

/**
 * From 0 to 1: the share of the gradient's energy that blurring takes away, since a blurred image has little left to
 * lose. It does not depend on exposure. The worse direction counts, because motion blurs only one.
 */
export function sharpnessOf(grey: Plane): number {
  return Math.min(shareLost(grey, 1, grey.width), shareLost(grey, grey.width, 1));
}
