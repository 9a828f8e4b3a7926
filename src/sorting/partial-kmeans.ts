import { quantile, range } from 'd3-array';
import { excluding, withResident, type Assignment, type Compute, type Partition } from '../math/compute.ts';
import type { KmeansOptions } from '../math/kmeans.ts';
import { seedCentroids } from '../math/kmeans-seeds.ts';
import { meansByLabel, row, stackRows, takeRows, type Matrix } from '../math/matrix.ts';

/** The approved clusters. Their members never move, so only their mean and number matter. */
export interface Approved {
  means: Matrix;
  sizes: ArrayLike<number>;
  /** For a free point that was rejected, the approved clusters that rejected it. */
  forbidden: Map<number, number[]>;
}

export interface PartialOptions extends KmeansOptions {
  /** The share of points, farthest from their centroids, that is left out of each update. */
  noiseShare: number;
}

/**
 * Partially labelled k-means (Schröder and Kiko 2022, section 2.3.2) for the free points. The first labels are the
 * approved clusters, in order, and `k` new ones follow.
 */
export async function partialKmeans(
  compute: Compute,
  free: Matrix,
  approved: Approved,
  options: PartialOptions,
): Promise<Partition> {
  const { iterations, random, noiseShare, onProgress, signal } = options;
  const newClusters = Math.min(options.k, free.rows);
  const seeds = await seedCentroids(compute, free, newClusters, random, () => signal?.throwIfAborted());
  const centroids = { ...stackRows([approved.means, seeds]), columns: free.columns };
  const restricted = [...approved.forbidden.keys()];
  const queries = takeRows(free, restricted);
  const restrictions = {
    groups: Int32Array.from(range(centroids.rows)),
    ...excluding([...approved.forbidden.values()]),
  };

  return withResident(compute, free, async (resident) => {
    /** Each point's nearest centroid, among those that have not rejected it. */
    async function assign(): Promise<Assignment> {
      const assignment = await resident.assign(centroids);
      const allowed = await withResident(compute, centroids, (among) => among.nearest(queries, 1, restrictions));
      restricted.forEach((point, i) => {
        assignment.labels[point] = allowed.rows[i];
        assignment.distances[point] = allowed.distances[i];
      });
      return assignment;
    }

    for (let step = 0; step < iterations; step++) {
      signal?.throwIfAborted();
      onProgress?.(step / iterations);
      moveCentroids(centroids, free, await assign(), approved, noiseShare);
    }
    const assignment = await assign();
    return { ...assignment, centroids };
  });
}

/** Moves each centroid, in place, to the mean of its approved members and its free points, less the noise. */
function moveCentroids(
  centroids: Matrix,
  free: Matrix,
  { labels, distances }: Assignment,
  approved: Approved,
  noiseShare: number,
): void {
  const noiseDistance = quantile(distances, 1 - noiseShare)!;
  const withoutNoise = labels.map((label, i) => (distances[i] > noiseDistance ? -1 : label));
  const { means, sizes } = meansByLabel(free, withoutNoise, centroids.rows);
  sizes.forEach((freeSize, label) => {
    const approvedSize = approved.sizes[label] ?? 0;
    const size = freeSize + approvedSize;
    if (size === 0) return;
    const freeMean = row(means, label);
    const approvedMean = approvedSize > 0 ? row(approved.means, label) : freeMean;
    const mean = freeMean.map((value, j) => (freeSize * value + approvedSize * approvedMean[j]) / size);
    row(centroids, label).set(mean);
  });
}
