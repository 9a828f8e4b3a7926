import { distanceBetween, type Matrix } from '../math/matrix.ts';

/** A row's number, or two subtrees and the mean distance between their rows. */
export type Dendrogram = number | { children: [Dendrogram, Dendrogram]; height: number };

/** The n by n Euclidean distances, row by row. */
function pairwiseDistances(points: Matrix): Float32Array {
  const n = points.rows;
  const distances = new Float32Array(n * n);
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < a; b++) {
      const distance = Math.sqrt(distanceBetween(points, a, points, b));
      distances[a * n + b] = distance;
      distances[b * n + a] = distance;
    }
  }
  return distances;
}

/** Average linkage by the nearest-neighbour chain, in O(n²) time and memory. There must be at least one row. */
export function averageLinkage(points: Matrix): Dendrogram {
  const n = points.rows;
  const distances = pairwiseDistances(points);

  const active = new Map<number, { tree: Dendrogram; size: number }>();
  for (let i = 0; i < n; i++) active.set(i, { tree: i, size: 1 });
  const chain: number[] = [];
  while (active.size > 1) {
    if (chain.length === 0) chain.push(active.keys().next().value!);
    const a = chain.at(-1);
    const previous = chain.at(-2);
    // Find b, the nearest cluster to a. On a tie the previous link wins, or the chain could go round for ever.
    let b = previous ?? -1;
    for (const other of active.keys())
      if (other !== a && (b < 0 || distances[a * n + other] < distances[a * n + b])) b = other;
    if (b !== previous) {
      chain.push(b);
      continue;
    }

    // Each is the other's nearest, so they merge.
    chain.length -= 2;
    const kept = Math.min(a, b);
    const joined = Math.max(a, b);
    const first = active.get(kept)!;
    const second = active.get(joined)!;
    const size = first.size + second.size;
    active.set(kept, { tree: { children: [first.tree, second.tree], height: distances[a * n + b] }, size });
    active.delete(joined);
    for (const other of active.keys()) {
      const mean = (first.size * distances[kept * n + other] + second.size * distances[joined * n + other]) / size;
      distances[kept * n + other] = mean;
      distances[other * n + kept] = mean;
    }
  }
  return active.values().next().value!.tree;
}
