import { DisjointSets } from '../math/disjoint-sets.ts';
import type { SpanningTree } from './spanning-tree.ts';

// HDBSCAN* (Campello et al. 2013) with leaf selection, in one pass over the sorted edges of the spanning tree.
// A split counts only if both sides have the minimum size, and the clusters that never split are the result. This
// joins components from the bottom up, so a split appears as the meeting of two components that are both large enough.

/** The leaves, densest first. Everything else is noise, and so is a tree that never splits. */
export function leafClusters({ from, to }: SpanningTree, minClusterSize: number): number[][] {
  const count = from.length + 1;
  const sets = new DisjointSets(count);
  // Following `next` from any point visits its whole component and comes back.
  const next = new Uint32Array(count).map((_, point) => point);
  const hasSplit = new Uint8Array(count);
  const leaves: number[][] = [];

  function membersOf(root: number): number[] {
    const members: number[] = [];
    let member = root;
    do {
      member = next[member];
      members.push(member);
    } while (member !== root);
    return members;
  }

  from.forEach((point, edge) => {
    const a = sets.find(point);
    const b = sets.find(to[edge]);
    const isSplit = Math.min(sets.sizes[a], sets.sizes[b]) >= minClusterSize;
    if (isSplit && !hasSplit[a]) leaves.push(membersOf(a));
    if (isSplit && !hasSplit[b]) leaves.push(membersOf(b));
    // Swapping the successors joins the two cycles into one.
    [next[a], next[b]] = [next[b], next[a]];
    const root = sets.join(a, b);
    if (isSplit || hasSplit[a] || hasSplit[b]) hasSplit[root] = 1;
  });
  return leaves;
}

/** How many leaves there are for every minimum size up to `largest`, in one pass: one more than there are splits. */
export function leafCounts({ from, to }: SpanningTree, largest: number): number[] {
  const sets = new DisjointSets(from.length + 1);
  const splits = Array<number>(largest + 1).fill(0);
  from.forEach((point, edge) => {
    const a = sets.find(point);
    const b = sets.find(to[edge]);
    splits[Math.min(largest, sets.sizes[a], sets.sizes[b])]++;
    sets.join(a, b);
  });
  for (let size = largest - 1; size >= 0; size--) splits[size] += splits[size + 1];
  return splits.map((count) => (count > 0 ? count + 1 : 0));
}
