import { row, squaredDistance, type Matrix } from '../math/matrix.ts';
import { centroidsOf } from './centroids.ts';
import type { Cluster, SortState } from './state.ts';

/** Centroids nearer than this share of the two clusters' summed variance are more often one kind than two. */
const LARGEST_GAP = 0.35;

function isKnownToDiffer(a: Cluster, b: Cluster): boolean {
  const areNamedDifferently = a.name !== '' && b.name !== '' && a.name !== b.name;
  return areNamedDifferently || a.apart.has(b.id) || b.apart.has(a.id);
}

/** Pairs of clusters that overlap, closest first, less those that the person has named differently or kept apart. */
export function overlappingPairs(state: SortState, vectors: Matrix, embedded: Uint8Array): Cluster[][] {
  const { clusters, labels, means, sizes } = centroidsOf(state, vectors, embedded);
  const centroids = clusters.map((_, index) => row(means, index));
  const variances = new Float64Array(clusters.length);
  labels.forEach((label, image) => {
    if (label >= 0) variances[label] += squaredDistance(row(vectors, image), centroids[label]) / sizes[label];
  });

  const found = [];
  for (let later = 0; later < clusters.length; later++) {
    for (let earlier = 0; earlier < later; earlier++) {
      if (sizes[later] === 0 || sizes[earlier] === 0 || isKnownToDiffer(clusters[later], clusters[earlier])) continue;
      const gap = squaredDistance(centroids[later], centroids[earlier]) / (variances[later] + variances[earlier]);
      if (gap < LARGEST_GAP) found.push({ pair: [clusters[earlier], clusters[later]], gap });
    }
  }
  return found.sort((a, b) => a.gap - b.gap).map(({ pair }) => pair);
}
