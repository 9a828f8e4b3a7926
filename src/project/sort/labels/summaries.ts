import type { LabelGroup } from '../../../sorting/label-groups.ts';
import type { Cluster, SortState } from '../../../sorting/state.ts';

export interface ClusterSummary {
  id: string;
  number: number;
  name: string;
  /** Its label with the branches above it, or failing that its number. */
  title: string;
  flagged: boolean;
  size: number;
  /** With all other clusters of its label. */
  labelSize: number;
  /** How many members are validated. */
  seen: number;
  /** Spread evenly over the members. */
  examples: number[];
}

const LISTED_EXAMPLES = 16;

/** One pass over the images, however many clusters there are. */
export function summarise(state: SortState, clusters: Cluster[], examples: number): ClusterSummary[] {
  const summaries = clusters.map((cluster): ClusterSummary => {
    const { id, number, name, flagged, size } = cluster;
    const labelSize = state.labels.sizeOf(state.labels.of(cluster)) || size;
    return { id, number, name, title: state.titleOf(cluster), flagged, size, labelSize, seen: 0, examples: [] };
  });
  const byNumber: ClusterSummary[] = [];
  for (const summary of summaries) byNumber[summary.number] = summary;
  // A typed array is far quicker to look up a million times than one with holes.
  const isWanted = Uint8Array.from(byNumber, (summary) => (summary ? 1 : 0));
  const passed = new Uint32Array(isWanted.length);

  const { owners, seen } = state;
  for (let image = 0; image < owners.length; image++) {
    const owner = owners[image];
    if (owner >= isWanted.length || !isWanted[owner]) continue;
    const summary = byNumber[owner];
    summary.seen += seen[image];
    if (passed[owner] * examples >= summary.examples.length * summary.size) summary.examples.push(image);
    passed[owner]++;
  }
  return summaries;
}

export function summariseAll(state: SortState): ClusterSummary[] {
  return summarise(state, [...state.clusters.values()], LISTED_EXAMPLES);
}

/** Each label as its largest cluster, with the size of them all. No image in `doubted` is an example. */
export function summariseLabels(state: SortState, groups: LabelGroup[], doubted: Set<number>): ClusterSummary[] {
  const largest = groups.map(({ clusters }) => clusters[0]);
  return summarise(state, largest, LISTED_EXAMPLES).map((summary) => ({
    ...summary,
    size: summary.labelSize,
    examples: summary.examples.filter((image) => !doubted.has(image)),
  }));
}
