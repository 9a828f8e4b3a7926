import type { Branch, Branches } from '../branches.ts';
import type { Change } from '../decisions.ts';
import { splitLabel } from './paths.ts';

/** A typed path, less the start that the branches above it already say. Its last name always stays. */
function below(above: string[], typed: string): string {
  const names = splitLabel(typed);
  for (let shared = Math.min(above.length, names.length - 1); shared > 0; shared--) {
    const isRepeated = above.slice(-shared).every((name, i) => name === names[i]);
    if (isRepeated) return names.slice(shared).join('/');
  }
  return typed;
}

/**
 * These changes, and the renamings that keep them from doubling a path: `Copepoda/Calanoida` on the branch `Copepoda`
 * becomes `Calanoida`. Nodes whose label the changes leave alone are not touched.
 */
export function withoutDoubling(before: Branches, clusters: Iterable<Branch>, changes: Change[]): Change[] {
  const after = before.copy();
  const newNames = new Map<string, string>();
  for (const change of changes) {
    if (change.kind === 'rename') newNames.set(change.cluster, change.name);
    if (change.kind === 'branch' || change.kind === 'place' || change.kind === 'unbranch') after.apply(change);
  }

  function shortened(old: Branch | undefined, node: Branch): string | undefined {
    if (!node.name.includes('/') || (old && before.labelOf(old) === after.labelOf(node))) return;
    const name = below(after.labelOf({ id: node.id, name: '' }).split('/'), node.name);
    return name === node.name ? undefined : name;
  }
  const renamings: Change[] = [];
  for (const branch of after.all.values()) {
    const name = shortened(before.all.get(branch.id), branch);
    if (name) renamings.push({ kind: 'branch', branch: branch.id, name });
  }
  for (const cluster of clusters) {
    const name = shortened(cluster, { id: cluster.id, name: newNames.get(cluster.id) ?? cluster.name });
    if (name) renamings.push({ kind: 'rename', cluster: cluster.id, name });
  }
  return [...changes, ...renamings];
}
