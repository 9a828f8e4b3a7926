import { group, sum } from 'd3-array';
import { nanoid } from 'nanoid';
import { matrix, row, squaredDistance, stackRows, type Matrix } from '../../../math/matrix.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { averageLinkage, type Dendrogram } from '../../../sorting/linkage.ts';
import { checkedName } from '../../core/names.ts';
import { listClusters, type ClusterSummary } from './browsing.ts';
import { centresOf } from '../loop/clustering.ts';
import type { SortProject } from '../sort-project.ts';

/** A cluster, a branch that a person made, or a fork: a grouping by likeness that becomes a branch once it is used. */
export interface TreeNode {
  id: string;
  kind: 'cluster' | 'branch' | 'fork';
  name: string;
  size: number;
  children: TreeNode[];
  cluster?: ClusterSummary;
}

/** A node as commands take it: a fork is the clusters and branches directly under it. */
export type Handle = string[];

async function centres(project: SortProject) {
  const vectors = project.space.count > 0 ? await project.space.vectors() : matrix(project.images.count, 1);
  return { vectors, ...centresOf(project, vectors) };
}

/** The approved clusters under their branches. Within each branch they are arranged by average linkage. */
export async function clusterTree(project: SortProject): Promise<TreeNode | undefined> {
  const { means, clusters } = await centres(project);
  const { branches } = project.journal.state;
  const places = new Map(clusters.map(({ id }, place) => [id, place]));
  const summaries = new Map(listClusters(project).map((summary) => [summary.id, summary]));
  const under = group([...places.keys(), ...branches.all.keys()], (id) => branches.parentOf(id));

  function arrange(parent: string | undefined): { node: TreeNode; centre: Matrix } | undefined {
    const items = (under.get(parent) ?? []).flatMap((id): { node: TreeNode; centre: Matrix }[] => {
      const cluster = summaries.get(id);
      if (cluster)
        return [
          {
            node: { ...cluster, kind: 'cluster', children: [], cluster },
            centre: matrix(1, means.columns, row(means, places.get(id)!)),
          },
        ];
      const inner = branches.all.has(id) && arrange(id);
      if (!inner) return [];
      const children = inner.node.kind === 'fork' ? inner.node.children : [inner.node];
      return [
        { node: { ...branches.all.get(id)!, kind: 'branch', size: inner.node.size, children }, centre: inner.centre },
      ];
    });
    if (items.length === 0) return;

    function build(tree: Dendrogram): TreeNode {
      if (typeof tree === 'number') return items[tree].node;
      const children = tree.children.map(build);
      // A fork is named for where its two halves begin, which no other fork shares.
      const start = (node: TreeNode): string => (node.kind === 'fork' ? start(node.children[0]) : node.id);
      return {
        id: children.map(start).join('+'),
        kind: 'fork',
        name: '',
        size: sum(children, ({ size }) => size),
        children,
      };
    }
    const node = build(averageLinkage(stackRows(items.map(({ centre }) => centre))));
    const pooled = items[0].centre.values.map(
      (_, j) => sum(items, (item) => item.node.size * item.centre.values[j]) / node.size,
    );
    return { node, centre: matrix(1, means.columns, pooled) };
  }
  return arrange(undefined)?.node;
}

function newBranch({ journal }: SortProject, nodes: Handle, name: string): { branch: string; changes: Change[] } {
  const branch = nanoid(10);
  const parent = journal.state.branches.parentOf(nodes[0]);
  const placed = nodes.map((node): Change => ({ kind: 'place', node, parent: branch }));
  return { branch, changes: [{ kind: 'branch', branch, name }, { kind: 'place', node: branch, parent }, ...placed] };
}

/** Puts the nodes on a new branch, whose name then covers all of them. Returns that branch. */
export async function groupNodes(project: SortProject, nodes: Handle, name: string): Promise<string> {
  const { branch, changes } = newBranch(project, nodes, checkedName(name));
  await project.journal.decide(() => ({ verb: 'arrange', clicks: 1, changes }));
  return branch;
}

/** A branch without a name is only an arrangement, so clearing the name lets its contents go. */
export function renameBranch(project: SortProject, branch: string, typed: string): Promise<void> {
  const name = checkedName(typed);
  return project.journal.decide(() => ({
    verb: 'arrange',
    clicks: 1,
    changes: [name ? { kind: 'branch', branch, name } : { kind: 'unbranch', branch }],
  }));
}

/** Moves nodes onto a branch or a fork, or with no target to the top. */
export function moveNodes(project: SortProject, nodes: Handle, target: Handle = []): Promise<void> {
  return project.journal.decide(({ branches }) => {
    const inside = (node: string) => nodes.includes(node) || branches.above(node).some(({ id }) => nodes.includes(id));
    if (target.length > 0 && target.every(inside)) throw new Error('A branch cannot be moved into itself.');
    const made = target.length > 1 ? newBranch(project, target, '') : undefined;
    const parent = made?.branch ?? target.at(0);
    return {
      verb: 'arrange',
      clicks: 1,
      changes: [...(made?.changes ?? []), ...nodes.map((node): Change => ({ kind: 'place', node, parent }))],
    };
  });
}

/** Centres nearer than this share of the two clusters' summed spread are more often one kind than two. */
const ALIKE = 0.35;
const MOST_DUPLICATES = 50;

/** Pairs of clusters that overlap, likeliest first, less those that the person has named differently or kept apart. */
export async function likelyDuplicates(project: SortProject): Promise<ClusterSummary[][]> {
  const { vectors, clusters, labels, means, sizes } = await centres(project);
  const spreads = new Float64Array(clusters.length);
  labels.forEach(
    (label, image) =>
      label >= 0 && (spreads[label] += squaredDistance(row(vectors, image), row(means, label)) / sizes[label]),
  );

  const found = [];
  const rows = clusters.map((_, place) => row(means, place));
  for (const [a, first] of clusters.entries()) {
    for (let b = 0; b < a; b++) {
      const second = clusters[b];
      if (
        (first.name && second.name && first.name !== second.name) ||
        first.apart.has(second.id) ||
        second.apart.has(first.id)
      )
        continue;
      const gap = squaredDistance(rows[a], rows[b]) / (spreads[a] + spreads[b]);
      if (gap < ALIKE && sizes[a] > 0 && sizes[b] > 0) found.push({ ids: [second.id, first.id], gap });
    }
  }
  const summaries = new Map(listClusters(project).map((summary) => [summary.id, summary]));
  return found
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_DUPLICATES)
    .map(({ ids }) => ids.flatMap((id) => summaries.get(id) ?? []));
}
