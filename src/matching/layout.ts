import { median, sum } from 'd3-array';
import { applyAffine, compose, invert } from '../math/affine.ts';
import { boxToPhoto, type Box } from '../math/box.ts';
import { dot, matrix, meanRow, row, type Matrix } from '../math/matrix.ts';
import { subtractRow } from '../math/slabs.ts';
import { PATCHES, type Facing } from './locating.ts';

const CELLS = { width: 8, height: 3 };

/** The patch tokens of a window. */
interface Sight {
  tokens: Matrix;
  window: Box;
}

/** Where the parts of this project's animals lie in their boxes: for a fluke, a tip at each end and a notch between. */
export interface UsualLayout {
  direction: Float32Array<ArrayBuffer>;
  /** The wholeness of the median animal. */
  typical: number;
  /** What most tells a layout from its mirror image, and how much of it the median animal has. */
  asymmetry?: { direction: Float32Array<ArrayBuffer>; typical: number };
}

const POWER_ITERATIONS = 30;
/** With less than this share of the usual asymmetry, an animal may be seen from the front or behind. */
const LEAST_ASYMMETRY = 0.5;

function normalised(values: Float32Array<ArrayBuffer>): Float32Array<ArrayBuffer> {
  const length = Math.sqrt(dot(values, values)) || 1;
  return values.map((value) => value / length);
}

/** What lies where in a box: the token under each of its cells, less their mean, as one unit vector. */
function layoutOf({ tokens, window }: Sight, box: Box): Float32Array<ArrayBuffer> {
  const toPatch = compose(invert(boxToPhoto(window, PATCHES)), boxToPhoto(box, CELLS));
  const cells = matrix(CELLS.width * CELLS.height, tokens.columns);
  const clamp = (at: number, size: number) => Math.max(0, Math.min(size - 1, Math.floor(at)));
  for (let cell = 0; cell < cells.rows; cell++) {
    const [x, y] = applyAffine(toPatch, [(cell % CELLS.width) + 0.5, Math.floor(cell / CELLS.width) + 0.5]);
    row(cells, cell).set(row(tokens, clamp(y, PATCHES.height) * PATCHES.width + clamp(x, PATCHES.width)));
  }
  return normalised(subtractRow(cells, meanRow(cells)).values);
}

/** Each cell of a layout less the cell opposite it, as one unit vector. */
function lessMirrored(layout: Float32Array<ArrayBuffer>): Float32Array<ArrayBuffer> {
  const columns = layout.length / (CELLS.width * CELLS.height);
  const opposite = (at: number) => at + columns * (CELLS.width - 1 - 2 * (Math.floor(at / columns) % CELLS.width));
  return normalised(layout.map((value, at) => value - layout[opposite(at)]));
}

/** The first principal component. Starting from the `earlier` one keeps its sign, and so the meaning of stored facings. */
function fitAsymmetry(layouts: Float32Array<ArrayBuffer>[], earlier?: UsualLayout): UsualLayout['asymmetry'] {
  const differences = layouts.map(lessMirrored);
  let direction = earlier?.asymmetry?.direction ?? differences[0];
  for (let iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
    const weights = differences.map((difference) => dot(difference, direction));
    direction = normalised(direction.map((_, at) => sum(differences, (own, i) => weights[i] * own[at])));
  }
  return { direction, typical: median(differences, (difference) => Math.abs(dot(difference, direction)))! };
}

/** Nothing if it is unclear. */
export function facingOf({ asymmetry }: UsualLayout, sight: Sight, box: Box): Facing | undefined {
  if (!asymmetry) return;
  const along = dot(asymmetry.direction, lessMirrored(layoutOf(sight, box)));
  if (Math.abs(along) > LEAST_ASYMMETRY * asymmetry.typical) return along > 0 ? 1 : -1;
}

/** From a sample in which most boxes hold one whole animal. */
export function fitLayout(sights: (Sight & { box: Box })[], earlier?: UsualLayout): UsualLayout | undefined {
  if (sights.length === 0) return;
  const layouts = sights.map((sight) => layoutOf(sight, sight.box));
  const direction = normalised(layouts.reduce((total, layout) => total.map((value, at) => value + layout[at])));
  const typical = median(layouts, (layout) => dot(layout, direction))!;
  return { direction, typical, asymmetry: fitAsymmetry(layouts, earlier) };
}

/** How much a box is laid out like one whole animal, as a cosine. */
export function wholeness({ direction }: UsualLayout, sight: Sight, box: Box): number {
  return dot(direction, layoutOf(sight, box));
}
