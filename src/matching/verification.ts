import { CORRESPONDENCE, type Consensus, type ConsensusOptions, type Simd } from '../math/simd.ts';
import { fitAffine, type Affine, type Point } from '../math/affine.ts';
import type { Correspondences, Run } from './correspondences.ts';
import { FRAME } from './features.ts';

export interface Geometry extends ConsensusOptions {
  /** How often the transform is refitted, as an affine one, on its inliers. The paper keeps rotation and scale. */
  refits: number;
  /** Beyond the paper: an inlier must agree in scale too, weighs less the farther off it is, and uses up its match. */
  strict: boolean;
}

export interface Verified {
  /** From the other crop's working image to the query's. */
  transform: Affine;
  /** A point of the query, and its match. */
  inliers: [Point, Point][];
  weight: number;
}

/** A hypothesis is dropped early if its scale or angle is farther than this from that of its keypoints. */
export const GATES = { scaleGate: 1.75, angleGate: Math.PI / 6 };

const INLIER_SCALE_GATE = 1.5;

/** Reused between calls, since there is one for every pair of crops. */
let scratch = new Float32Array(0);

/** RANSAC on one crop's correspondences, with only each query feature's best match there, as in the paper. */
export function hypothesise(
  simd: Simd,
  found: Correspondences,
  { start, end }: Run,
  options: ConsensusOptions,
): Consensus {
  const { own, other, weights, ownFrames, otherFrames } = found;
  const room = CORRESPONDENCE * (end - start);
  if (scratch.length < room) scratch = new Float32Array(2 * room);
  let out = 0;
  for (let at = start; at < end; at++) {
    if (at > start && own[at] === own[at - 1]) continue;
    const p = FRAME * own[at];
    const q = FRAME * other[at];
    const size = otherFrames[q + 2] * otherFrames[q + 2] + otherFrames[q + 3] * otherFrames[q + 3];
    scratch[out++] = ownFrames[p];
    scratch[out++] = ownFrames[p + 1];
    scratch[out++] = otherFrames[q];
    scratch[out++] = otherFrames[q + 1];
    scratch[out++] = (ownFrames[p + 2] * otherFrames[q + 2] + ownFrames[p + 3] * otherFrames[q + 3]) / size;
    scratch[out++] = (ownFrames[p + 3] * otherFrames[q + 2] - ownFrames[p + 2] * otherFrames[q + 3]) / size;
    scratch[out++] = weights[at];
  }
  return simd.consensus(scratch.subarray(0, out), options);
}

/** The match kernel's sum: for each query feature, the weight of its best match that the transform explains. */
export function verify(
  found: Correspondences,
  { start, end }: Run,
  { similarity }: Consensus,
  geometry: Geometry,
): Verified {
  const { own, other, weights, ownFrames, otherFrames } = found;

  const scaleOf = (frames: Float32Array, at: number) => frames[at + 2] ** 2 + frames[at + 3] ** 2;

  function gather(transform: Affine): Verified {
    const [a, b, c, d, e, f] = transform;
    const verified: Verified = { transform, inliers: [], weight: 0 };
    const credited = new Map<number, number>();
    let counted = -1;
    for (let at = start; at < end; at++) {
      if (own[at] === counted) continue;
      const p = FRAME * own[at];
      const q = FRAME * other[at];
      const dx = a * otherFrames[q] + c * otherFrames[q + 1] + e - ownFrames[p];
      const dy = b * otherFrames[q] + d * otherFrames[q + 1] + f - ownFrames[p + 1];
      const closeness = 1 - (dx * dx + dy * dy) / geometry.tolerance ** 2;
      if (closeness <= 0) continue;

      let weight = weights[at];
      if (geometry.strict) {
        const misfit = scaleOf(ownFrames, p) / (scaleOf(otherFrames, q) * (a * d - b * c));
        if (Math.max(misfit, 1 / misfit) > INLIER_SCALE_GATE ** 2) continue;
        const earlier = credited.get(q) ?? 0;
        weight = Math.max(0, weight * closeness - earlier);
        credited.set(q, earlier + weight);
      }
      counted = own[at];
      verified.weight += weight;
      verified.inliers.push([
        [ownFrames[p], ownFrames[p + 1]],
        [otherFrames[q], otherFrames[q + 1]],
      ]);
    }
    return verified;
  }

  const [real, imaginary, x, y] = similarity;
  let best = gather([real, imaginary, -imaginary, real, x, y]);
  for (let refit = 0; refit < geometry.refits && best.inliers.length > 3; refit++) {
    const refitted = gather(fitAffine(best.inliers, best.transform));
    if (refitted.weight <= best.weight) break;
    best = refitted;
  }
  return best;
}
