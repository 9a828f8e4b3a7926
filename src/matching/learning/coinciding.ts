import { least, range, sort } from 'd3-array';
import { applyAffine, fitAffine, type Affine, type Point } from '../../math/affine.ts';
import { nearestOf, type Compute } from '../../math/compute.ts';
import type { Simd } from '../../math/simd.ts';
import { alignPair } from '../alignment.ts';
import { FRAME, type Features } from '../features.ts';

// Two photos of one animal are laid on each other. Regions that then coincide show the same mark, however unlike they look.

/** A feature of the first crop, and one of the second. */
export type Coincidence = readonly [first: number, second: number];

/** A match is believed if this many of its nearest are displaced as it is. */
const AGREEING = 4;
const NEAREST = 10;
const FEWEST_ANCHORS = 12;
// In pixels of the working image.
const WARP_REACH = 30;
const FARTHEST_ANCHOR = 60;
const TOLERANCE = 2.5;
/** A larger region is placed less exactly, by this share of its sigma. */
const TOLERANCE_SIGMAS = 0.5;
const MOST_SCALING = 1.4;

const pointOf = ({ frames }: Features, i: number): Point => [frames[FRAME * i], frames[FRAME * i + 1]];
const sigmaOf = ({ frames }: Features, i: number) => Math.hypot(frames[FRAME * i + 2], frames[FRAME * i + 3]);
const squaredGap = (p: Point, q: Point) => (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2;

/** Where a match lies in each crop, and how far that is from where the pair's affine transform puts it. */
interface Anchor {
  to: Point;
  from: Point;
  residual: Point;
}

function anchorsOf(matches: (readonly [Point, Point])[], transform: Affine): Anchor[] {
  return matches.map(([to, from]) => {
    const [x, y] = applyAffine(transform, from);
    return { to, from, residual: [to[0] - x, to[1] - y] };
  });
}

/** The mutual nearest descriptors that agree with their neighbours. One transform misses where the animal bends. */
async function agreeingMatches(compute: Compute, first: Features, second: Features, transform: Affine) {
  const forward = await nearestOf(compute, second.descriptors, first.descriptors, 1);
  const backward = await nearestOf(compute, first.descriptors, second.descriptors, 1);
  const mutual = range(first.descriptors.rows).filter((i) => backward.rows[forward.rows[i]] === i);
  const matches = mutual.map((i) => [pointOf(first, i), pointOf(second, forward.rows[i])] as const);
  const anchors = anchorsOf(matches, transform);
  function isAgreed(anchor: Anchor): boolean {
    const nearest = sort(anchors, ({ from }) => squaredGap(from, anchor.from)).slice(1, NEAREST + 1);
    const allowed = (other: Anchor) => 2 * TOLERANCE + 0.2 * Math.sqrt(squaredGap(other.from, anchor.from));
    return (
      nearest.filter((other) => squaredGap(other.residual, anchor.residual) < allowed(other) ** 2).length >= AGREEING
    );
  }
  return matches.filter((_, i) => isAgreed(anchors[i]));
}

/** The affine transform, and the weighted mean of the nearby anchors' residuals. Far from any it says nothing. */
function warp(anchors: Anchor[], transform: Affine, point: Point): Point | undefined {
  let [dx, dy, total, nearest] = [0, 0, 0, Infinity];
  for (const { from, residual } of anchors) {
    const gap = squaredGap(from, point);
    const weight = 1 / (gap + WARP_REACH ** 2 / 4) ** 3;
    dx += weight * residual[0];
    dy += weight * residual[1];
    total += weight;
    nearest = Math.min(nearest, gap);
  }
  if (nearest > FARTHEST_ANCHOR ** 2) return;
  const [x, y] = applyAffine(transform, point);
  return [x + dx / total, y + dy / total];
}

/** The regions that coincide, and the turn between the two crops in radians. Nothing if they cannot be laid together. */
export async function coincidingRegions(compute: Compute, simd: Simd, first: Features, second: Features) {
  const aligned = await alignPair(compute, simd, first, second);
  if (!aligned) return;
  const matches = await agreeingMatches(compute, first, second, aligned.transform);
  if (matches.length < FEWEST_ANCHORS) return;
  const transform = fitAffine(matches, aligned.transform);
  const anchors = anchorsOf(matches, transform);
  const [a, b, c, d] = transform;
  const scale = Math.sqrt(a * d - b * c);

  const unused = new Set(range(first.descriptors.rows));
  const points = Array.from(unused, (i) => pointOf(first, i));
  const regions: Coincidence[] = [];
  for (let j = 0; j < second.descriptors.rows; j++) {
    const laid = warp(anchors, transform, pointOf(second, j));
    if (!laid) continue;
    const sigma = scale * sigmaOf(second, j);
    const reach = (TOLERANCE + TOLERANCE_SIGMAS * sigma) ** 2;
    const isAlike = (i: number) => Math.abs(Math.log(sigmaOf(first, i) / sigma)) < Math.log(MOST_SCALING);
    const near: number[] = [];
    for (let i = 0; i < points.length; i++)
      if (squaredGap(points[i], laid) < reach && unused.has(i) && isAlike(i)) near.push(i);
    const i = least(near, (candidate) => squaredGap(points[candidate], laid));
    if (i === undefined) continue;
    unused.delete(i);
    regions.push([i, j]);
  }
  return { regions, turn: Math.atan2(b - c, a + d) };
}
