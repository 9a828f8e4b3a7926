import { dot, row } from '../math/matrix.ts';
import type { Hyperplanes } from './rmmh.ts';

// Probabilistic multi-probe (Joly and Buisson 2008, as simplified in Joly et al. 2016). A neighbour's distance to each
// prefix plane is modelled as normal about the query's, so each bucket has a probability of holding it.
export interface ProbeModel {
  planes: Hyperplanes;
  /** One for each bit of the prefix. */
  sigmas: number[];
  /** Buckets less likely than this are not visited. */
  threshold: number;
}

const signedDistances = ({ normals, offsets }: Hyperplanes, bits: number, vector: ArrayLike<number>) =>
  Array.from({ length: bits }, (_, bit) => dot(row(normals, bit), vector) + offsets[bit]);

/** The standard normal's upper tail, within 0.0002 (a logistic fit to it). */
const tail = (z: number) => 1 / (1 + Math.exp(1.5976 * z + 0.070566 * z ** 3));

/** The buckets to visit, the query's own first, and the probability that a neighbour is in one of them. */
export function probe(
  { planes, sigmas, threshold }: ProbeModel,
  query: ArrayLike<number>,
): { buckets: number[]; probability: number } {
  let home = 0;
  let homeProbability = 1;
  const flips = signedDistances(planes, sigmas.length, query)
    .map((distance, bit) => {
      const flipped = tail(Math.abs(distance) / sigmas[bit]);
      if (distance > 0) home |= 1 << bit;
      homeProbability *= 1 - flipped;
      return { mask: 1 << bit, odds: flipped / (1 - flipped) };
    })
    .sort((a, b) => b.odds - a.odds);

  // Each bit in turn extends the buckets so far. Odds are at most 1, so a bucket under the threshold leads to none above it.
  const buckets = [home];
  const probabilities = [homeProbability];
  let total = homeProbability;
  for (const { mask, odds } of flips) {
    const known = buckets.length;
    for (let i = 0; i < known; i++) {
      const next = probabilities[i] * odds;
      if (next <= threshold) continue;
      buckets.push(buckets[i] ^ mask);
      probabilities.push(next);
      total += next;
    }
    if (buckets.length === known) break;
  }
  return { buckets, probability: total };
}

const BISECTIONS = 16;

/** Fits the sigmas to sample queries' exact neighbours, and the threshold so that their probabilities average `recall`. */
export function trainProbes(
  planes: Hyperplanes,
  bits: number,
  samples: { query: Int8Array; neighbours: Int8Array[] }[],
  recall: number,
): ProbeModel {
  const squares = new Float64Array(bits);
  let pairs = 0;
  for (const { query, neighbours } of samples) {
    const own = signedDistances(planes, bits, query);
    for (const neighbour of neighbours) {
      const theirs = signedDistances(planes, bits, neighbour);
      for (let bit = 0; bit < bits; bit++) squares[bit] += (theirs[bit] - own[bit]) ** 2;
    }
    pairs += neighbours.length;
  }
  const sigmas = Array.from(squares, (sum) => Math.sqrt(sum / pairs) || 1);

  // Bisection on the logarithm of the threshold.
  let low = -Math.log(2) * bits - 12;
  let high = 0;
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    const model = { planes, sigmas, threshold: Math.exp(middle) };
    const expected = samples.reduce((sum, { query }) => sum + probe(model, query).probability, 0);
    if (expected >= recall * samples.length) low = middle;
    else high = middle;
  }
  return { planes, sigmas, threshold: Math.exp(low) };
}
