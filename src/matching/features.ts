import { range, sort } from 'd3-array';
import type { Point } from '../math/affine.ts';
import type { Size } from '../math/box.ts';
import { sampleAt } from '../math/plane.ts';
import { normalise, row, type Matrix } from '../math/matrix.ts';
import { descriptors, takeDescriptors, toByte, type Descriptors } from '../math/neighbours.ts';
import type { Plane, Simd } from '../math/simd.ts';
import { adaptShape } from './affine-shape.ts';
import { harris, hessian, type Keypoint } from './detectors.ts';
import type { Pose } from './poses.ts';
import { scaleSpace, type Region, type ScaleSpace } from './scale-space.ts';
import { SIFT_LENGTH, siftOf } from './sift.ts';

/** A frame is a feature's x and y, then its scale and angle as one complex number. */
export const FRAME = 4;

/** The local features of one crop, strongest first, in the pixels of its working image. */
export interface Features {
  width: number;
  height: number;
  frames: Float32Array<ArrayBuffer>;
  descriptors: Descriptors;
  /** With a mask: a few features from all over the crop, water included, by which copies are known. */
  spread?: Features;
  /** For a fluke with a mask: its trailing edge, and a guess at its pigment class. */
  edge?: Int8Array;
  pigment?: number;
  /** For such a fluke that does not lie as usual: the features of other poses, which are searched with but not among. */
  posed?: { pose: Pose; frames: Float32Array<ArrayBuffer>; descriptors: Descriptors }[];
}

export interface SiftOptions {
  /** `affine` is the paper's Harris and Hessian regions with adapted shapes; `round` is Hessian regions as found. */
  regions: 'affine' | 'round';
  /** Whether down is always down, which tells more features apart but fails on a turned animal. */
  upright: boolean;
  most: number;
  /** A fluke's box holds only water in its lower corners, and has a trailing edge along its top. */
  fluke?: boolean;
  /** Over the crop, positive on the animal. */
  mask?: Plane;
  findsPoses?: boolean;
}

/** Below zero, so that the keypoints along the animal's outline stay. */
const MASK_FLOOR = -0.25;
/** A mask that leaves fewer has missed the animal. */
const FEWEST_MASKED = 30;

/** On an animal's core the mask is at least this. The bar rises by `rise` for each half-width beyond `reach` of the middle. */
const CORE = { floor: 0.45, reach: 0.7, rise: 4 };
const FEWEST_IN_CORE = 100;

/** In grey levels. It keeps the square root from enlarging the noise in black. */
const NOISE_FLOOR = 4;

/** Lends `work` the scale space that features are found and described in. */
export function withScaleSpace<Result>(simd: Simd, image: Plane, work: (space: ScaleSpace) => Result): Result {
  return simd.withPlanes((planes) => {
    const lifted = planes.hold(image);
    // A square root lifts the shadows, so that patterns on a dark animal count as much as glints on the water.
    const { values } = lifted;
    for (let at = 0; at < values.length; at++) values[at] = Math.sqrt(values[at] + NOISE_FLOOR);
    return work(scaleSpace(planes, lifted));
  });
}

export function siftFeatures(simd: Simd, image: Plane, options: SiftOptions): Features {
  return withScaleSpace(simd, image, (space) => featuresIn(space, image, options));
}

/** The keypoints to choose from, best first: those on the mask, or else those where a fluke usually lies in its box. */
function preferred(keypoints: Keypoint[], { width, height }: Size, { fluke, mask }: SiftOptions): Region[] {
  const inside = mask ? keypoints.filter(({ x, y }) => sampleAt(mask, x / width, y / height) > MASK_FLOOR) : [];
  if (inside.length >= FEWEST_MASKED) return inside;
  if (!fluke) return keypoints;
  // The weight falls off below a V that runs from the middle of the bottom edge up to the sides.
  const weigh = ({ x, y, strength }: Keypoint) =>
    strength * Math.exp(-20 * Math.max(0, y / height - 1.1 + 1.3 * Math.abs(x / width - 0.5)));
  return sort(keypoints, (keypoint) => -weigh(keypoint));
}

/**
 * The keypoints well inside the one animal that the box is around. Its neighbours reach in from the sides, and its legs
 * and outline move. Nothing if there are too few.
 */
function inCore(keypoints: Keypoint[], { width, height }: Size, mask: Plane): Region[] | undefined {
  const inside = keypoints.filter(({ x, y }) => {
    const fromMiddle = 2 * Math.hypot(x / width - 0.5, y / height - 0.5);
    return sampleAt(mask, x / width, y / height) > CORE.floor + CORE.rise * Math.max(0, fromMiddle - CORE.reach);
  });
  return inside.length >= FEWEST_IN_CORE ? inside : undefined;
}

/** Adapts regions from each detector's list in turn, since the responses of two detectors are not comparable. */
function adaptInTurn(space: ScaleSpace, lists: Region[][], most: number): Region[] {
  const kept: Region[] = [];
  for (let rank = 0; lists.some(({ length }) => rank < length); rank++) {
    for (const list of lists) {
      if (kept.length >= most) return kept;
      const adapted = rank < list.length ? adaptShape(space, list[rank]) : undefined;
      if (adapted) kept.push(adapted);
    }
  }
  return kept;
}

function featuresIn(space: ScaleSpace, image: Size, options: SiftOptions): Features {
  const { regions, upright, most, mask } = options;
  const { width, height } = image;
  const blobs = hessian(space);
  if (regions === 'affine') {
    const lists = [blobs, harris(space)].map((keypoints) => preferred(keypoints, image, options));
    return { width, height, ...described(space, adaptInTurn(space, lists, most), upright, false) };
  }

  const core = mask && !options.fluke ? inCore(blobs, image, mask) : undefined;
  const kept = (core ?? preferred(blobs, image, options)).slice(0, most);
  const features = { width, height, ...described(space, kept, upright, true) };
  if (!mask) return features;
  const spread = spreadOver(image, blobs.length, (i) => [blobs[i].x, blobs[i].y]).map((i) => blobs[i]);
  return { ...features, spread: { width, height, ...described(space, spread, upright, true) } };
}

function described(space: ScaleSpace, kept: Region[], upright: boolean, root: boolean) {
  const frames = new Float32Array(FRAME * kept.length);
  const found = descriptors(kept.length, SIFT_LENGTH);
  const { orient, describe } = siftOf(space);
  kept.forEach((detected, i) => {
    const region = upright ? detected : orient(detected);
    describe(region, root, found.values.subarray(i * SIFT_LENGTH));
    const [a, b, c, d] = region.shape;
    const angle = Math.atan2(c - b, a + d);
    frames.set([region.x, region.y, region.sigma * Math.cos(angle), region.sigma * Math.sin(angle)], FRAME * i);
  });
  return { frames, descriptors: found };
}

/** One feature for each position of a network's map (a row of `map`), placed in a working image of that size. */
export function gridFeatures(map: Matrix, across: number, width: number, height: number): Features {
  const down = map.rows / across;
  const frames = new Float32Array(FRAME * map.rows);
  const described = descriptors(map.rows, map.columns);
  for (let i = 0; i < map.rows; i++) {
    const vector = row(map, i);
    normalise(vector);
    for (let j = 0; j < map.columns; j++) described.values[i * map.columns + j] = toByte(255 * vector[j]);
    const x = (((i % across) + 0.5) * width) / across;
    const y = ((Math.floor(i / across) + 0.5) * height) / down;
    frames.set([x, y, 1, 0], FRAME * i);
  }
  return { width, height, frames, descriptors: described };
}

export function takeFeatures(features: Features, indices: number[]): Features {
  const frames = new Float32Array(FRAME * indices.length);
  indices.forEach((index, i) => frames.set(features.frames.subarray(FRAME * index, FRAME * (index + 1)), FRAME * i));
  return { ...features, frames, descriptors: takeDescriptors(features.descriptors, indices) };
}

const GRID = 6;
const PER_SQUARE = 4;

/** The strongest few in each part of the crop, so that no one part, such as a caption, can be most of them. */
function spreadOver({ width, height }: Size, count: number, placeOf: (index: number) => Point): number[] {
  const taken = new Uint8Array(GRID * GRID);
  const chosen: number[] = [];
  for (let i = 0; i < count; i++) {
    const [x, y] = placeOf(i);
    const square = Math.floor((GRID * y) / height) * GRID + Math.floor((GRID * x) / width);
    if (taken[square] < PER_SQUARE) {
      taken[square]++;
      chosen.push(i);
    }
  }
  return chosen;
}

export function spreadFeatures(features: Features): Features {
  const { frames, spread, descriptors } = features;
  if (spread) return spread;
  const chosen = spreadOver(features, descriptors.rows, (i) => [frames[FRAME * i], frames[FRAME * i + 1]]);
  return takeFeatures(features, chosen);
}

export function onAnimal(features: Features, mask?: Plane): Features {
  if (!mask) return features;
  const { frames, width, height, descriptors } = features;
  const inside = range(descriptors.rows).filter(
    (i) => sampleAt(mask, frames[FRAME * i] / width, frames[FRAME * i + 1] / height) > MASK_FLOOR,
  );
  return inside.length >= FEWEST_MASKED ? takeFeatures(features, inside) : features;
}

/** The SIFT features that the crop's mirror image would have, which are the same values in another order. */
export function mirrorFeatures(features: Features, upright: boolean): Features {
  const { width, frames, descriptors: described } = features;
  // An upright patch flips left to right. A turned one still points along its gradient, so it flips top to bottom.
  const order = Array.from({ length: SIFT_LENGTH }, (_, at) => {
    // A cell is numbered 4 * row + column, so ^ 3 reverses the columns and ^ 12 the rows.
    const cell = at >> 3;
    const direction = at & 7;
    return upright ? 8 * (cell ^ 3) + ((12 - direction) & 7) : 8 * (cell ^ 12) + ((8 - direction) & 7);
  });
  const negatedField = upright ? 3 : 2;
  function mirrorFrame(value: number, at: number): number {
    if (at % FRAME === 0) return width - 1 - value;
    return at % FRAME === negatedField ? -value : value;
  }
  const values = new Int8Array(described.values.length);
  for (let first = 0; first < values.length; first += SIFT_LENGTH)
    for (let j = 0; j < SIFT_LENGTH; j++) values[first + j] = described.values[first + order[j]];
  return {
    ...features,
    frames: frames.map(mirrorFrame),
    descriptors: { ...described, values },
  };
}
