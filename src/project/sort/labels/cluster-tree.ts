import { group, index, sum } from 'd3-array';
import { matrix, row, stackRows, type Matrix } from '../../../math/matrix.ts';
import { centroidsOf } from '../../../sorting/centroids.ts';
import { overlappingPairs } from '../../../sorting/duplicates.ts';
import { averageLinkage, type Dendrogram } from '../../../sorting/linkage.ts';
import type { Sort } from '../parts.ts';
import { summariseAll, type ClusterSummary } from './summaries.ts';

type Parts = Sort<'images' | 'journal' | 'features'>;

/** A cluster, a branch that a person made, or a fork: a grouping by likeness that becomes a branch once it is used. */
export interface TreeNode {
  id: string;
  kind: 'cluster' | 'branch' | 'fork';
  name: string;
  size: number;
  children: TreeNode[];
  cluster?: ClusterSummary;
}

interface Placed {
  node: TreeNode;
  centroid: Matrix;
}

const MOST_DUPLICATES = 50;

async function vectorsOf({ images, features: { space } }: Parts): Promise<Matrix> {
  return space.count > 0 ? space.vectors() : matrix(images.count, 1);
}

const firstIdIn = (node: TreeNode): string => (node.kind === 'fork' ? firstIdIn(node.children[0]) : node.id);

/** Joins siblings under forks, by average linkage. */
function join(siblings: Placed[]): Placed {
  function nodeOf(dendrogram: Dendrogram): TreeNode {
    if (typeof dendrogram === 'number') return siblings[dendrogram].node;
    const children = dendrogram.children.map(nodeOf);
    // No other fork has halves that begin with the same two nodes.
    const id = children.map(firstIdIn).join('+');
    return { id, kind: 'fork', name: '', size: sum(children, ({ size }) => size), children };
  }
  const centroids = stackRows(siblings.map(({ centroid }) => centroid));
  const node = nodeOf(averageLinkage(centroids));
  const pooled = new Float32Array(centroids.columns).map(
    (_, column) => sum(siblings, (sibling) => sibling.node.size * sibling.centroid.values[column]) / node.size,
  );
  return { node, centroid: matrix(1, centroids.columns, pooled) };
}

/** The approved clusters under their branches. Within each branch they are arranged by likeness. */
export async function clusterTree(parts: Parts): Promise<TreeNode | undefined> {
  const vectors = await vectorsOf(parts);
  const { state } = parts.journal;
  const { branches } = state;
  const { means } = centroidsOf(state, vectors, parts.features.space.embedded);
  const leaves = new Map<string, Placed>();
  for (const [i, cluster] of summariseAll(state).entries()) {
    const node: TreeNode = { ...cluster, kind: 'cluster', children: [], cluster };
    leaves.set(cluster.id, { node, centroid: matrix(1, means.columns, row(means, i)) });
  }
  const childrenOf = group([...leaves.keys(), ...branches.all.keys()], (id) => branches.parentOf(id));

  /** A branch that holds no cluster is left out. */
  function placeBranch(id: string): Placed | undefined {
    const inner = arrange(id);
    if (!inner) return;
    const { node, centroid } = inner;
    const children = node.kind === 'fork' ? node.children : [node];
    return { node: { ...branches.all.get(id)!, kind: 'branch', size: node.size, children }, centroid };
  }

  function arrange(parent: string | undefined): Placed | undefined {
    const siblings = (childrenOf.get(parent) ?? []).flatMap((id) => leaves.get(id) ?? placeBranch(id) ?? []);
    return siblings.length > 0 ? join(siblings) : undefined;
  }
  return arrange(undefined)?.node;
}

/** Pairs of clusters that may be one kind, likeliest first. */
export async function likelyDuplicates(parts: Parts): Promise<ClusterSummary[][]> {
  const vectors = await vectorsOf(parts);
  const { state } = parts.journal;
  const summaries = index(summariseAll(state), ({ id }) => id);
  const pairs = overlappingPairs(state, vectors, parts.features.space.embedded).slice(0, MOST_DUPLICATES);
  return pairs.map((pair) => pair.map(({ id }) => summaries.get(id)!));
}
