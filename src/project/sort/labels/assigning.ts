import { rollup } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Branch } from '../../../sorting/branches.ts';
import type { Change } from '../../../sorting/decisions.ts';
import type { SortState } from '../../../sorting/state.ts';
import { checkedName } from '../../core/names.ts';
import { naming } from './judgement.ts';

/** The names in a label, from the top down. Text that the tree would not give back as it is stays one name. */
export function namesIn(label: string): string[] {
  const names = label.split('/');
  return (names.every((name, i) => name && name === name.trim() && name !== names[i - 1]) ? names : [label]).map(
    checkedName,
  );
}

export interface Given {
  /** The label, from the top down. Empty for a cluster that has none. */
  names: string[];
  images: number[];
  seen?: number[];
}

/** Gives images their labels, through the clusters and branches that have them, or else new ones. */
export function labelling(state: SortState, given: Given[]): Change[] {
  const { clusters, branches, owners } = state;
  // A cluster ends with its last image, so one that these changes may empty cannot be given others afterwards.
  const leaving = rollup(
    given.flatMap(({ images }) => images),
    ({ length }) => length,
    (image) => owners[image],
  );
  const lasting = [...clusters.values()].filter(({ number, size }) => size > (leaving.get(number) ?? 0));
  const byLabel = (nodes: Branch[]) => new Map(nodes.map((node) => [branches.labelOf(node), node.id]));
  const [known, onBranch] = [byLabel(lasting), byLabel([...branches.all.values()])];
  const changes: Change[] = [];
  function branchFor(names: string[]): string | undefined {
    if (names.length === 0) return;
    const label = names.join('/');
    if (!onBranch.has(label)) {
      const [parent, branch] = [branchFor(names.slice(0, -1)), nanoid(10)];
      changes.push({ kind: 'branch', branch, name: names.at(-1) }, { kind: 'place', node: branch, parent });
      onBranch.set(label, branch);
    }
    return onBranch.get(label);
  }
  for (const { names, images, seen = [] } of given) {
    const label = names.join('/');
    const old = label ? known.get(label) : undefined;
    const cluster = old ?? nanoid(10);
    if (!old) changes.push({ kind: 'create', cluster });
    changes.push({ kind: 'accept', cluster, images: Uint32Array.from(images) });
    if (seen.length > 0) changes.push({ kind: 'show', cluster, images: Uint32Array.from(seen) });
    if (!old && label)
      changes.push(naming(cluster, names.at(-1)), {
        kind: 'place',
        node: cluster,
        parent: branchFor(names.slice(0, -1)),
      });
  }
  return changes;
}
