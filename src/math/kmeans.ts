import { withResident, type Compute, type Partition } from './compute.ts';
import { seedCentroids, type Seeding } from './kmeans-seeds.ts';
import { meanRow, type Matrix } from './matrix.ts';
import type { Random } from './random.ts';
import { sampledKmeans } from './sampled-kmeans.ts';

export interface KmeansOptions {
  /** Fewer centroids are made if there are fewer points. */
  k: number;
  /** The most Lloyd steps; it stops sooner once no centroid moves. */
  iterations: number;
  random: Random;
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** Progress and cancelling happen between calls, and each call costs one more assignment. */
const STEPS_PER_CALL = 5;
const SEEDING_SHARE = 0.25;
/** The sampled steps relocate badly placed centroids, so their seeds need less care. */
const QUICK_SEEDING: Seeding = { samplePerCentroid: 6, mostTrials: 2 };
/** Past this many distances a step, it works on samples. */
const MOST_EXACT = 2 ** 26;

/** Lloyd's algorithm from k-means++ starts, in O(rows x k x columns) a step. A label is the nearest centroid. */
export async function kmeans(compute: Compute, points: Matrix, options: KmeansOptions): Promise<Partition> {
  const { k, iterations, random, onProgress, signal } = options;
  if (points.rows > 0 && !(k >= 1)) throw new Error(`k-means needs at least one cluster, not ${k}.`);

  function report(share: number): void {
    signal?.throwIfAborted();
    onProgress?.(share);
  }

  report(0);
  const count = Math.min(Math.floor(k), points.rows);
  const seed = (seeding?: Seeding) =>
    seedCentroids(compute, points, count, random, (share) => report(share * SEEDING_SHARE), seeding);
  const reportSteps = (share: number) => report(SEEDING_SHARE + (1 - SEEDING_SHARE) * share);
  if (points.rows * count > MOST_EXACT && iterations > 0) {
    const partition = await sampledKmeans(compute, points, () => seed(QUICK_SEEDING), iterations, random, reportSteps);
    if (partition) return partition;
  }
  if (points.rows > 0 && !meanRow(points).every(Number.isFinite)) {
    throw new Error('k-means needs vectors of finite numbers.');
  }
  let centroids = await seed();
  return withResident(compute, points, async (resident) => {
    let done = 0;
    while (true) {
      const steps = Math.min(STEPS_PER_CALL, iterations - done);
      const partition = await resident.lloyd(centroids, steps);
      done += steps;
      const hasConverged = partition.centroids.values.every((value, at) => value === centroids.values[at]);
      if (done >= iterations || hasConverged) {
        report(1);
        return partition;
      }
      reportSteps(done / iterations);
      centroids = partition.centroids;
    }
  });
}
