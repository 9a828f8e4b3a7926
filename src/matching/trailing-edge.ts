import { median, quantile } from 'd3-array';
import { planeOf, sampleAt } from '../math/plane.ts';
import { EDGE_POINTS, EDGE_SCALES, type Plane, type Simd } from '../math/simd.ts';

const [SHADES, TINTS] = [16, 8];
/** Against one pixel of strong edge: a pixel of climb, and a pixel of fluke above the path or of water below it. */
const [CLIMB, MISPLACED] = [0.15, 0.03];

/** Each pixel's log odds of being fluke, from the mask and from how the mask's two sides are coloured in this photo. */
function flukeOdds(lightness: Plane, colours: Float32Array, mask: Plane): Float32Array {
  const { width, height, values } = lightness;
  const scores = planeOf(width, height, (u, v) => sampleAt(mask, u, v)).values;
  const bins = new Uint8Array(values.length);
  const [fluke, water] = [0, 1].map(() => new Float32Array(SHADES * TINTS).fill(1));
  for (let at = 0; at < values.length; at++) {
    const [red, green, blue] = [colours[at], colours[at + values.length], colours[at + 2 * values.length]];
    const tint = Math.max(0, Math.min(TINTS - 1, (24 * (blue - red)) / (red + green + blue + 30) + 3));
    bins[at] = Math.min(SHADES - 1, values[at] | 0) * TINTS + (tint | 0);
    if (scores[at] > 0.5) fluke[bins[at]]++;
    // Only the top matters, so everything under the fluke counts as fluke.
    if (at >= width && scores[at - width] > scores[at]) scores[at] = scores[at - width];
    if (scores[at] < -0.1) water[bins[at]]++;
  }
  const [on, off] = [fluke, water].map((counts) => {
    const total = counts.reduce((sum, count) => sum + count);
    return counts.map((count) => Math.log(count / total + 2e-4));
  });
  const odds = on.map((value, bin) => Math.max(-2.5, Math.min(2.5, value - off[bin])));
  for (let at = 0; at < scores.length; at++) scores[at] = odds[bins[at]] + 2 * (Math.min(scores[at], 1.2) - 0.3);
  return scores;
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
  const steps = new Float32Array(values.length);
  // The rim is usually darker than the water behind it.
  for (let at = width; at < values.length - width; at++) {
    const step = values[at - width] - values[at + width];
    steps[at] = step > 0 ? step : -step / 2;
  }
  const strong =
    quantile(
      Array.from({ length: 4000 }, (_, i) => steps[(i * 7919) % steps.length]),
      0.98,
    )! + 0.1;

  const totals = new Float32Array(height);
  const cameFrom = new Uint16Array(values.length);
  for (let x = 0; x < width; x++) {
    const from = cameFrom.subarray(x * height, (x + 1) * height);
    for (let y = 0; y < height; y++) {
      const climbs = y > 0 && totals[y - 1] - CLIMB > totals[y];
      from[y] = climbs ? from[y - 1] : y;
      if (climbs) totals[y] = totals[y - 1] - CLIMB;
    }
    for (let y = height - 2; y >= 0; y--) {
      if (totals[y + 1] - CLIMB <= totals[y]) continue;
      totals[y] = totals[y + 1] - CLIMB;
      from[y] = from[y + 1];
    }
    for (let y = 0, above = 0; y < height; y++)
      totals[y] += Math.min(2, steps[y * width + x] / strong) - MISPLACED * (above += odds[y * width + x]);
  }

  const heights = new Float32Array(width);
  for (let x = width - 1, y = totals.indexOf(Math.max(...totals)); x >= 0; y = cameFrom[x-- * height + y]) {
    const [before, here, after] = [-1, 0, 1].map((down) => (steps[(y + down) * width + x] ?? 0) / strong);
    heights[x] = y + Math.max(-0.5, Math.min(0.5, (after - before) / (2 * Math.max(2 * here - before - after, 0.05))));
  }
  return heights;
}

/** Past a tip the path falls to the water, by more than this many pixels. */
const FALL = 25;
const STEEPEST = 3;
const FINEST_SIGMA = 1.5;
/** The description's unit. A value is at most twice this, so that a whole alignment sums within 16 bits. */
export const EDGE_STEPS = 4;

/** The edge's curvature at each scale, from tip to tip with the notch in the middle: scales by points. */
export function describeEdge(simd: Simd, heights: Float32Array<ArrayBuffer>): Int8Array<ArrayBuffer> {
  const { length } = heights;
  const smooth = (values: Float32Array<ArrayBuffer>, sigma: number) =>
    simd.blur({ width: length, height: 1, values }, sigma).values;
  const broad = smooth(heights, 60);
  const depths = smooth(heights, 4).map((depth, x) =>
    Math.abs(x / length - 0.5) < 0.25 ? depth - 0.7 * broad[x] : -Infinity,
  );
  const notch = depths.indexOf(Math.max(...depths));
  const [left, right] = [0, length - 1].map((end) => {
    const way = Math.sign(end - notch);
    let [x, top] = [notch, heights[notch]];
    for (; x !== end && (heights[x + way] < top + FALL || Math.abs(x - notch) < Math.abs(end - x)); x += way)
      top = Math.min(top, heights[x]);
    return x;
  });

  // A jump is a slip of the trace, and would swamp the small notches around it.
  const level = new Float32Array(length);
  for (let x = 1; x < length; x++)
    level[x] = level[x - 1] + Math.max(-STEEPEST, Math.min(STEEPEST, heights[x] - heights[x - 1]));
  const even = level.map((_, i) => {
    const along = (2 * i) / (length - 1) - 1;
    const x = notch + along * (along < 0 ? notch - left : right - notch);
    return level[Math.floor(x)] + (x % 1) * (level[Math.min(length - 1, Math.ceil(x))] - level[Math.floor(x)]);
  });

  const described = new Int8Array(EDGE_SCALES * EDGE_POINTS);
  for (let scale = 0; scale < EDGE_SCALES; scale++) {
    const coarser = smooth(even, 2 * FINEST_SIGMA * 2 ** scale);
    const bends = smooth(even, FINEST_SIGMA * 2 ** scale).map((value, x) => value - coarser[x]);
    const usual = 1.5 * median(bends, Math.abs)! + 1e-3;
    // Each stretch counts alike, however rough it is or obliquely it was seen.
    const energy = smooth(
      bends.map((bend) => (bend / usual) ** 2),
      20,
    );
    for (let point = 0; point < EDGE_POINTS; point++) {
      const x = Math.floor((point * length) / EDGE_POINTS);
      described[scale * EDGE_POINTS + point] = Math.round(
        EDGE_STEPS * Math.max(-2, Math.min(2, bends[x] / usual / Math.sqrt(energy[x] + 0.35))),
      );
    }
  }
  return described;
}
