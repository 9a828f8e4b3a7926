import { nanoid } from 'nanoid';
import type { Branches } from '../../../sorting/branches.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { withoutDoubling } from '../../../sorting/record/doubling.ts';
import { checkedName } from '../../core/names.ts';
import type { Sort } from '../parts.ts';

/** A node of the tree as commands take it: a fork is the clusters and branches directly under it. */
export type Handle = string[];

const placing = (nodes: Handle, parent?: string) => nodes.map((node): Change => ({ kind: 'place', node, parent }));

/** The new branch stands where its first node stood. */
function newBranch(branches: Branches, branch: string, nodes: Handle, name: string): Change[] {
  return [
    { kind: 'branch', branch, name },
    ...placing([branch], branches.parentOf(nodes[0])),
    ...placing(nodes, branch),
  ];
}

function arrange({ journal }: Sort<'journal'>, changesTo: (branches: Branches) => Change[]): Promise<void> {
  return journal.decide(({ branches, clusters }) => ({
    verb: 'arrange',
    clicks: 1,
    changes: withoutDoubling(branches, clusters.values(), changesTo(branches)),
  }));
}

/** Puts the nodes on a new branch, whose name then covers all of them. Returns that branch. */
export async function groupNodes(parts: Sort<'journal'>, nodes: Handle, name: string): Promise<string> {
  const branch = nanoid(10);
  await arrange(parts, (branches) => newBranch(branches, branch, nodes, checkedName(name)));
  return branch;
}

/** A branch without a name is only an arrangement, so clearing the name lets its contents go. */
export function renameBranch(parts: Sort<'journal'>, branch: string, typed: string): Promise<void> {
  const name = checkedName(typed);
  return arrange(parts, () => [name ? { kind: 'branch', branch, name } : { kind: 'unbranch', branch }]);
}

/** Moves nodes onto a branch or a fork, or with no target to the top. */
export function moveNodes(parts: Sort<'journal'>, nodes: Handle, target: Handle = []): Promise<void> {
  return arrange(parts, (branches) => {
    const isMoved = (node: string) => nodes.includes(node) || branches.above(node).some(({ id }) => nodes.includes(id));
    if (target.length > 0 && target.every(isMoved)) throw new Error('A branch cannot be moved into itself.');
    const isFork = target.length > 1;
    if (!isFork) return placing(nodes, target.at(0));
    const branch = nanoid(10);
    return [...newBranch(branches, branch, target, ''), ...placing(nodes, branch)];
  });
}
