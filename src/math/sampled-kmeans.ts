import { mean } from 'd3-array';
import { nearestOf, type Compute, type Partition } from './compute.ts';
import { distanceBetween, meansByLabel, type Matrix } from './matrix.ts';
import { takeDescriptors } from './neighbours.ts';
import { quantiser } from './quantise.ts';
import type { Random } from './random.ts';
import { copyMatrix } from './slabs.ts';

/** Points for each centre in the first step's sample, and in the last's. */
const [FIRST_SAMPLE, LAST_SAMPLE] = [14, 112];
/** How much of its earlier points a centre remembers. */
const MEMORY = 0.3;
/** Bytes will do if points lie this many times farther from their centres than rounding moves them, squared. */
const LEAST_CLEARANCE = 100;

/**
 * Mini-batch k-means (Sculley 2010) on bytes, with samples that grow as the centres settle, then one pass over all the
 * points. A label is the nearest centre up to that rounding. Gives nothing if bytes are too coarse for these points.
 */
export async function sampledKmeans(
  compute: Compute,
  points: Matrix,
  seeds: Matrix,
  steps: number,
  random: Random,
  report: (share: number) => void,
): Promise<Partition | undefined> {
  const toBytes = quantiser(points);
  const [bytes, centres] = [toBytes(points), copyMatrix(seeds)];
  const { rows: k, columns, values } = centres;
  const weights = new Float32Array(k);
  for (let step = 1; step <= steps; step++) {
    const size = Math.min(points.rows, Math.round(k * FIRST_SAMPLE * (LAST_SAMPLE / FIRST_SAMPLE) ** (step / steps)));
    const sample = new Uint32Array(size).map((_, i) => ((i + random()) * points.rows) / size);
    const found = await nearestOf(compute, toBytes(centres), takeDescriptors(bytes, sample), 1);
    if (step === 1 && mean(found.distances)! < LEAST_CLEARANCE * bytes.error) return;
    const { means, sizes } = meansByLabel(points, found.rows, k, sample);
    sizes.forEach((size, c) => {
      weights[c] = MEMORY * weights[c] + size;
      for (let at = c * columns; size > 0 && at < (c + 1) * columns; at++)
        values[at] += ((means.values[at] - values[at]) * size) / weights[c];
    });
    report((0.5 * step) / steps);
  }

  const { rows: labels } = await nearestOf(compute, toBytes(centres), bytes, 1);
  const distances = new Float32Array(points.rows).map((_, i) => distanceBetween(points, i, centres, labels[i]));
  report(1);
  return { centres, labels, distances };
}
