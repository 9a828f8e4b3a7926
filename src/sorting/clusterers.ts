import type { Compute } from '../math/compute.ts';
import { kmeans } from '../math/kmeans.ts';
import type { Matrix } from '../math/matrix.ts';
import type { Random } from '../math/random.ts';
import { leafClusters } from './hdbscan.ts';
import { partialKmeans, type Approved } from './partial-kmeans.ts';
import type { ClusterSettings } from './schedule.ts';
import { shrink } from './shrunken.ts';
import type { SpanningTree } from './spanning-tree.ts';

/** Rows that may belong together; with `into`, to that approved cluster. */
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
  /** Asked for, since the tree does not depend on the minimum size and may be known already. */
  tree(minSamples: number): Promise<SpanningTree>;
}

export async function runClusterer(input: ClusterInput, settings: ClusterSettings): Promise<Group[]> {
  const { compute, points, random, onProgress, signal } = input;
  if (settings.algorithm === 'hdbscan') {
    return leafClusters(await input.tree(settings.minSamples), settings.minClusterSize).map((rows) => ({ rows }));
  }
  const options = { ...settings, random, onProgress, signal };
  const approved = settings.algorithm === 'partial' ? input.approved() : undefined;
  const partition = await (approved
    ? partialKmeans(compute, points, approved, options)
    : kmeans(compute, points, options));
  return shrink(partition, settings).map((rows) => {
    const label = partition.labels[rows[0]];
    return label < (approved?.means.rows ?? 0) ? { rows, into: label } : { rows };
  });
}
