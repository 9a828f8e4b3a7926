import { median, range, sum } from 'd3-array';
import { DisjointSets } from '../math/disjoint-sets.ts';
import type { Pixels } from './pixels.ts';

// The size of a cell in an IFCB's image, which is grey on grey and has a bright halo.

/** In pixels squared and cubed. */
export interface OutlineSize {
  area: number;
  volume: number;
}

/** The outline lies at this share of the strongest contrast, but within those shares of the background's brightness. */
const THRESHOLD = { ofPeak: 1 / 3, least: 0.04, most: 0.075 };
/** Gaps up to twice this wide are closed, so that a clear cell with a broken wall is filled. */
const CLOSING = 2;
const MARGIN = CLOSING + 1;
const SMALLEST_PART = 10;
/** A part that fills this much of its moments' ellipse is taken to be a spheroid. */
const LEAST_FILL = 0.95;

/** For each pixel, how far it is to the nearest that `isTarget`, in steps of 1 and √2. */
function distancesTo(width: number, length: number, isTarget: (at: number) => boolean): Float32Array {
  const distances = new Float32Array(length).map((_, at) => (isTarget(at) ? 0 : length));
  for (const way of [1, -1]) {
    const [first, last] = way > 0 ? [width + 1, length] : [length - width - 2, -1];
    for (let at = first; at !== last; at += way) {
      const above = at - way * width;
      const straight = Math.min(distances[at - way], distances[above]) + 1;
      const slanted = Math.min(distances[above - 1], distances[above + 1]) + Math.SQRT2;
      distances[at] = Math.min(distances[at], straight, slanted);
    }
  }
  return distances;
}

/** The pixels of each connected region in which `mask` has one value. The first holds the corner. */
function regionsOf(mask: Uint8Array, width: number): number[][] {
  const sets = new DisjointSets(mask.length);
  function connect(at: number, other: number): void {
    if (mask[at] === mask[other] && sets.find(at) !== sets.find(other)) sets.join(sets.find(other), sets.find(at));
  }
  for (let at = 0; at < mask.length; at++) {
    connect(at, at - 1);
    connect(at, at - width);
  }
  const regions = new Map<number, number[]>();
  for (let at = 0; at < mask.length; at++) {
    const root = sets.find(at);
    if (!regions.has(root)) regions.set(root, []);
    regions.get(root)!.push(at);
  }
  return [...regions.values()];
}

/** 1 inside the outline, with a margin of zeros all round. */
function silhouetteOf({ width, height, data }: Pixels): Uint8Array {
  const grey = (x: number, y: number) => data[4 * (y * width + x)];
  const rim = [
    ...range(width).flatMap((x) => [grey(x, 0), grey(x, height - 1)]),
    ...range(height).flatMap((y) => [grey(0, y), grey(width - 1, y)]),
  ];
  const background = median(rim)!;
  let [darkest, brightest] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    darkest = Math.max(darkest, background - data[at]);
    brightest = Math.max(brightest, data[at] - background);
  }
  // Only one side of the background counts, or the halo would be part of the cell.
  const sign = darkest >= brightest ? -1 : 1;
  const fromPeak = Math.min(THRESHOLD.ofPeak * Math.max(darkest, brightest), THRESHOLD.most * background);
  const threshold = Math.max(THRESHOLD.least * background, fromPeak);

  const across = width + 2 * MARGIN;
  const marked = new Uint8Array(across * (height + 2 * MARGIN));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      marked[(y + MARGIN) * across + x + MARGIN] = Number(sign * (grey(x, y) - background) > threshold);
  }
  const toMarked = distancesTo(across, marked.length, (at) => marked[at] === 1);
  const [outside] = regionsOf(
    marked.map((_, at) => Number(toMarked[at] <= CLOSING)),
    across,
  );
  const isOutside = new Uint8Array(marked.length);
  for (const at of outside) isOutside[at] = 1;
  const toOutside = distancesTo(across, marked.length, (at) => isOutside[at] === 1);
  return marked.map((_, at) => Number(toOutside[at] > CLOSING));
}

/** A spheroid if the part is shaped like one, and otherwise Moberg and Sosik's (2012) volume from the distance map. */
function volumeOf(part: number[], width: number, depths: Float32Array): number {
  const average = (value: (at: number) => number) => sum(part, value) / part.length;
  const middleX = average((at) => at % width);
  const middleY = average((at) => Math.floor(at / width));
  const dx = (at: number) => (at % width) - middleX;
  const dy = (at: number) => Math.floor(at / width) - middleY;
  // A twelfth is the variance within one pixel.
  const xx = average((at) => dx(at) ** 2) + 1 / 12;
  const yy = average((at) => dy(at) ** 2) + 1 / 12;
  const spread = Math.hypot(xx - yy, 2 * average((at) => dx(at) * dy(at)));
  const [major, minor] = [spread, -spread].map((signed) => 4 * Math.sqrt((xx + yy + signed) / 2));
  if (part.length >= LEAST_FILL * (Math.PI / 4) * major * minor) return (Math.PI / 6) * major * minor ** 2;

  const depth = average((at) => depths[at]);
  const transect = 4 * depth - 2;
  return (transect ** 2 / (transect ** 2 + 2 * transect + 0.5)) * Math.PI * depth * part.length;
}

/** The sums over all of an image's parts but specks. They are 0 if nothing stands out from the background. */
export function outlineSize(image: Pixels): OutlineSize {
  const width = image.width + 2 * MARGIN;
  const inside = silhouetteOf(image);
  const depths = distancesTo(width, inside.length, (at) => inside[at] === 0);
  const parts = regionsOf(inside, width).filter((region) => inside[region[0]] === 1 && region.length >= SMALLEST_PART);
  return { area: sum(parts, ({ length }) => length), volume: sum(parts, (part) => volumeOf(part, width, depths)) };
}
