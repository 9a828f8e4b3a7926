import { mean } from 'd3-array';
import { nearestOf, type Compute, type Partition } from './compute.ts';
import { distanceBetween, meansByLabel, type Matrix } from './matrix.ts';
import { takeDescriptors } from './neighbours.ts';
import { quantiser } from './quantise.ts';
import type { Random } from './random.ts';
import { copyMatrix } from './slabs.ts';

// Points for each centroid in the sample of the first step, and in that of the last.
const FIRST_SAMPLE = 14;
const LAST_SAMPLE = 112;
/** In each step, the weight of a centroid's earlier points is multiplied by this. */
const COUNT_DECAY = 0.3;
/** Quantising is accurate enough if squared distances to the centroids are this many times its squared error. */
const LEAST_DISTANCE_TO_ERROR = 100;

/**
 * Mini-batch k-means (Sculley 2010) on quantised points, with samples that grow as the centroids settle, then one pass
 * over all the points. A label is the nearest centroid up to rounding. Returns nothing if quantising is too coarse.
 */
export async function sampledKmeans(
  compute: Compute,
  points: Matrix,
  seeds: Matrix,
  steps: number,
  random: Random,
  report: (share: number) => void,
): Promise<Partition | undefined> {
  const quantise = quantiser(points);
  const quantised = quantise(points);
  const centroids = copyMatrix(seeds);
  const { rows: k, columns, values } = centroids;
  const weights = new Float32Array(k);
  for (let step = 1; step <= steps; step++) {
    const size = Math.min(points.rows, Math.round(k * FIRST_SAMPLE * (LAST_SAMPLE / FIRST_SAMPLE) ** (step / steps)));
    const sample = new Uint32Array(size).map((_, i) => ((i + random()) * points.rows) / size);
    const found = await nearestOf(compute, quantise(centroids), takeDescriptors(quantised, sample), 1);
    if (step === 1 && mean(found.distances)! < LEAST_DISTANCE_TO_ERROR * quantised.error) return;
    const { means, sizes } = meansByLabel(points, found.rows, k, sample);
    sizes.forEach((size, c) => {
      weights[c] = COUNT_DECAY * weights[c] + size;
      if (size === 0) return;
      for (let at = c * columns; at < (c + 1) * columns; at++)
        values[at] += ((means.values[at] - values[at]) * size) / weights[c];
    });
    report((0.5 * step) / steps);
  }

  const { rows: labels } = await nearestOf(compute, quantise(centroids), quantised, 1);
  const distances = new Float32Array(points.rows).map((_, i) => distanceBetween(points, i, centroids, labels[i]));
  report(1);
  return { centroids, labels, distances };
}
