import { normalise } from '../math/matrix.ts';
import { toByte } from '../math/neighbours.ts';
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
const BYTE_SCALE = 320;

const patch = new Float32Array(SIDE * SIDE);
/** 6 by 6 cells of 9 directions: the outer cells are dropped and the ninth direction is the first again. */
const votes = new Float32Array(6 * 6 * 9);
const vector = new Float32Array(SIFT_LENGTH);
const bell = (samples: number) =>
  patch.map((_, i) =>
    Math.exp(-(((i % SIDE) - MIDDLE) ** 2 + (Math.floor(i / SIDE) - MIDDLE) ** 2) / (2 * samples ** 2)),
  );
const DESCRIPTOR_WINDOW = bell(2 * CELL_SAMPLES);
const DIRECTION_WINDOW = bell(SIDE / 6);

/** The direction of a vector in eighths of a turn, from 0 to under 8. Within a quarter of a degree, and fast. */
function eighths(x: number, y: number): number {
  const [across, up] = [Math.abs(x), Math.abs(y)];
  const slope = Math.min(across, up) / (Math.max(across, up) + 1e-20);
  let turn = slope * (1.3476 - 0.3476 * slope);
  if (up > across) turn = 2 - turn;
  if (x < 0) turn = 4 - turn;
  return y < 0 ? 7.99999 - 0.99999 * turn : turn;
}

/** The region turned to its strongest gradient direction. */
export function orient(space: ScaleSpace, region: Region): Region {
  const bins = 32;
  const histogram = new Float32Array(bins);
  samplePatch(space, region, SIDE, 0.45, 1, patch);
  for (let y = 1; y < SIDE - 1; y++) {
    for (let at = y * SIDE + 1; at < (y + 1) * SIDE - 1; at++) {
      const dx = patch[at + 1] - patch[at - 1];
      const dy = patch[at + SIDE] - patch[at - SIDE];
      histogram[Math.round((eighths(dx, dy) * bins) / 8) % bins] += DIRECTION_WINDOW[at] * Math.sqrt(dx * dx + dy * dy);
    }
  }
  const around = (values: Float32Array, bin: number) => values[(bin + bins) % bins];
  const smooth = histogram.map((_, bin) =>
    [1, 4, 6, 4, 1].reduce((sum, weight, i) => sum + weight * around(histogram, bin + i - 2), 0),
  );
  const top = smooth.indexOf(Math.max(...smooth));
  const [before, after] = [around(smooth, top - 1), around(smooth, top + 1)];
  const angle = (2 * Math.PI * (top + ((after - before) / (2 * (2 * smooth[top] - before - after)) || 0))) / bins;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [a, b, c, d] = region.shape;
  return { ...region, shape: [a * cos + b * sin, b * cos - a * sin, c * cos + d * sin, d * cos - c * sin] };
}

/** With `root`, RootSIFT (Arandjelović and Zisserman 2012), whose Euclidean distance is the Hellinger one. */
export function describe(space: ScaleSpace, region: Region, root: boolean, output: Int8Array): void {
  samplePatch(space, region, SIDE, CELL_SIGMAS / CELL_SAMPLES, 0.8, patch);
  votes.fill(0);
  for (let y = 1; y < SIDE - 1; y++) {
    const row = (y / CELL_SAMPLES) | 0;
    const lower = y / CELL_SAMPLES - row;
    for (let x = 1, at = y * SIDE + 1; x < SIDE - 1; x++, at++) {
      const dx = patch[at + 1] - patch[at - 1];
      const dy = patch[at + SIDE] - patch[at - SIDE];
      const direction = eighths(dx, dy);
      const strength = DESCRIPTOR_WINDOW[at] * Math.sqrt(dx * dx + dy * dy);
      const next = strength * (direction - (direction | 0));
      const own = strength - next;
      const column = (x / CELL_SAMPLES) | 0;
      const right = x / CELL_SAMPLES - column;
      const bin = (row * 6 + column) * 9 + (direction | 0);
      const topLeft = (1 - lower) * (1 - right);
      const topRight = 1 - lower - topLeft;
      const bottomRight = lower * right;
      const bottomLeft = lower - bottomRight;
      votes[bin] += own * topLeft;
      votes[bin + 1] += next * topLeft;
      votes[bin + 9] += own * topRight;
      votes[bin + 10] += next * topRight;
      votes[bin + 54] += own * bottomLeft;
      votes[bin + 55] += next * bottomLeft;
      votes[bin + 63] += own * bottomRight;
      votes[bin + 64] += next * bottomRight;
    }
  }

  for (let cell = 0; cell < 16; cell++) {
    const first = ((1 + (cell >> 2)) * 6 + 1 + (cell & 3)) * 9;
    for (let direction = 0; direction < 8; direction++) vector[8 * cell + direction] = votes[first + direction];
    vector[8 * cell] += votes[first + 8];
  }
  normalise(vector);
  for (let i = 0; i < SIFT_LENGTH; i++)
    vector[i] = root ? Math.sqrt(Math.min(CLIP, vector[i])) : Math.min(CLIP, vector[i]);
  normalise(vector);
  for (let i = 0; i < SIFT_LENGTH; i++) output[i] = toByte(BYTE_SCALE * vector[i]);
}
