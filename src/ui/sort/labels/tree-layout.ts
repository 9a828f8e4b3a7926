import { cluster, hierarchy, type HierarchyPointNode } from 'd3-hierarchy';
import type { Handle } from '../../../project/sort/labels/arranging.ts';
import type { TreeNode } from '../../../project/sort/labels/cluster-tree.ts';

export const ROW_HEIGHTS = { cluster: 84, branch: 52, fork: 0 };

/** `across` runs from 0 at the root to 1 at the leaves; `down` is in pixels. */
export type Placed = HierarchyPointNode<TreeNode> & { across: number; down: number };

/** Clusters and branches each take a row, in reading order. A fork sits midway between its two halves. */
export function layOut(tree: TreeNode): { nodes: Placed[]; rows: Placed[]; height: number } {
  const root = cluster<TreeNode>().size([1, 1])(hierarchy(tree)) as Placed;
  const nodes: Placed[] = [];
  let height = 0;
  root.eachBefore((node) => {
    const row = ROW_HEIGHTS[node.data.kind];
    node.across = node.children ? node.y : 1;
    node.down = height + row / 2;
    nodes.push(node);
    height += row;
  });
  root.eachAfter((node) => {
    if (node.data.kind === 'fork') node.down = (node.children![0].down + node.children![1].down) / 2;
  });
  return { nodes, rows: nodes.filter(({ data }) => data.kind !== 'fork'), height };
}

export const within = (nodes: Placed[], top: number, bottom: number): Placed[] =>
  nodes.filter(({ down }) => down > top && down < bottom);

/** The nodes whose dot, or whose line to their parent, crosses that stretch. */
export function crossing(nodes: Placed[], top: number, bottom: number): Placed[] {
  return nodes.filter(({ down, parent }) => {
    const end = parent?.down ?? down;
    return Math.max(down, end) > top && Math.min(down, end) < bottom;
  });
}

export function handleOf(node: TreeNode): Handle {
  return node.kind === 'fork' ? node.children.flatMap(handleOf) : [node.id];
}

export const clustersUnder = (node: Placed): TreeNode[] => node.leaves().map(({ data }) => data);
