import { nearestOf, type Compute } from '../math/compute.ts';
import type { Simd } from '../math/simd.ts';
import { collect, correspondencesOf } from './correspondences.ts';
import type { Features } from './features.ts';
import { GATES, hypothesise, verify, type Verified } from './verification.ts';

const NEIGHBOURS = 2;
const FEWEST_INLIERS = 8;
const GEOMETRY = { trials: 20_000, tolerance: 10, refits: 4, strict: true, ...GATES };

/** Lays the second crop on the first, from those two alone; nothing if too few keypoints agree. */
export async function alignPair(
  compute: Compute,
  simd: Simd,
  first: Features,
  second: Features,
): Promise<Verified | undefined> {
  const count = first.descriptors.rows;
  if (Math.min(count, second.descriptors.rows) < FEWEST_INLIERS) return;
  const neighbours = await nearestOf(compute, second.descriptors, first.descriptors, NEIGHBOURS);
  neighbours.rows = neighbours.rows.map((row) => count + row);
  const collection = collect([first.frames, second.frames], [0, 1]);
  const asked = new Uint32Array(count).map((_, i) => i);
  const found = correspondencesOf(collection, asked, neighbours, { m: NEIGHBOURS, weighting: 'margin' });
  const run = found.runs.at(0);
  if (!run) return;
  const consensus = hypothesise(simd, found, run, GEOMETRY);
  const verified = verify(found, run, consensus, GEOMETRY);
  return verified.inliers.length >= FEWEST_INLIERS ? verified : undefined;
}
