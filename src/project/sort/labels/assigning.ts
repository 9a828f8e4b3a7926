import { rollup } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Branch } from '../../../sorting/branches.ts';
import type { Change } from '../../../sorting/decisions.ts';
import type { Cluster, SortState } from '../../../sorting/state.ts';
import { checkedName } from '../../core/names.ts';
import { naming } from './judgement.ts';

/** The names in a label, from the top down. Text that the tree would not give back as it is stays one name. */
export function namesIn(label: string): string[] {
  const names = label.split('/');
  const isPath = names.every((name, i) => name && name === name.trim() && name !== names[i - 1]);
  return (isPath ? names : [label]).map(checkedName);
}

export interface Given {
  /** The label, from the top down. Empty for a cluster that has none. */
  names: string[];
  images: number[];
  seen?: number[];
}

/** A cluster ends with its last image, so one that loses all of them cannot be given others afterwards. */
function lastingClusters({ clusters, owners }: SortState, moved: number[]): Cluster[] {
  const leaving = rollup(
    moved,
    (images) => images.length,
    (image) => owners[image],
  );
  return [...clusters.values()].filter(({ number, size }) => size > (leaving.get(number) ?? 0));
}

/** Gives images their labels, through the clusters and branches that have them, or else new ones. */
export function assignLabels(state: SortState, given: Given[]): Change[] {
  const idsByLabel = (nodes: Branch[]) => new Map(nodes.map((node) => [state.branches.labelOf(node), node.id]));
  const moved = given.flatMap(({ images }) => images);
  const clusterIds = idsByLabel(lastingClusters(state, moved));
  const branchIds = idsByLabel([...state.branches.all.values()]);
  const changes: Change[] = [];

  function branchFor(names: string[]): string | undefined {
    if (names.length === 0) return;
    const label = names.join('/');
    if (!branchIds.has(label)) {
      const parent = branchFor(names.slice(0, -1));
      const branch = nanoid(10);
      changes.push({ kind: 'branch', branch, name: names.at(-1) }, { kind: 'place', node: branch, parent });
      branchIds.set(label, branch);
    }
    return branchIds.get(label);
  }

  for (const { names, images, seen = [] } of given) {
    const label = names.join('/');
    const existing = label ? clusterIds.get(label) : undefined;
    const cluster = existing ?? nanoid(10);
    if (!existing) changes.push({ kind: 'create', cluster });
    changes.push({ kind: 'accept', cluster, images: Uint32Array.from(images) });
    if (seen.length > 0) changes.push({ kind: 'show', cluster, images: Uint32Array.from(seen) });
    if (existing || !label) continue;
    const parent = branchFor(names.slice(0, -1));
    changes.push(naming(cluster, names.at(-1)), { kind: 'place', node: cluster, parent });
  }
  return changes;
}
