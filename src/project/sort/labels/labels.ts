import { group, max } from 'd3-array';
import { UNSORTED, type Cluster } from '../../../sorting/state.ts';
import type { SortProject } from '../sort-project.ts';

/** The clusters that share a label, largest first. One without a label stands alone, under its number. */
export interface Label {
  label: string;
  clusters: Cluster[];
}

export function labelsOf({ journal: { state } }: SortProject): Label[] {
  const bySize = [...state.clusters.values()].sort((a, b) => b.size - a.size);
  return Array.from(
    group(bySize, (cluster) => state.titleOf(cluster)),
    ([label, clusters]) => ({ label, clusters }),
  );
}

/** For each image, by default all of them, its number among the labels, or -1. */
export function labelNumbers({ journal: { state } }: SortProject, labels: Label[], images?: Uint32Array): Int32Array {
  const numbers = new Int32Array(1 + (max(state.clusters.values(), ({ number }) => number) ?? 0)).fill(-1);
  labels.forEach(({ clusters }, label) => clusters.forEach(({ number }) => (numbers[number] = label)));
  const owners = images?.map((image) => state.owners[image]) ?? state.owners;
  const found = new Int32Array(owners.length);
  for (let i = 0; i < owners.length; i++) found[i] = numbers[owners[i]];
  return found;
}

/** The clusters that grow with this one: while Baleen learns from clicks, all that have its label. */
export function kinOf(project: SortProject, cluster: Cluster): Cluster[] {
  return project.learning.on
    ? labelsOf(project).find(({ clusters }) => clusters.includes(cluster))!.clusters
    : [cluster];
}

/** Whether an image is unsorted, and was never taken out of one of these. */
export function offerable({ journal }: SortProject, kin: Cluster[]): (image: number) => boolean {
  const [{ owners }, rejected] = [journal.state, new Set(kin.flatMap((cluster) => [...cluster.rejected]))];
  return (image) => owners[image] === UNSORTED && !rejected.has(image);
}

/** Each cluster's label, empty if it has none. */
export function labelsByNumber({ journal: { state } }: SortProject): string[] {
  const labels: string[] = [];
  for (const cluster of state.clusters.values()) labels[cluster.number] = state.branches.labelOf(cluster);
  return labels;
}
