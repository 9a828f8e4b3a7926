import { median } from 'd3-array';
import { applyAffine, compose, invert } from '../math/affine.ts';
import { boxToPhoto, type Box } from '../math/box.ts';
import { dot, matrix, meanRow, row, type Matrix } from '../math/matrix.ts';
import { subtractRow } from '../math/slabs.ts';
import { PATCHES } from './locating.ts';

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
}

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

/** From a sample in which most boxes hold one whole animal. */
export function fitLayout(sights: (Sight & { box: Box })[]): UsualLayout | undefined {
  if (sights.length === 0) return;
  const layouts = sights.map((sight) => layoutOf(sight, sight.box));
  const direction = normalised(layouts.reduce((sum, layout) => sum.map((value, at) => value + layout[at])));
  return { direction, typical: median(layouts, (layout) => dot(layout, direction))! };
}

/** How much a box is laid out like one whole animal, as a cosine. */
export function wholeness({ direction }: UsualLayout, sight: Sight, box: Box): number {
  return dot(direction, layoutOf(sight, box));
}
