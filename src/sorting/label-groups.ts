import { group, max } from 'd3-array';
import { UNSORTED, type Cluster, type SortState } from './state.ts';

/** The clusters that share a label, largest first. One without a label stands alone, under its number. */
export interface LabelGroup {
  label: string;
  clusters: Cluster[];
}

export function labelGroups(state: SortState): LabelGroup[] {
  const bySize = [...state.clusters.values()].sort((a, b) => b.size - a.size);
  const byTitle = group(bySize, (cluster) => state.labels.of(cluster) || state.titleOf(cluster));
  return Array.from(byTitle, ([label, clusters]) => ({ label, clusters }));
}

/** For each image, by default all of them, the index of its group, or -1. */
export function groupIndices(state: SortState, groups: LabelGroup[], images?: Uint32Array): Int32Array {
  const highestNumber = max(state.clusters.values(), ({ number }) => number) ?? 0;
  const byNumber = new Int32Array(highestNumber + 1).fill(-1);
  for (const [index, { clusters }] of groups.entries()) {
    for (const { number } of clusters) byNumber[number] = index;
  }
  const owners = images?.map((image) => state.owners[image]) ?? state.owners;
  const indices = new Int32Array(owners.length);
  for (let i = 0; i < owners.length; i++) indices[i] = byNumber[owners[i]];
  return indices;
}

/** Whether an image is unsorted, and was never taken out of these clusters' label. */
export function offerableTo({ owners, labels }: SortState, clusters: Cluster[]): (image: number) => boolean {
  const rejected = labels.rejectedFrom(clusters[0]);
  return (image) => owners[image] === UNSORTED && !rejected.has(image);
}

/** Something of each cluster, in an array that `state.owners` indexes. */
export function byClusterNumber<Value>(state: SortState, valueOf: (cluster: Cluster) => Value): Value[] {
  const values: Value[] = [];
  for (const cluster of state.clusters.values()) values[cluster.number] = valueOf(cluster);
  return values;
}

/** Each cluster's label, empty if it has none. */
export const labelsByNumber = (state: SortState) =>
  byClusterNumber(state, (cluster) => state.branches.labelOf(cluster));
export const titlesByNumber = (state: SortState) => byClusterNumber(state, (cluster) => state.titleOf(cluster));
