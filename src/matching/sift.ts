import { normalise } from '../math/matrix.ts';
import { toByte } from '../math/neighbours.ts';
import type { Plane } from '../math/simd.ts';
import { samplePatch, type Region, type ScaleSpace } from './scale-space.ts';

// The descriptor of Lowe (2004): 4 by 4 cells of 8 gradient directions, here taken from a patch that undoes the shape.
export const SIFT_LENGTH = 128;

const CELL_SIGMAS = 3;
const CELL_SAMPLES = 5;
/** Five cells, since votes are shared with the next cell, and a border for the gradients. */
const SIDE = 5 * CELL_SAMPLES + 1;
const MIDDLE = (SIDE - 1) / 2;
const CLIP = 0.2;
/** Unit-length descriptors rarely have a value above 0.4. */
export const BYTE_SCALE = 320;

const bell = (samples: number): Plane => ({
  width: SIDE,
  height: SIDE,
  values: new Float32Array(SIDE * SIDE).map((_, i) =>
    Math.exp(-(((i % SIDE) - MIDDLE) ** 2 + (Math.floor(i / SIDE) - MIDDLE) ** 2) / (2 * samples ** 2)),
  ),
});
const WINDOWS = [bell(2 * CELL_SAMPLES), bell(SIDE / 6)];

export function siftOf(space: ScaleSpace) {
  const { planes } = space;
  const [descriptorWindow, directionWindow] = WINDOWS.map(planes.hold);
  const [patch, lengths, directions] = [0, 1, 2].map(() => planes.blank(SIDE, SIDE));
  /** 6 by 6 cells of 8 directions. The outer cells only catch votes that spill over, and are dropped. */
  const votes = planes.blank(6 * 8, 6);
  const vector = new Float32Array(SIFT_LENGTH);

  /** The region turned to its strongest gradient direction. */
  function orient(region: Region): Region {
    const bins = 32;
    const histogram = new Float32Array(bins);
    samplePatch(space, region, 0.45, 1, patch);
    planes.gradients(patch, directionWindow, lengths, directions);
    const eighths = directions.values;
    const weights = lengths.values;
    for (let y = 1; y < SIDE - 1; y++) {
      for (let at = y * SIDE + 1; at < (y + 1) * SIDE - 1; at++)
        histogram[(((eighths[at] * bins) / 8 + 0.5) | 0) % bins] += weights[at];
    }
    const around = (values: Float32Array, bin: number) => values[(bin + bins) % bins];
    const smooth = histogram.map((_, bin) =>
      [1, 4, 6, 4, 1].reduce((sum, weight, i) => sum + weight * around(histogram, bin + i - 2), 0),
    );
    const top = smooth.indexOf(Math.max(...smooth));
    const before = around(smooth, top - 1);
    const after = around(smooth, top + 1);
    const peakOffset = (after - before) / (2 * (2 * smooth[top] - before - after)) || 0;
    const angle = (2 * Math.PI * (top + peakOffset)) / bins;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const [a, b, c, d] = region.shape;
    return { ...region, shape: [a * cos + b * sin, b * cos - a * sin, c * cos + d * sin, d * cos - c * sin] };
  }

  /** With `root`, RootSIFT (Arandjelović and Zisserman 2012), whose Euclidean distance is the Hellinger one. */
  function describe(region: Region, root: boolean, output: Int8Array): void {
    samplePatch(space, region, CELL_SIGMAS / CELL_SAMPLES, 0.8, patch);
    planes.gradients(patch, descriptorWindow, lengths, directions);
    planes.vote(lengths, directions, votes);
    const { values } = votes;
    for (let i = 0; i < SIFT_LENGTH; i++) vector[i] = values[votes.width * (1 + (i >> 5)) + 8 + (i & 31)];
    normalise(vector);
    for (let i = 0; i < SIFT_LENGTH; i++) {
      const clipped = vector[i] < CLIP ? vector[i] : CLIP;
      vector[i] = root ? Math.sqrt(clipped) : clipped;
    }
    normalise(vector);
    for (let i = 0; i < SIFT_LENGTH; i++) output[i] = toByte(BYTE_SCALE * vector[i]);
  }

  return { orient, describe };
}
