import { mean } from 'd3-array';
import { forEachAhead } from './ahead.ts';
import { nearestOf, type Compute, type Partition } from './compute.ts';
import { relocate } from './kmeans-relocation.ts';
import { addByLabel, distanceBetween, type Matrix } from './matrix.ts';
import {
  noNeighbours,
  takeDescriptors,
  toEvenByte,
  viewDescriptors,
  type Descriptors,
  type Neighbours,
} from './neighbours.ts';
import { quantiser } from './quantise.ts';
import type { Random } from './random.ts';

// Points for each centroid in the sample of the first step, and in that of the last.
const FIRST_SAMPLE = 14;
const LAST_SAMPLE = 112;
/** Points that do not fit in cache are sampled in short runs, since reaching one costs more than adding it up. */
const CACHE_BYTES = 2 ** 25;
const RUN = 4;
/** In each step, the weight of a centroid's earlier points is multiplied by this. */
const COUNT_DECAY = 0.3;
/** Quantising is accurate enough if squared distances to the centroids are this many times its squared error. */
const LEAST_DISTANCE_TO_ERROR = 200;
/** At first this share of the centroids may be relocated in a step. It falls to none at this share of the steps. */
const RELOCATED_SHARE = 0.1;
const RELOCATING_UNTIL = 0.65;
const SLAB_ROWS = { cpu: 16_384, gpu: 262_144 };

/**
 * Mini-batch k-means (Sculley 2010) on quantised points, with samples that grow as the centroids settle, then one pass
 * over all the points. A label is the nearest centroid up to rounding. Returns nothing if quantising fails or is too coarse.
 */
export async function sampledKmeans(
  compute: Compute,
  points: Matrix,
  seed: () => Promise<Matrix>,
  steps: number,
  random: Random,
  report: (share: number) => void,
): Promise<Partition | undefined> {
  const quantise = quantiser(points);
  const quantised = quantise(points);
  if (!Number.isFinite(quantised.error)) return;
  const centroids = await seed();
  const { rows: k, columns, values } = centroids;
  const weights = new Float32Array(k);

  function drawSample(step: number) {
    const size = Math.min(points.rows, Math.round(k * FIRST_SAMPLE * (LAST_SAMPLE / FIRST_SAMPLE) ** (step / steps)));
    const rows = new Uint32Array(size);
    const run = points.values.byteLength > CACHE_BYTES ? RUN : 1;
    for (let first = 0; first < size; first += run) {
      const start = Math.floor(((first + run * random()) * points.rows) / size);
      for (let i = first; i < Math.min(size, first + run); i++) rows[i] = (start + i - first) % points.rows;
    }
    return rows;
  }

  for (let step = 1; step <= steps; step++) {
    const sample = drawSample(step);
    const found = noNeighbours(sample.length, 1);
    const sums = new Float64Array(k * columns);
    const sizes = new Uint32Array(k);
    const queriesOf = (first: number, end: number) => takeDescriptors(quantised, sample.subarray(first, end));
    await forEachSlab(compute, quantise(centroids, toEvenByte), sample.length, queriesOf, (nearest, first) => {
      found.rows.set(nearest.rows, first);
      found.distances.set(nearest.distances, first);
      addByLabel(points, nearest.rows, sums, sizes, sample.subarray(first, first + nearest.rows.length));
    });
    if (step === 1 && mean(found.distances)! < LEAST_DISTANCE_TO_ERROR * quantised.error) return;
    sizes.forEach((size, c) => {
      weights[c] = COUNT_DECAY * weights[c] + size;
      if (size === 0) return;
      for (let at = c * columns; at < (c + 1) * columns; at++)
        values[at] += (sums[at] - size * values[at]) / weights[c];
    });

    const most = Math.floor(k * RELOCATED_SHARE * (1 - step / steps / RELOCATING_UNTIL));
    if (most > 0) {
      const bytes = quantise(centroids);
      const nearest = await nearestOf(compute, bytes, bytes, 2);
      for (const changed of relocate(centroids, nearest, { points, rows: sample, found }, most)) weights[changed] = 0;
    }
    report((0.5 * step) / steps);
  }

  const labels = new Int32Array(points.rows);
  const distances = new Float32Array(points.rows);
  const queriesOf = (first: number, end: number) => viewDescriptors(quantised, first, end);
  await forEachSlab(compute, quantise(centroids, toEvenByte), points.rows, queriesOf, ({ rows }, first) => {
    labels.set(rows, first);
    for (let i = first; i < first + rows.length; i++) distances[i] = distanceBetween(points, i, centroids, labels[i]);
  });
  report(1);
  return { centroids, labels, distances };
}

/** Finds the nearest centroid of `count` queries, a slab at a time. */
async function forEachSlab(
  compute: Compute,
  centroids: Descriptors,
  count: number,
  queriesOf: (first: number, end: number) => Descriptors,
  visit: (nearest: Neighbours, first: number) => void,
): Promise<void> {
  const searchable = await compute.loadDescriptors(centroids);
  const search = (first: number, end: number) => searchable.nearest(queriesOf(first, end), 1);
  await forEachAhead(count, SLAB_ROWS[compute.path], search, visit).finally(() => searchable.release());
}
