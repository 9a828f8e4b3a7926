import { greatest, mean, range } from 'd3-array';
import { applyAffine, compose, invert, type Affine, type Point } from '../math/affine.ts';
import type { Box, Size } from '../math/box.ts';
import { dot, normalise } from '../math/matrix.ts';
import { planeOf, sampleAt } from '../math/plane.ts';
import type { Plane, Simd } from '../math/simd.ts';
import { findNotch } from './trailing-edge.ts';

// An oblique or turned fluke, or a single lobe, is laid out again as flukes usually lie, and searched with in that pose too.
// Places are shares of the crop's width and height.

export interface Pose {
  /** Quarter turns of the crop's box. */
  turns: number;
  /** For the left and right halves: from a place in the pose to its place in the turned crop. */
  halves: Affine[];
}

/** The two ends of a line through a lobe's trailing edge, and how far the lobe reaches below that on average. */
interface Lobe {
  notch: Point;
  tip: Point;
  depth: number;
}

/** The medians of 2,005 humpback flukes. */
const USUAL_LOBES: Lobe[] = [0.035, 0.965].map((x) => ({ notch: [0.5, 0.45], tip: [x, 0.1], depth: 0.47 }));

const ON_ANIMAL = 0.1;
const DEPTH_STEPS = 64;
const SHALLOWEST = 0.05;
/** Past a tip the trace falls by more than this many pixels within that many columns. */
const FALL = { pixels: 30, columns: 6 };
/** A fluke whose lobes differ less from the usual ones matches as it is. About two in three do. */
const LEAST_OBLIQUENESS = 0.25;
/** About one mask in twenty is less like a whole fluke's. */
const LEAST_LIKENESS = 0.42;
/** A lobe is longer than it is deep. In a box between these shapes it may lie either way. */
const LYING = { from: 1, upTo: 1.5 };

/** From (along the edge from the notch, below the edge) to the crop. */
function axesOf({ notch, tip, depth }: Lobe): Affine {
  return [tip[0] - notch[0], tip[1] - notch[1], 0, depth, ...notch];
}

function poseOf(turns: number, lobes: Lobe[]): Pose {
  return { turns, halves: lobes.map((lobe, side) => compose(axesOf(lobe), invert(axesOf(USUAL_LOBES[side])))) };
}

export function turnedBox({ x0, y0, x1, y1, rotate }: Box, turns: number): Box {
  const shift = turns % 2 === 0 ? 0 : (x1 - x0 - (y1 - y0)) / 2;
  return { x0: x0 + shift, y0: y0 - shift, x1: x1 - shift, y1: y1 + shift, rotate: rotate + 90 * turns };
}

/** A plane over a box, as it lies over the turned box. */
export function turnedPlane(plane: Plane, turns: number): Plane {
  if (turns === 0) return plane;
  return turnedPlane(
    planeOf(plane.width, plane.height, (u, v) => sampleAt(plane, 1 - v, u)),
    turns - 1,
  );
}

/** A plane over the turned crop, laid out in the pose. Beyond the crop it is `outside`, or else the edge repeated. */
export function posedPlane(plane: Plane, { halves }: Pose, outside?: number): Plane {
  return planeOf(plane.width, plane.height, (u, v) => {
    const [x, y] = applyAffine(halves[u < 0.5 ? 0 : 1], [u, v]);
    const isBeyond = x < 0 || x > 1 || y < 0 || y > 1;
    return isBeyond && outside !== undefined ? outside : sampleAt(plane, x, y);
  });
}

/** The correlation of a mask with the V of a raised fluke. */
function flukeLikeness(mask: Plane): number {
  const usual = planeOf(mask.width, mask.height, (u, v) => {
    const along = Math.abs(2 * u - 1);
    return 3.3 * Math.min(v - 0.34 + 0.32 * along, 0.93 - 0.52 * along ** 2 - v);
  });
  const [first, second] = [mask, usual].map(({ values }) => {
    const clamped = values.map((value) => Math.max(-0.5, Math.min(0.5, value)));
    const middle = mean(clamped)!;
    const centred = clamped.map((value) => value - middle);
    normalise(centred);
    return centred;
  });
  return dot(first, second);
}

/** The heights at which a column of the crop is on the animal. */
function onAnimalAt(mask: Plane, u: number): number[] {
  return range(0.5 / DEPTH_STEPS, 1, 1 / DEPTH_STEPS).filter((v) => sampleAt(mask, u, v) > ON_ANIMAL);
}

/** The least-squares line through an edge, whose points run from the notch to the tip. */
function lobeUnder(edge: Point[], mask: Plane): Lobe {
  const [middleX, middleY] = [0, 1].map((axis) => mean(edge, (point) => point[axis])!);
  const spread = mean(edge, ([x]) => (x - middleX) ** 2)! || 1;
  const slope = mean(edge, ([x, y]) => (x - middleX) * (y - middleY))! / spread;
  const onLine = ([x]: Point): Point => [x, middleY + slope * (x - middleX)];
  const depth = mean(edge, ([x, y]) => onAnimalAt(mask, x).filter((v) => v >= y).length / DEPTH_STEPS)!;
  return { notch: onLine(edge[0]), tip: onLine(edge.at(-1)), depth: Math.max(SHALLOWEST, depth) };
}

function tracedLobes(simd: Simd, heights: Float32Array<ArrayBuffer>, mask: Plane, { width, height }: Size): Lobe[] {
  const notch = findNotch(simd, heights);
  return [-1, 1].map((way) => {
    const columns = range(notch, way < 0 ? -1 : width, way);
    const falls = (x: number, place: number) =>
      2 * place >= columns.length && heights[x + way * FALL.columns] - heights[x] > FALL.pixels;
    const tip = columns.findIndex(falls);
    const kept = columns.slice(0, tip < 0 ? undefined : tip).filter((_, place) => place % 4 === 0);
    return lobeUnder(
      kept.map((x) => [x / width, heights[x] / height]),
      mask,
    );
  });
}

function obliqueness(lobes: Lobe[], { width, height }: Size): number {
  const differences = lobes.map((lobe, side) => {
    const [run, rise] = axesOf(lobe);
    const [usualRun, usualRise] = axesOf(USUAL_LOBES[side]);
    return Math.hypot(Math.log(run / usualRun), (height * (rise - usualRise)) / (width * usualRun));
  });
  return Math.max(...differences);
}

/** Nothing tells a left lobe from a right one, so it is laid in both halves. */
function singleLobePoses(turns: number, turnedMask: Plane): Pose[] {
  const edge = range(0.5 / turnedMask.width, 1, 1 / turnedMask.width).flatMap((u): Point[] => {
    const [top] = onAnimalAt(turnedMask, u);
    return top === undefined ? [] : [[u, top]];
  });
  if (edge.length < 4) return [];
  return [
    poseOf(
      turns,
      [edge.toReversed(), edge].map((fromNotch) => lobeUnder(fromNotch, turnedMask)),
    ),
  ];
}

/**
 * The poses worth searching with, which for most flukes is none. `box` is the crop's size in its photo, and `size` its
 * working size. `trace` gives the trailing edge of the crop after so many turns.
 */
export function posesOf(
  simd: Simd,
  mask: Plane,
  box: Size,
  size: Size,
  trace: (turns: number) => Float32Array<ArrayBuffer>,
): Pose[] {
  const masks = range(4).map((turns) => turnedPlane(mask, turns));
  const likenesses = masks.map(flukeLikeness);
  const upright = greatest(range(4), (turns) => likenesses[turns]) ?? 0;
  const lobes = tracedLobes(simd, trace(upright), masks[upright], size);
  const isUsual = upright === 0 && obliqueness(lobes, size) < LEAST_OBLIQUENESS;
  const levelled = isUsual ? [] : [poseOf(upright, lobes)];
  if (likenesses[0] >= LEAST_LIKENESS) return levelled;

  const shape = box.width / box.height;
  const lying = range(4).filter((turns) => (turns % 2 === 0 ? shape > LYING.from : shape < LYING.upTo));
  return [...levelled, ...lying.flatMap((turns) => singleLobePoses(turns, masks[turns]))];
}
