import { dot, row } from '../math/matrix.ts';
import type { Planes } from './rmmh.ts';

// Probabilistic multi-probe (Joly and Buisson 2008, as simplified in Joly et al. 2016). A neighbour's distance to each
// prefix plane is modelled as normal about the query's, so each bucket has a probability of holding it.
export interface ProbeModel {
  planes: Planes;
  /** One for each bit of the prefix. */
  sigmas: number[];
  /** Buckets less likely than this are not visited. */
  threshold: number;
}

const heights = ({ normals, offsets }: Planes, bits: number, vector: ArrayLike<number>) =>
  Array.from({ length: bits }, (_, bit) => dot(row(normals, bit), vector) + offsets[bit]);

/** The standard normal's upper tail, within 0.0002 (a logistic fit to it). */
const tail = (z: number) => 1 / (1 + Math.exp(1.5976 * z + 0.070566 * z ** 3));

/** The buckets to visit, the query's own first, and the chance that a neighbour is in one of them. */
export function probe(
  { planes, sigmas, threshold }: ProbeModel,
  query: ArrayLike<number>,
): { buckets: number[]; chance: number } {
  let home = 0;
  let homeChance = 1;
  const flips = heights(planes, sigmas.length, query)
    .map((height, bit) => {
      const flipped = tail(Math.abs(height) / sigmas[bit]);
      home |= +(height > 0) << bit;
      homeChance *= 1 - flipped;
      return { mask: 1 << bit, odds: flipped / (1 - flipped) };
    })
    .sort((a, b) => b.odds - a.odds);

  // Each bit in turn extends the buckets so far. Odds are at most 1, so a bucket under the threshold has no offspring.
  const buckets = [home];
  const chances = [homeChance];
  let chance = homeChance;
  for (const { mask, odds } of flips) {
    const known = buckets.length;
    for (let i = 0; i < known; i++) {
      const next = chances[i] * odds;
      if (next <= threshold) continue;
      buckets.push(buckets[i] ^ mask);
      chances.push(next);
      chance += next;
    }
    if (buckets.length === known) break;
  }
  return { buckets, chance };
}

const BISECTIONS = 16;

/** Fits the sigmas to sample queries' exact neighbours, and the threshold so that their chances average `recall`. */
export function trainProbes(
  planes: Planes,
  bits: number,
  samples: { query: Int8Array; neighbours: Int8Array[] }[],
  recall: number,
): ProbeModel {
  const squares = new Float64Array(bits);
  let pairs = 0;
  for (const { query, neighbours } of samples) {
    const own = heights(planes, bits, query);
    for (const neighbour of neighbours)
      heights(planes, bits, neighbour).forEach((height, bit) => (squares[bit] += (height - own[bit]) ** 2));
    pairs += neighbours.length;
  }
  const sigmas = Array.from(squares, (sum) => Math.sqrt(sum / pairs) || 1);

  let [low, high] = [-Math.log(2) * bits - 12, 0];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    const model = { planes, sigmas, threshold: Math.exp(middle) };
    if (samples.reduce((sum, { query }) => sum + probe(model, query).chance, 0) >= recall * samples.length)
      low = middle;
    else high = middle;
  }
  return { planes, sigmas, threshold: Math.exp(low) };
}
