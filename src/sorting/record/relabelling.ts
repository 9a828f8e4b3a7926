import type { Branches } from '../branches.ts';
import type { Change } from '../decisions.ts';
import type { Cluster, SortState } from '../state.ts';

/** A label before a decision and after it. Either is empty where there is none. */
export interface Renaming {
  from: string;
  to: string;
}

/** What becomes of a cluster. `heir` is its own id, or that of the cluster that it is merged into. */
export interface Fate extends Renaming {
  cluster: Cluster;
  heir: string;
  /** The name and the branch that will give it its label. */
  name: string;
  parent?: string;
}

/** What a decision will do to the labels of the clusters and branches that there are already. */
export interface Relabelling {
  clusters: Fate[];
  branches: Renaming[];
}

/** Most decisions name only the clusters that they make, and those need no pass over all the others. */
function touchesExisting(branches: Branches, changes: Change[]): boolean {
  const made = new Set<string>();
  for (const change of changes) {
    if (change.kind === 'create') made.add(change.cluster);
    if (change.kind === 'hold') made.add(change.holder);
    if (change.kind === 'branch' && !branches.all.has(change.branch)) made.add(change.branch);
  }
  return changes.some(
    (change) =>
      change.kind === 'merge' ||
      change.kind === 'unbranch' ||
      (change.kind === 'rename' && !made.has(change.cluster)) ||
      (change.kind === 'place' && !made.has(change.node)) ||
      (change.kind === 'branch' && !made.has(change.branch)),
  );
}

/** Works it out without applying the changes. It gives nothing if they rename, move and merge nothing. */
export function relabellingBy({ branches, labels }: SortState, changes: Change[]): Relabelling | undefined {
  if (!touchesExisting(branches, changes)) return;
  const after = branches.copy();
  const names = new Map(Array.from(labels.bearers, ({ id, name }) => [id, name]));
  const mergedInto = new Map<string, string>();
  for (const change of changes) {
    if (change.kind === 'branch' || change.kind === 'place' || change.kind === 'unbranch') after.apply(change);
    if (change.kind === 'rename') names.set(change.cluster, change.name);
    if (change.kind !== 'merge' || change.cluster === change.into) continue;
    mergedInto.set(change.cluster, change.into);
    if (!names.get(change.into)) names.set(change.into, names.get(change.cluster)!);
  }

  const clusters = Array.from(labels.bearers, (cluster) => {
    const heir = mergedInto.get(cluster.id) ?? cluster.id;
    const name = names.get(heir)!;
    const to = after.labelOf({ id: heir, name });
    return { cluster, heir, name, parent: after.parentOf(heir), from: labels.of(cluster), to };
  });
  const lasting = [...branches.all.values()].filter(({ id, name }) => name && after.all.has(id));
  return {
    clusters,
    branches: lasting.map((branch) => ({
      from: branches.labelOf(branch),
      to: after.labelOf(after.all.get(branch.id)!),
    })),
  };
}
