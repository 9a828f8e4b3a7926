import { group, sum } from 'd3-array';
import { matrix, row, stackRows, type Matrix } from '../../../math/matrix.ts';
import { centroidsOf } from '../../../sorting/centroids.ts';
import { isKnownToDiffer, overlappingPairs } from '../../../sorting/duplicates.ts';
import { averageLinkage, type Dendrogram } from '../../../sorting/linkage.ts';
import type { SortState } from '../../../sorting/state.ts';
import { remembering } from '../../core/remembering.ts';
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

// Naming a cluster moves no image, so what follows from the vectors is not worked out again after each name.
const rememberedCentroids = remembering<Omit<ReturnType<typeof centroidsOf>, 'clusters'>>();
const rememberedLinkage = remembering<Dendrogram>();
const rememberedPairs = remembering<number[][]>();

/** A row for each of the state's clusters, in their order. */
function centroidsIn(state: SortState, vectors: Matrix, embedded: Uint8Array) {
  const numbers = Uint32Array.from(state.clusters.values(), ({ number }) => number);
  return rememberedCentroids(vectors, [state.owners, numbers], () => centroidsOf(state, vectors, embedded));
}

const firstIdIn = (node: TreeNode): string => (node.kind === 'fork' ? firstIdIn(node.children[0]) : node.id);

/** Joins the children of a branch, or of the whole state, under forks by average linkage. */
function join(siblings: Placed[], parent: object): Placed {
  function nodeOf(dendrogram: Dendrogram): TreeNode {
    if (typeof dendrogram === 'number') return siblings[dendrogram].node;
    const children = dendrogram.children.map(nodeOf);
    // No other fork has halves that begin with the same two nodes.
    const id = children.map(firstIdIn).join('+');
    return { id, kind: 'fork', name: '', size: sum(children, ({ size }) => size), children };
  }
  const centroids = stackRows(siblings.map(({ centroid }) => centroid));
  const node = nodeOf(rememberedLinkage(parent, [centroids.rows, centroids.values], () => averageLinkage(centroids)));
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
  const { means } = centroidsIn(state, vectors, parts.features.space.embedded);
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
    return siblings.length > 0 ? join(siblings, branches.all.get(parent ?? '') ?? state) : undefined;
  }
  return arrange(undefined)?.node;
}

/** Pairs of clusters that may be one kind, likeliest first. */
export async function likelyDuplicates(parts: Parts): Promise<ClusterSummary[][]> {
  const vectors = await vectorsOf(parts);
  const { state } = parts.journal;
  const centroids = centroidsIn(state, vectors, parts.features.space.embedded);
  const clusters = [...state.clusters.values()];
  const summaries = summariseAll(state);
  return rememberedPairs(centroids, [], () => overlappingPairs(centroids, vectors))
    .filter(([a, b]) => !isKnownToDiffer(clusters[a], clusters[b]))
    .slice(0, MOST_DUPLICATES)
    .map((pair) => pair.map((index) => summaries[index]));
}
