import { quantile, range } from 'd3-array';
import { excluding, withResident, type Assignment, type Compute, type Partition } from '../math/compute.ts';
import type { KmeansOptions } from '../math/kmeans.ts';
import { seedCentres } from '../math/kmeans-seeds.ts';
import { meansByLabel, row, stackRows, takeRows, type Matrix } from '../math/matrix.ts';

/** The approved clusters. Their members never move, so only their mean and number matter. */
export interface Approved {
  means: Matrix;
  sizes: ArrayLike<number>;
  /** For a free point that was rejected, the approved clusters that rejected it. */
  forbidden: Map<number, number[]>;
}

export interface PartialOptions extends KmeansOptions {
  /** The share of points, farthest from their centres, that is left out of each update. */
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
  const seeds = await seedCentres(compute, free, Math.min(options.k, free.rows), random, () =>
    signal?.throwIfAborted(),
  );
  const centres = { ...stackRows([approved.means, seeds]), columns: free.columns };
  const restricted = [...approved.forbidden.keys()];
  const queries = takeRows(free, restricted);
  const restrictions = { groups: Int32Array.from(range(centres.rows)), ...excluding([...approved.forbidden.values()]) };

  return withResident(compute, free, async (resident) => {
    async function assign(): Promise<Assignment> {
      const assignment = await resident.assign(centres);
      const allowed = await withResident(compute, centres, (among) => among.nearest(queries, 1, restrictions));
      restricted.forEach((point, i) => {
        assignment.labels[point] = allowed.rows[i];
        assignment.distances[point] = allowed.distances[i];
      });
      return assignment;
    }

    for (let step = 0; step < iterations; step++) {
      signal?.throwIfAborted();
      onProgress?.(step / iterations);
      const { labels, distances } = await assign();
      const farthest = quantile(distances, 1 - noiseShare)!;
      const { means, sizes } = meansByLabel(
        free,
        labels.map((label, i) => (distances[i] > farthest ? -1 : label)),
        centres.rows,
      );
      sizes.forEach((size, label) => {
        const pinned = approved.sizes[label] ?? 0;
        if (size + pinned === 0) return;
        const fixed = row(pinned > 0 ? approved.means : means, label);
        row(centres, label).set(
          row(means, label).map((mean, j) => (size * mean + pinned * fixed[j]) / (size + pinned)),
        );
      });
    }
    return { ...(await assign()), centres };
  });
}
