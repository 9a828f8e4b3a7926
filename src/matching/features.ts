import { range, sort } from 'd3-array';
import type { Point } from '../math/affine.ts';
import type { Size } from '../math/box.ts';
import { sampleAt } from '../math/plane.ts';
import { normalise, row, type Matrix } from '../math/matrix.ts';
import { descriptors, takeDescriptors, toByte, type Descriptors } from '../math/neighbours.ts';
import type { Plane, Simd } from '../math/simd.ts';
import { adaptShape } from './affine-shape.ts';
import { harris, hessian, type Found } from './detectors.ts';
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
}

export interface SiftOptions {
  /** `affine` is the paper's Harris and Hessian regions with adapted shapes; `round` is Hessian regions as found. */
  regions: 'affine' | 'round';
  /** Whether down is always down, which tells more marks apart but fails on a turned animal. */
  upright: boolean;
  most: number;
  /** A fluke's box holds only water in its lower corners, and has a trailing edge along its top. */
  fluke?: boolean;
  /** Over the crop, positive on the animal. */
  mask?: Plane;
}

/** Below zero, so that the marks along the animal's outline stay. */
const MASK_FLOOR = -0.25;
/** A mask that leaves fewer has missed the animal. */
const FEWEST_MASKED = 30;

/** In grey levels. It keeps the square root from enlarging the noise in black. */
const NOISE_FLOOR = 4;

export function siftFeatures(simd: Simd, image: Plane, options: SiftOptions): Features {
  return simd.withPlanes((planes) => {
    const lifted = planes.hold(image);
    // A square root lifts the shadows, so that marks on a dark animal count as much as glints on the water.
    for (let at = 0, { values } = lifted; at < values.length; at++) values[at] = Math.sqrt(values[at] + NOISE_FLOOR);
    return featuresIn(scaleSpace(planes, lifted), image, options);
  });
}

function featuresIn(space: ScaleSpace, image: Size, { regions, upright, most, fluke, mask }: SiftOptions): Features {
  const { width, height } = image;
  const blobs = hessian(space);

  function preferred(found: Found[]): Region[] {
    const inside = mask ? found.filter(({ x, y }) => sampleAt(mask, x / width, y / height) > MASK_FLOOR) : [];
    if (inside.length >= FEWEST_MASKED) return inside;
    if (!fluke) return found;
    const weigh = ({ x, y, strength }: Found) =>
      strength * Math.exp(-20 * Math.max(0, y / height - 1.1 + 1.3 * Math.abs(x / width - 0.5)));
    return sort(found, (region) => -weigh(region));
  }

  let kept: Region[] = [];
  if (regions === 'round') kept = preferred(blobs).slice(0, most);
  else {
    // The two responses are not comparable, so the detectors take turns.
    const lists = [preferred(blobs), preferred(harris(space))];
    for (let rank = 0; kept.length < most && lists.some(({ length }) => rank < length); rank++) {
      for (const list of lists) {
        const adapted = rank < list.length && kept.length < most && adaptShape(space, list[rank]);
        if (adapted) kept.push(adapted);
      }
    }
  }

  const features = { width, height, ...described(space, kept, upright, regions === 'round') };
  if (!mask || regions !== 'round') return features;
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
    vector.forEach((value, j) => (described.values[i * map.columns + j] = toByte(255 * value)));
    frames.set(
      [(((i % across) + 0.5) * width) / across, ((Math.floor(i / across) + 0.5) * height) / down, 1, 0],
      FRAME * i,
    );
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
  return range(count).filter((i) => {
    const [x, y] = placeOf(i);
    const square = Math.floor((GRID * y) / height) * GRID + Math.floor((GRID * x) / width);
    return taken[square] < PER_SQUARE && ++taken[square];
  });
}

export function spreadFeatures(features: Features): Features {
  const { frames, spread, descriptors } = features;
  return (
    spread ??
    takeFeatures(
      features,
      spreadOver(features, descriptors.rows, (i) => [frames[FRAME * i], frames[FRAME * i + 1]]),
    )
  );
}

export function onAnimal(features: Features, mask?: Plane): Features {
  const { frames, width, height, descriptors } = features;
  const inside = range(descriptors.rows).filter(
    (i) => mask && sampleAt(mask, frames[FRAME * i] / width, frames[FRAME * i + 1] / height) > MASK_FLOOR,
  );
  return inside.length >= FEWEST_MASKED ? takeFeatures(features, inside) : features;
}

/** The SIFT features that the crop's mirror image would have, which are the same values in another order. */
export function mirrorFeatures(features: Features, upright: boolean): Features {
  const { width, frames, descriptors: described } = features;
  // An upright patch flips left to right. A turned one still points along its gradient, so it flips top to bottom.
  const order = Array.from({ length: SIFT_LENGTH }, (_, at) => {
    const [cell, direction] = [at >> 3, at & 7];
    return upright ? 8 * (cell ^ 3) + ((12 - direction) & 7) : 8 * (cell ^ 12) + ((8 - direction) & 7);
  });
  const flipped = upright ? 3 : 2;
  const values = new Int8Array(described.values.length);
  for (let at = 0; at < values.length; at++)
    values[at] = described.values[at - (at % SIFT_LENGTH) + order[at % SIFT_LENGTH]];
  return {
    ...features,
    frames: frames.map((value, at) => (at % FRAME === 0 ? width - 1 - value : at % FRAME === flipped ? -value : value)),
    descriptors: { ...described, values },
  };
}
