import { group, rollup } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Branches } from '../../../sorting/branches.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { splitLabel } from '../../../sorting/record/paths.ts';
import type { Cluster, SortState } from '../../../sorting/state.ts';
import { checkedName } from '../../core/names.ts';
import { naming } from './judgement.ts';

/** The names in a label, from the top down. It throws if one is too long. */
export const namesIn = (label: string): string[] => splitLabel(label).map(checkedName);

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

/** Returns a function that gives a cluster a label, making the branches that it lacks. It adds to `changes`. */
export function placing(branches: Branches, changes: Change[]): (cluster: string, names: string[]) => void {
  const branchIds = new Map(Array.from(branches.all.values(), (branch) => [branches.labelOf(branch), branch.id]));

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

  return (cluster, names) => {
    const parent = branchFor(names.slice(0, -1));
    changes.push(naming(cluster, names.at(-1)), { kind: 'place', node: cluster, parent });
  };
}

/** Gives images their labels, through the clusters and branches that have them, or else new ones. */
export function assignLabels(state: SortState, given: Given[]): Change[] {
  const moved = given.flatMap(({ images }) => images);
  const clusterIds = new Map(lastingClusters(state, moved).map((cluster) => [state.labels.of(cluster), cluster.id]));
  const changes: Change[] = [];
  const place = placing(state.branches, changes);

  for (const { names, images, seen = [] } of given) {
    const label = names.join('/');
    const existing = label ? clusterIds.get(label) : undefined;
    const cluster = existing ?? nanoid(10);
    if (!existing) changes.push({ kind: 'create', cluster });
    changes.push({ kind: 'accept', cluster, images: Uint32Array.from(images) });
    if (seen.length > 0) changes.push({ kind: 'show', cluster, images: Uint32Array.from(seen) });
    if (!existing && label) place(cluster, names);
  }
  return changes;
}

/** Validates the labels that sorted images have. */
export function confirming(state: SortState, images: number[]): Change[] {
  const byCluster = group(images, (image) => state.clusterOf(image)!.id);
  return Array.from(byCluster, ([cluster, members]) => ({ kind: 'show', cluster, images: Uint32Array.from(members) }));
}
