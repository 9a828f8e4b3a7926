import { bisectRight, cumsum } from 'd3-array';
import { withResident, type Compute } from './compute.ts';
import { dot, meanRow, row, takeRows, type Matrix } from './matrix.ts';
import { sampleRows, type Random } from './random.ts';
import { subtractRow } from './slabs.ts';

export interface Seeding {
  samplePerCentroid: number;
  mostTrials: number;
}

const CAREFUL_SEEDING: Seeding = { samplePerCentroid: 24, mostTrials: Infinity };
const LEAST_SAMPLE = 4096;
/** The distances that seeding aims to compute in all. A large k gets fewer trials, and then a thinner sample. */
const DISTANCE_BUDGET = 2 ** 26;
const LEAST_SAMPLE_PER_CENTROID = 2;
const MOST_PRODUCTS_PER_CALL = 2 ** 22;
/** A squared distance below this share of the squared lengths is only the rounding of a dot product. */
const ROUNDING = 1e-6;

/**
 * Greedy k-means++ (Arthur and Vassilvitskii, 2007) on a sample: each centroid is the best of a few trials, drawn in
 * proportion to their squared distance from the centroids so far. O(k x trials x sample x columns).
 */
export async function seedCentroids(
  compute: Compute,
  points: Matrix,
  k: number,
  random: Random,
  onProgress: (share: number) => void,
  { samplePerCentroid, mostTrials } = CAREFUL_SEEDING,
): Promise<Matrix> {
  if (k === 0) return takeRows(points, []);
  const perCentroid = Math.max(LEAST_SAMPLE_PER_CENTROID, Math.min(samplePerCentroid, DISTANCE_BUDGET / k ** 2));
  const sample = takeRows(points, sampleRows(points.rows, Math.max(LEAST_SAMPLE, Math.ceil(k * perCentroid)), random));
  const trials = Math.max(1, Math.floor(Math.min(2 + Math.log(k), DISTANCE_BUDGET / k / sample.rows, mostTrials)));
  // Distances come from dot products here, which are accurate only near the origin.
  const centred = subtractRow(sample, meanRow(sample));
  const seeds = new Seeds(centred);

  await withResident(compute, centred, async (resident) => {
    while (seeds.chosen.size < k) {
      // One product serves several centroids. The weights go stale meanwhile, so a batch adds a quarter at most.
      const { size } = seeds.chosen;
      const batch = Math.ceil(Math.min(k - size, size / 4, MOST_PRODUCTS_PER_CALL / sample.rows / trials));
      const candidates = size > 0 ? seeds.draw(batch * trials, random) : [Math.floor(random() * sample.rows)];
      if (candidates.length === 0) break;
      const products = await resident.multiply(takeRows(centred, candidates));
      for (let first = 0; first < candidates.length; first += trials) {
        seeds.addBest(candidates.slice(first, first + trials), products, first);
      }
      onProgress(seeds.chosen.size / k);
    }
  });
  // Every point left lies on a centroid, so any will do.
  for (let index = 0; seeds.chosen.size < k; index++) seeds.chosen.add(index);
  return takeRows(sample, [...seeds.chosen]);
}

/** The centroids chosen so far, and each point's squared distance from the nearest of them. */
class Seeds {
  readonly chosen = new Set<number>();
  readonly #norms: Float64Array;
  readonly #nearest: Float64Array;

  constructor(points: Matrix) {
    this.#norms = Float64Array.from({ length: points.rows }, (_, i) => dot(row(points, i), row(points, i)));
    this.#nearest = new Float64Array(points.rows).fill(Infinity);
  }

  /** Draws none if every point lies on a centroid. */
  draw(count: number, random: Random): number[] {
    const cumulative = cumsum(this.#nearest);
    const total = cumulative[cumulative.length - 1];
    return total > 0 ? Array.from({ length: count }, () => bisectRight(cumulative, random() * total)) : [];
  }

  /** Adds the trial that lowers the distances most. The trials' dot products start at column `first`. */
  addBest(trials: number[], { rows, columns, values }: Matrix, first: number): void {
    const norms = this.#norms;
    const nearest = this.#nearest;
    const trialNorms = Float64Array.from(trials, (index) => norms[index]);
    const gains = new Float64Array(trials.length);
    for (let i = 0; i < rows && trials.length > 1; i++) {
      const room = nearest[i] - norms[i];
      for (let trial = 0, at = i * columns + first; trial < gains.length; trial++, at++) {
        const gain = room - trialNorms[trial] + 2 * values[at];
        if (gain > 0) gains[trial] += gain;
      }
    }

    const best = gains.indexOf(Math.max(...gains));
    // An earlier centroid of the same batch may have taken this very spot.
    if (nearest[trials[best]] === 0) return;
    for (let i = 0; i < rows; i++) {
      const scale = norms[i] + trialNorms[best];
      const distance = scale - 2 * values[i * columns + first + best];
      if (distance < nearest[i]) nearest[i] = distance > scale * ROUNDING ? distance : 0;
    }
    nearest[trials[best]] = 0;
    this.chosen.add(trials[best]);
  }
}
