import { max } from 'd3-array';
import { meansByLabel, type Matrix } from '../math/matrix.ts';
import type { Cluster, SortState } from './state.ts';

/** Every cluster, with the mean and the number of its embedded members. `labels` gives each image's index among them. */
export function centroidsOf(state: SortState, vectors: Matrix, embedded: Uint8Array) {
  const clusters = [...state.clusters.values()];
  const indexByNumber = new Int32Array((max(clusters, ({ number }) => number) ?? 0) + 1).fill(-1);
  for (const [index, { number }] of clusters.entries()) indexByNumber[number] = index;
  const { owners } = state;
  const labels = new Int32Array(owners.length);
  for (let image = 0; image < owners.length; image++)
    labels[image] = embedded[image] ? indexByNumber[owners[image]] : -1;
  return { clusters, labels, ...meansByLabel(vectors, labels, clusters.length) };
}

/** For each of these images that has been rejected, by its index among them, the indices of the clusters that did so. */
export function rejectionsOf({ labels }: SortState, images: Uint32Array, clusters: Cluster[]): Map<number, number[]> {
  const byImage = new Map<number, number[]>();
  for (const [index, cluster] of clusters.entries()) {
    for (const image of labels.rejectedFrom(cluster)) byImage.set(image, [...(byImage.get(image) ?? []), index]);
  }
  const byIndex = new Map<number, number[]>();
  images.forEach((image, index) => {
    const rejecters = byImage.get(image);
    if (rejecters) byIndex.set(index, rejecters);
  });
  return byIndex;
}
