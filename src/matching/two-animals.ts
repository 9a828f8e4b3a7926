import { greatest, range } from 'd3-array';
import { sizeOf, type Box, type Size } from '../math/box.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Plane } from '../math/simd.ts';
import { wholeness, type UsualLayout } from './layout.ts';
import { locate, PATCHES, strongestPart, type Finding } from './locating.ts';

// Two flukes tip to tip look, by their scores alone, like one fluke with a deep notch. So a frame is cut in two only
// if each side is laid out more like a whole animal than both are together.

/** What the network makes of a window of a photo. */
export interface Look {
  window: Box;
  tokens: Matrix;
  scores: Plane;
}

export type Looker = (window: Box) => Promise<Look>;

/** In patches. A narrower side shows too little to judge. */
const NARROWEST_SIDE = 2;
/** A boat or a rock has less than this share of a typical animal's wholeness. */
const LEAST_SHARE = 0.5;
/** Two animals may touch at their tips. If both sides meet the cut over more of their height, it goes through a body. */
const MOST_CONTACT = 1 / 3;

const shifted = (box: Box, by: number): Box => ({ ...box, x0: box.x0 + by, x1: box.x1 + by });

/** The strongest part on each side of a column of patches. */
function sidesOf({ scores, window }: Look, column: number): Box[] {
  return [true, false].map((isLeft) => {
    const values = scores.values.map((score, patch) => (patch % PATCHES.width < column === isLeft ? score : -1));
    return strongestPart({ ...scores, values }, window);
  });
}

/** Where, across the photo, a cut might leave a whole animal on each side. */
function likelyCut(look: Look, usual: UsualLayout): number | undefined {
  const { scores, window } = look;
  const cuts = range(NARROWEST_SIDE, PATCHES.width - NARROWEST_SIDE + 1).map((column) => {
    const sides = sidesOf(look, column);
    const isOnAnimal = (isLeft: boolean) =>
      scores.values.some((score, patch) => score > 0 && patch % PATCHES.width < column === isLeft);
    const worse = Math.min(...sides.map((box) => wholeness(usual, look, box)));
    return { sides, worse: isOnAnimal(true) && isOnAnimal(false) ? worse : -Infinity };
  });
  const { sides, worse } = greatest(cuts, (cut) => cut.worse)!;
  const [left, right] = sides;
  if (worse === -Infinity) return;
  // Distant animals are too small to show their layout, but there is plain water between them.
  const isApart = right.x0 - left.x1 > sizeOf(window).width / PATCHES.width;
  if (isApart || worse > wholeness(usual, look, strongestPart(scores, window)))
    return Math.round((left.x1 + right.x0) / 2);
}

async function locateBetween(from: number, to: number, { height }: Size, looker: Looker) {
  let last!: Look;
  const { box, mask } = await locate({ width: to - from, height }, async (window) => {
    last = await looker(shifted(window, from));
    return last.scores;
  });
  return { box: shifted(box, from), mask, last };
}

/** The share of a box's height over which its animal reaches the cut. */
function contactWith(cut: number, { box, mask }: Finding): number {
  if (box.x0 !== cut && box.x1 !== cut) return 0;
  const column = box.x0 === cut ? 0 : mask.width - 1;
  return range(mask.height).filter((y) => mask.values[y * mask.width + column] > 0).length / mask.height;
}

/** Two animals side by side, from left to right, if a `wide` look at the photo and a closer one at each agree. */
export async function findTwo(
  photo: Size,
  wide: Look,
  usual: UsualLayout,
  looker: Looker,
): Promise<Finding[] | undefined> {
  const cut = likelyCut(wide, usual);
  if (cut === undefined) return;
  const left = await locateBetween(0, cut, photo, looker);
  const right = await locateBetween(cut, photo.width, photo, looker);
  if ([left, right].every((side) => contactWith(cut, side) > MOST_CONTACT)) return;
  const both = {
    ...left.box,
    x1: right.box.x1,
    y0: Math.min(left.box.y0, right.box.y0),
    y1: Math.max(left.box.y1, right.box.y1),
  };
  const least = Math.max(LEAST_SHARE * usual.typical, wholeness(usual, wide, both));
  if ([left, right].some(({ last, box }) => wholeness(usual, last, box) <= least)) return;
  return [left, right].map(({ box, mask }) => ({ box, mask }));
}
