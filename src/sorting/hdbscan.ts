import { DisjointSets } from '../math/disjoint-sets.ts';
import type { SpanningTree } from './spanning-tree.ts';

// HDBSCAN* with leaf selection. A split counts only if both sides have the minimum size, and the clusters that never
// split are the result. Read from the bottom up, a leaf is a component that is large enough when it first meets another.

/** The leaves, densest first. Everything else is noise, and so is a tree that never splits. */
export function leafClusters({ from, to }: SpanningTree, minClusterSize: number): number[][] {
  const count = from.length + 1;
  const sets = new DisjointSets(count);
  /** Each component's members form a ring. */
  const next = new Uint32Array(count).map((_, point) => point);
  const hasSplit = new Uint8Array(count);
  const leaves: number[][] = [];

  from.forEach((point, edge) => {
    const [a, b] = [sets.find(point), sets.find(to[edge])];
    const splits = Math.min(sets.sizes[a], sets.sizes[b]) >= minClusterSize;
    for (const root of splits ? [a, b].filter((side) => !hasSplit[side]) : []) {
      let member = root;
      leaves.push(Array.from({ length: sets.sizes[root] }, () => (member = next[member])));
    }
    [next[a], next[b]] = [next[b], next[a]];
    hasSplit[sets.join(a, b)] = +splits | hasSplit[a] | hasSplit[b];
  });
  return leaves;
}

/** How many leaves there are for every minimum size up to `largest`, in one pass: one more than there are splits. */
export function leafCounts({ from, to }: SpanningTree, largest: number): number[] {
  const sets = new DisjointSets(from.length + 1);
  const splits = Array<number>(largest + 1).fill(0);
  from.forEach((point, edge) => {
    const [a, b] = [sets.find(point), sets.find(to[edge])];
    splits[Math.min(largest, sets.sizes[a], sets.sizes[b])]++;
    sets.join(a, b);
  });
  for (let size = largest - 1; size >= 0; size--) splits[size] += splits[size + 1];
  return splits.map((count) => (count > 0 ? count + 1 : 0));
}
