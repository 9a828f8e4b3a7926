import { median, quantile } from 'd3-array';
import { planeOf, sampleAt } from '../math/plane.ts';
import { EDGE_POINTS, EDGE_SCALES, type Plane, type Simd } from '../math/simd.ts';

/** The bins of the colour histograms: by lightness, and from red to blue. */
const SHADES = 16;
const TINTS = 8;
/** What a path pays for each pixel that it climbs, where a pixel of strong edge gains 1. */
const CLIMB = 0.15;
/** What it pays for each pixel of fluke above it, or of water below it. */
const MISPLACED = 0.03;

/** The odds need no more detail than one pixel in this many, each way. */
const COARSE = 2;

/** Coarse pixels' log odds of being fluke, from the mask and from how the mask's two sides are coloured in this photo. */
function flukeOdds({ width, height, values }: Plane, colours: Float32Array, mask: Plane): Plane {
  const coarse = planeOf(Math.ceil(width / COARSE), Math.ceil(height / COARSE), (u, v) => sampleAt(mask, u, v));
  const scores = coarse.values;
  const bins = new Uint8Array(scores.length);
  const [fluke, water] = [0, 1].map(() => new Float32Array(SHADES * TINTS).fill(1));
  for (let y = 0, at = 0; y < height; y += COARSE) {
    for (let pixel = y * width; pixel < (y + 1) * width; pixel += COARSE, at++) {
      const red = colours[pixel];
      const blue = colours[pixel + 2 * values.length];
      const tint = ((24 * (blue - red)) / (red + colours[pixel + values.length] + blue + 30) + 3) | 0;
      bins[at] = Math.min(SHADES - 1, values[pixel] | 0) * TINTS + Math.max(0, Math.min(TINTS - 1, tint));
      if (scores[at] > 0.5) fluke[bins[at]]++;
      // Only the top matters, so everything under the fluke counts as fluke.
      if (y > 0 && scores[at - coarse.width] > scores[at]) scores[at] = scores[at - coarse.width];
      if (scores[at] < -0.1) water[bins[at]]++;
    }
  }
  const [on, off] = [fluke, water].map((counts) => {
    const total = counts.reduce((sum, count) => sum + count);
    return counts.map((count) => Math.log(count / total + 2e-4));
  });
  const odds = on.map((value, bin) => Math.max(-2.5, Math.min(2.5, value - off[bin])));
  for (let at = 0; at < scores.length; at++) scores[at] = odds[bins[at]] + 2 * (Math.min(scores[at], 1.2) - 0.3);
  return coarse;
}

/**
 * The height of the fluke's top in each column: the path from left to right that best parts water from fluke along a
 * step in lightness, by dynamic programming. `colours` is three planes.
 */
export function traceEdge(simd: Simd, grey: Plane, colours: Float32Array, mask: Plane): Float32Array<ArrayBuffer> {
  const lightness = simd.blur(grey, 1);
  const { width, height, values } = lightness;
  for (let at = 0; at < values.length; at++) values[at] = Math.sqrt(values[at] + 4);
  const odds = flukeOdds(lightness, colours, mask);
  // The rim is usually darker than the water behind it.
  function stepAt(at: number): number {
    const step = at >= width && at < values.length - width ? values[at - width] - values[at + width] : 0;
    return 0.75 * Math.abs(step) + 0.25 * step;
  }
  // A prime stride spreads the sample over the whole image.
  const sampledSteps = new Float32Array(4000).map((_, i) => stepAt((i * 7919) % values.length));
  const strong = quantile(sampledSteps, 0.98)! + 0.1;

  const gains = new Float32Array(values.length);
  const above = new Float32Array(odds.width);
  for (let y = 0; y < height; y++) {
    const line = Math.floor(y / COARSE) * odds.width;
    for (let x = 0; x < odds.width; x++) above[x] += odds.values[line + x];
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const edge = stepAt(at) / strong;
      gains[at] = (edge < 2 ? edge : 2) - MISPLACED * above[(x / COARSE) | 0];
    }
  }

  return Float32Array.from(simd.bestPath({ width, height, values: gains }, CLIMB), (y, x) => {
    const [before, here, after] = [-1, 0, 1].map((down) => stepAt((y + down) * width + x) / strong);
    return y + Math.max(-0.5, Math.min(0.5, (after - before) / (2 * Math.max(2 * here - before - after, 0.05))));
  });
}

/** Past a tip the path falls to the water, by more than this many pixels. */
const FALL = 25;
const STEEPEST = 3;
const FINEST_SIGMA = 1.5;
/** The description's unit. A value is at most twice this, so that a whole alignment sums within 16 bits. */
export const EDGE_STEPS = 4;

const smoothed = (simd: Simd, values: Float32Array<ArrayBuffer>, sigma: number) =>
  simd.blur({ width: values.length, height: 1, values }, sigma).values;

/** The column of the deepest dip in the middle half of the edge. */
export function findNotch(simd: Simd, heights: Float32Array<ArrayBuffer>): number {
  const broad = smoothed(simd, heights, 60);
  const depths = smoothed(simd, heights, 4).map((depth, x) =>
    Math.abs(x / heights.length - 0.5) < 0.25 ? depth - 0.7 * broad[x] : -Infinity,
  );
  return depths.indexOf(Math.max(...depths));
}

/** Walks from the notch toward the column `end`, and stops where the path falls, once it is at least halfway there. */
function findTip(heights: Float32Array, notch: number, end: number): number {
  const way = Math.sign(end - notch);
  let top = heights[notch];
  for (let x = notch; x !== end; x += way) {
    const staysHigh = heights[x + way] < top + FALL;
    const isHalfway = Math.abs(x - notch) >= Math.abs(end - x);
    if (isHalfway && !staysHigh) return x;
    top = Math.min(top, heights[x]);
  }
  return end;
}

/** The edge from tip to tip, resampled so that the notch is in the middle. */
function centredOnNotch(simd: Simd, heights: Float32Array<ArrayBuffer>): Float32Array<ArrayBuffer> {
  const { length } = heights;
  const notch = findNotch(simd, heights);
  const left = findTip(heights, notch, 0);
  const right = findTip(heights, notch, length - 1);

  // A jump is a slip of the trace, and would swamp the small notches around it.
  const level = new Float32Array(length);
  for (let x = 1; x < length; x++)
    level[x] = level[x - 1] + Math.max(-STEEPEST, Math.min(STEEPEST, heights[x] - heights[x - 1]));
  return level.map((_, i) => {
    const along = (2 * i) / (length - 1) - 1;
    const x = notch + along * (along < 0 ? notch - left : right - notch);
    return level[Math.floor(x)] + (x % 1) * (level[Math.min(length - 1, Math.ceil(x))] - level[Math.floor(x)]);
  });
}

/** The edge's curvature at each scale, from tip to tip with the notch in the middle: scales by points. */
export function describeEdge(simd: Simd, heights: Float32Array<ArrayBuffer>): Int8Array<ArrayBuffer> {
  const { length } = heights;
  const centred = centredOnNotch(simd, heights);
  const described = new Int8Array(EDGE_SCALES * EDGE_POINTS);
  for (let scale = 0; scale < EDGE_SCALES; scale++) {
    const coarser = smoothed(simd, centred, 2 * FINEST_SIGMA * 2 ** scale);
    const bends = smoothed(simd, centred, FINEST_SIGMA * 2 ** scale).map((value, x) => value - coarser[x]);
    const usual = 1.5 * median(bends, Math.abs)! + 1e-3;
    // Each stretch counts alike, however rough it is or obliquely it was seen.
    const squares = bends.map((bend) => (bend / usual) ** 2);
    const energy = smoothed(simd, squares, 20);
    for (let point = 0; point < EDGE_POINTS; point++) {
      const x = Math.floor((point * length) / EDGE_POINTS);
      described[scale * EDGE_POINTS + point] = Math.round(
        EDGE_STEPS * Math.max(-2, Math.min(2, bends[x] / usual / Math.sqrt(energy[x] + 0.35))),
      );
    }
  }
  return described;
}
