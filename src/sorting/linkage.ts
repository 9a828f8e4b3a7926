import { row, squaredDistance, type Matrix } from '../math/matrix.ts';

/** A row's number, or two subtrees and the mean distance between their rows. */
export type Dendrogram = number | { children: [Dendrogram, Dendrogram]; height: number };

/** Average linkage by the nearest-neighbour chain, in O(n²). There must be at least one row. */
export function averageLinkage(points: Matrix): Dendrogram {
  const n = points.rows;
  const rows = Array.from({ length: n }, (_, i) => row(points, i));
  const distances = new Float32Array(n * n);
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < a; b++)
      distances[a * n + b] = distances[b * n + a] = Math.sqrt(squaredDistance(rows[a], rows[b]));
  }

  const active = new Map(rows.map((_, i): [number, { tree: Dendrogram; size: number }] => [i, { tree: i, size: 1 }]));
  const chain: number[] = [];
  while (active.size > 1) {
    if (chain.length === 0) chain.push(active.keys().next().value!);
    const [a, before] = [chain.at(-1), chain.at(-2)];
    // On a tie the one before wins, or the chain could go round for ever.
    let b = before ?? -1;
    for (const other of active.keys())
      if (other !== a && (b < 0 || distances[a * n + other] < distances[a * n + b])) b = other;
    if (b !== before) {
      chain.push(b);
      continue;
    }

    chain.length -= 2;
    const [kept, joined] = [Math.min(a, b), Math.max(a, b)];
    const [first, second] = [active.get(kept)!, active.get(joined)!];
    const size = first.size + second.size;
    active.set(kept, { tree: { children: [first.tree, second.tree], height: distances[a * n + b] }, size });
    active.delete(joined);
    for (const other of active.keys()) {
      const mean = (first.size * distances[kept * n + other] + second.size * distances[joined * n + other]) / size;
      distances[kept * n + other] = distances[other * n + kept] = mean;
    }
  }
  return active.values().next().value!.tree;
}
