import { distanceBetween, type Matrix } from '../math/matrix.ts';
import type { Cluster } from './state.ts';

/** Centroids nearer than this share of the two clusters' summed variance are more often one kind than two. */
const LARGEST_GAP = 0.35;

/** Whether the person has named them differently, or kept them apart. */
export function isKnownToDiffer(a: Cluster, b: Cluster): boolean {
  const areNamedDifferently = a.name !== '' && b.name !== '' && a.name !== b.name;
  return areNamedDifferently || a.apart.has(b.id) || b.apart.has(a.id);
}

/** Pairs of clusters that overlap, by their indices, closest first. `labels` has each vector's index, or -1. */
export function overlappingPairs(
  { labels, means, sizes }: { labels: Int32Array; means: Matrix; sizes: Uint32Array },
  vectors: Matrix,
): number[][] {
  const variances = new Float64Array(means.rows);
  for (let image = 0; image < labels.length; image++) {
    const label = labels[image];
    if (label >= 0) variances[label] += distanceBetween(vectors, image, means, label) / sizes[label];
  }

  const found = [];
  for (let later = 0; later < means.rows; later++) {
    for (let earlier = 0; earlier < later; earlier++) {
      if (sizes[later] === 0 || sizes[earlier] === 0) continue;
      const gap = distanceBetween(means, later, means, earlier) / (variances[later] + variances[earlier]);
      if (gap < LARGEST_GAP) found.push({ pair: [earlier, later], gap });
    }
  }
  return found.sort((a, b) => a.gap - b.gap).map(({ pair }) => pair);
}
