import type { Compute } from '../math/compute.ts';
import { kmeans } from '../math/kmeans.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Random } from '../math/random.ts';
import { leafClusters } from './hdbscan.ts';
import { partialKmeans, type Approved } from './partial-kmeans.ts';
import type { ClusterSettings } from './schedule.ts';
import { shrink } from './shrunken.ts';
import type { SpanningTree } from './spanning-tree.ts';

/** A proposed cluster. `into` is the approved cluster that its rows would join, if any. */
export interface Group {
  rows: number[];
  into?: number;
}

export interface ClusterInput {
  compute: Compute;
  points: Matrix;
  random: Random;
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
  approved(): Approved;
  /** The caller supplies the tree, since it does not depend on the minimum cluster size and so can be cached. */
  tree(minSamples: number): Promise<SpanningTree>;
}

export async function runClusterer(input: ClusterInput, settings: ClusterSettings): Promise<Group[]> {
  const { compute, points, random, onProgress, signal } = input;
  if (settings.algorithm === 'hdbscan') {
    const tree = await input.tree(settings.minSamples);
    return leafClusters(tree, settings.minClusterSize).map((rows) => ({ rows }));
  }
  const options = { ...settings, random, onProgress, signal };
  const approved = settings.algorithm === 'partial' ? input.approved() : undefined;
  const partition = await (approved
    ? partialKmeans(compute, points, approved, options)
    : kmeans(compute, points, options));
  const approvedCount = approved?.means.rows ?? 0;
  return shrink(partition, settings).map((rows) => {
    const label = partition.labels[rows[0]];
    return label < approvedCount ? { rows, into: label } : { rows };
  });
}
