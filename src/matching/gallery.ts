import { groups } from 'd3-array';
import { chunk } from 'es-toolkit';
import { nearestOf, type Compute } from '../math/compute.ts';
import { descriptorRow, descriptors, takeDescriptors, type Descriptors } from '../math/neighbours.ts';
import { sampleRows, type Random } from '../math/random.ts';
import { cropOf, type Collection } from './correspondences.ts';
import type { Features } from './features.ts';

/** The crops to be matched. Their descriptors are too many to hold, so they are read a crop at a time. */
export interface Gallery {
  collection: Collection;
  /** The length of a descriptor. */
  columns: number;
  features(crop: number): Promise<Features>;
  /** Hears how much of its index is built. It may wait, to pause that, or throw, to stop it. */
  onIndexed?(share: number): Promise<void>;
}

const SLAB_ROWS = 32_768;
export const READS_AT_ONCE = 16;

/** Visits all descriptors in runs of whole crops, with the number of each run's first feature. */
export async function forEachSlab(
  gallery: Gallery,
  visit: (slab: Descriptors, first: number) => Promise<unknown>,
): Promise<void> {
  const { starts } = gallery.collection;
  for (let first = 0, end = 0; first < starts.length - 1; first = end) {
    while (end < starts.length - 1 && starts[end] - starts[first] < SLAB_ROWS) end++;
    const slab = descriptors(starts[end] - starts[first], gallery.columns);
    const crops = Array.from({ length: end - first }, (_, i) => first + i);
    await Promise.all(
      crops.map(async (crop) =>
        slab.values.set(
          (await gallery.features(crop)).descriptors.values,
          (starts[crop] - starts[first]) * slab.columns,
        ),
      ),
    );
    if (slab.rows > 0) await visit(slab, starts[first]);
    await gallery.onIndexed?.(end / (starts.length - 1));
  }
}

/** The descriptors of some features, in the order given. */
export async function descriptorsOf(gallery: Gallery, features: number[]): Promise<Descriptors> {
  const { collection } = gallery;
  const taken = descriptors(features.length, gallery.columns);
  async function take([crop, slots]: [number, number[]]): Promise<void> {
    const own = (await gallery.features(crop)).descriptors;
    for (const slot of slots)
      descriptorRow(taken, slot).set(descriptorRow(own, features[slot] - collection.starts[crop]));
  }
  const byCrop = groups(features.keys(), (slot) => cropOf(collection, features[slot]));
  for (const some of chunk(byCrop, READS_AT_ONCE)) await Promise.all(some.map(take));
  return taken;
}

export function sampleDescriptors(gallery: Gallery, count: number, random: Random): Promise<Descriptors> {
  return descriptorsOf(gallery, sampleRows(gallery.collection.size, count, random));
}

/** Each query's k nearest features in the whole gallery, nearest first. */
export async function exactNeighbours(compute: Compute, gallery: Gallery, queries: Descriptors, k: number) {
  type Neighbour = { feature: number; distance: number; values: Int8Array };
  const best = Array.from({ length: queries.rows }, (): Neighbour[] => []);
  await forEachSlab(gallery, async (slab, first) => {
    const { rows, distances } = await nearestOf(compute, slab, queries, k);
    best.forEach((list, query) => {
      const limit = list.length < k ? Infinity : list[k - 1].distance;
      for (let at = query * k; at < (query + 1) * k && rows[at] >= 0 && distances[at] < limit; at++) {
        list.push({
          feature: first + rows[at],
          distance: distances[at],
          values: takeDescriptors(slab, [rows[at]]).values,
        });
      }
      list.sort((a, b) => a.distance - b.distance).splice(k);
    });
  });
  return best;
}
