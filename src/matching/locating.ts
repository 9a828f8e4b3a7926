import { applyAffine, compose, invert } from '../math/affine.ts';
import { areaOf, boundsOf, boxToPhoto, sizeOf, wholeBox, type Box, type Size } from '../math/box.ts';
import { DisjointSets } from '../math/disjoint-sets.ts';
import { planeOf, sampleAt } from '../math/plane.ts';
import type { Plane } from '../math/simd.ts';

/** Whatever its shape, a window is stretched over this many patches. */
export const PATCHES = { width: 16, height: 9 };
const MASK = { width: 32, height: 16 };
const UNIT = { width: 1, height: 1 };
const ENLARGEMENT = 6;

/** An animal seen from the side faces one of two ways. Which of them shows its left side is for a person to say. */
export type Facing = -1 | 1;

/** A box, and over it a score that is positive on the animal. */
export interface Finding {
  box: Box;
  mask: Plane;
  facing?: Facing;
  /** If the photo seems to hold two animals, each of them, from left to right. */
  animals?: Finding[];
  /** `student`: the teacher has yet to check it. `rechecked`: it has, after the student's was in use. */
  by?: 'student' | 'rechecked';
  /** It had a sure match before it was rechecked. */
  isMatched?: boolean;
}

export function widened(box: Box, share: number): Box {
  const dx = share * sizeOf(box).width;
  const dy = share * sizeOf(box).height;
  return { ...box, x0: box.x0 - dx, y0: box.y0 - dy, x1: box.x1 + dx, y1: box.y1 + dy };
}

/** From places in one box to places in another, both from 0 to 1. */
const between = (from: Box, to: Box) => compose(invert(boxToPhoto(to, UNIT)), boxToPhoto(from, UNIT));

/** Taken off the scores, so that a mask is tighter than its box: a box must hold the tips, and a mask little water. */
const TIGHTER = 0.15;

export function maskOf(scores: Plane, window: Box, box: Box): Plane {
  const transform = between(box, window);
  return planeOf(MASK.width, MASK.height, (u, v) => sampleAt(scores, ...applyAffine(transform, [u, v])) - TIGHTER);
}

/** 1 for each patch of the window that lies clear of all these boxes. */
export function patchesOutside(window: Box, boxes: Box[]): Uint8Array {
  const transforms = boxes.map((box) => between(window, widened(box, 0.05)));
  const isIn = (u: number, v: number) =>
    transforms.some((transform) => applyAffine(transform, [u, v]).every((at) => at > 0 && at < 1));
  return Uint8Array.from(planeOf(PATCHES.width, PATCHES.height, (u, v) => (isIn(u, v) ? 0 : 1)).values);
}

/** A part joins the strongest one if it has this share of its strength and lies level with it, as when spray cuts a fluke. */
const COMPANION = 0.1;

type Component = Box & { strength: number };

/** The connected components of the pixels above `floor`, strongest first. */
function componentsAbove({ width, values }: Plane, floor: number): Component[] {
  const sets = new DisjointSets(values.length);
  function connect(neighbour: number, at: number): void {
    if (values[neighbour] > floor && sets.find(neighbour) !== sets.find(at))
      sets.join(sets.find(neighbour), sets.find(at));
  }
  values.forEach((value, at) => {
    if (value <= floor) return;
    if (at % width > 0) connect(at - 1, at);
    if (at >= width) connect(at - width, at);
  });

  const components = new Map<number, Component>();
  values.forEach((value, at) => {
    if (value <= floor) return;
    const x = at % width;
    const y = Math.floor(at / width);
    const pixel = { x0: x, y0: y, x1: x + 1, y1: y + 1, rotate: 0 };
    const soFar = components.get(sets.find(at)) ?? { ...pixel, strength: 0 };
    components.set(sets.find(at), { ...joined(soFar, pixel), strength: soFar.strength + (value - floor) ** 2 });
  });
  return [...components.values()].sort((a, b) => b.strength - a.strength);
}

/** The box around the strongest positive part of the scores, in the photo's pixels. */
export function strongestPart(scores: Plane, window: Box): Box {
  const enlarged = planeOf(ENLARGEMENT * scores.width, ENLARGEMENT * scores.height, (u, v) => sampleAt(scores, u, v));
  // An animal smaller than a patch never scores above zero, but it still scores best.
  const floor = Math.min(0, Math.max(...scores.values) - 0.5);
  const [best, ...others] = componentsAbove(enlarged, floor);
  if (!best) return window;
  const isBeside = (part: Box) =>
    part.y0 < best.y1 && part.y1 > best.y0 && Math.max(part.x0 - best.x1, best.x0 - part.x1) < sizeOf(best).width / 2;
  const all = others
    .filter((part) => part.strength > COMPANION * best.strength && isBeside(part))
    .reduce<Box>(joined, best);
  const toPhoto = boxToPhoto(window, enlarged);
  const [x0, y0] = applyAffine(toPhoto, [all.x0, all.y0]);
  const [x1, y1] = applyAffine(toPhoto, [all.x1, all.y1]);
  return { x0, y0, x1, y1, rotate: 0 };
}

function joined(a: Box, b: Box): Box {
  return {
    x0: Math.min(a.x0, b.x0),
    y0: Math.min(a.y0, b.y0),
    x1: Math.max(a.x1, b.x1),
    y1: Math.max(a.y1, b.y1),
    rotate: 0,
  };
}

/** The margin around an animal that is looked at with it, as a share of its size. */
export const CONTEXT = 0.15;
const MOST_LOOKS = 5;
const SMALLEST_WINDOW = 48;

/** A part that spans this much of its window has been seen well enough to be the whole animal. */
const WELL_SEEN = 0.4;
/** Around any other part, this many patches are looked at again, since thin tips do not show from afar. */
const SEARCH_MARGIN = { width: 2.5, height: 1.5 };

export const isWellSeen = (part: Box, window: Box) => sizeOf(part).width > WELL_SEEN * sizeOf(window).width;

/** Where to look next, for a part that was seen in this window. */
export function windowAround(part: Box, window: Box, photo: Size): Box {
  const [dx, dy] = (['width', 'height'] as const).map((side) =>
    Math.max(
      CONTEXT * sizeOf(part)[side],
      (SMALLEST_WINDOW - sizeOf(part)[side]) / 2,
      isWellSeen(part, window) ? 0 : (SEARCH_MARGIN[side] * sizeOf(window)[side]) / PATCHES[side],
    ),
  );
  return boundsOf({ ...part, x0: part.x0 - dx, y0: part.y0 - dy, x1: part.x1 + dx, y1: part.y1 + dy }, photo);
}

/** Starts from the whole photo or a `wellSeen` box, and looks again until another look would show much the same. */
export async function locate(photo: Size, look: (window: Box) => Promise<Plane>, wellSeen?: Box): Promise<Finding> {
  let window = wellSeen ? windowAround(wellSeen, wellSeen, photo) : wholeBox(photo);
  for (let looks = 1; ; looks++) {
    const scores = await look(window);
    let part = strongestPart(scores, window);
    // Close up, a plain patch of the animal can pass for water. So if the part shrinks a lot, the earlier box stands.
    if (wellSeen && sizeOf(part).width < 0.7 * sizeOf(wellSeen).width) part = wellSeen;
    const next = windowAround(part, window, photo);
    const cutOff = (['x0', 'y0', 'x1', 'y1'] as const).some(
      (side) => Math.abs(part[side] - window[side]) < 1 && next[side] !== window[side],
    );
    const isCloseEnough = wellSeen !== undefined || areaOf(next) > 0.6 * areaOf(window);
    if (looks === MOST_LOOKS || (isCloseEnough && !cutOff)) {
      const box = boundsOf(widened(part, 0.02), photo);
      return { box, mask: maskOf(scores, window, box) };
    }
    if (isWellSeen(part, window)) wellSeen = part;
    window = next;
  }
}
