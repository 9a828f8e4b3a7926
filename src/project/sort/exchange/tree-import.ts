import { group, range } from 'd3-array';
import { nanoid } from 'nanoid';
import { readTree, type Membership, type TreeNode } from '../../../formats/morphocluster.ts';
import type { Branches } from '../../../sorting/branches.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { precedenceOf } from '../../../sorting/record/precedence.ts';
import type { Applied, Attachment, Proposal } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { checkedName } from '../../core/names.ts';
import { OtherFolders } from '../../import/other-folders.ts';
import { folderPath } from '../../import/queue.ts';
import { naming, verdict } from '../labels/judgement.ts';
import { namesExactly } from '../labels/object-finder.ts';
import { objectFinder, type FindObject } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { proposeFromFile, type Proposed, type Proposing } from './file-proposals.ts';

const CANDIDATE_SIZE = 200;

/** Each node with those above it, from the top down and without the root. */
function lineagesOf(nodes: TreeNode[]): Map<string, TreeNode[]> {
  const childrenOf = group(nodes, ({ parent }) => parent);
  const lineages = new Map<string, TreeNode[]>();
  for (const root of childrenOf.get('') ?? []) lineages.set(root.id, []);
  // A loop over a Map also visits the entries that it adds.
  for (const [id, above] of lineages) {
    for (const child of childrenOf.get(id) ?? []) {
      if (!lineages.has(child.id)) lineages.set(child.id, [...above, child]);
    }
  }
  if (lineages.size < nodes.length)
    throw new Error('nodes.csv is not a tree: a node is repeated, or its parents never reach the root.');
  return lineages;
}

const labelOf = (lineage: TreeNode[] = []) => {
  const names = lineage.flatMap(({ name }) => name || []);
  return names.filter((name, i) => name !== names[i - 1]).join('/');
};

/** The images of each node, the objects that have no image here, and what was unclear. */
function findImages(memberships: Membership[], find: FindObject, folders: OtherFolders) {
  const byNode = new Map<string, Set<number>>();
  const missing: Membership[] = [];
  const problems: string[] = [];
  const found = memberships.flatMap(([node, id]) => {
    try {
      const files = find(id);
      folders.note(id, files.at(0));
      return { node, id, file: files.at(0), isExact: files.some((file) => namesExactly(id, file)) };
    } catch (error) {
      problems.push(messageOf(error));
      return [];
    }
  });
  const exactlyNamed = new Set(found.filter(({ isExact }) => isExact).map(({ file }) => file?.image));
  for (const { node, id, file, isExact } of found) {
    if (!file || folders.meansAnother(id, file) || (!isExact && exactlyNamed.has(file.image))) missing.push([node, id]);
    else byNode.set(node, (byNode.get(node) ?? new Set<number>()).add(file.image));
  }
  return { imagesOf: (node: string) => Uint32Array.from(byNode.get(node) ?? []), missing, problems };
}

/** Returns a function that finds or makes the branches of some inner nodes, from the top down, and gives the lowest. */
function branchMaker(branches: Branches, lineages: Map<string, TreeNode[]>, changes: Change[]) {
  const byLabel = new Map(Array.from(branches.all.values(), (branch) => [branches.labelOf(branch), branch.id]));
  const byNode = new Map<string, string>();
  return (innerNodes: TreeNode[]): string | undefined => {
    let parent: string | undefined;
    for (const { id, name } of innerNodes) {
      const existing = byNode.get(id) ?? (name ? byLabel.get(labelOf(lineages.get(id))) : undefined);
      const branch = existing ?? nanoid(10);
      if (!existing)
        changes.push({ kind: 'branch', branch, name: checkedName(name) }, { kind: 'place', node: branch, parent });
      byNode.set(id, branch);
      parent = branch;
    }
    return parent;
  };
}

/**
 * MorphoCluster's tree. A node's objects become a cluster if it is approved or has a label, and otherwise wait to be
 * validated. Inner nodes without a name are only MorphoCluster's arrangement, so they are dropped, unless Baleen wrote them.
 */
export async function applyTree(
  parts: Sort<'rounds'> & Proposing,
  attachment: Attachment,
  step: string,
): Promise<Applied> {
  const { files, among: since = 0 } = attachment;
  const nameOf = (path: string) => path.slice(folderPath(path).length).toLowerCase();
  const tree = await readTree(Object.fromEntries(files.map(({ path, blob }) => [nameOf(path), blob])));
  const source = folderPath(files[0].path).slice(0, -1) || attachment.source;
  const isBaleens = !!tree.seen;
  const lineages = lineagesOf(tree.nodes);
  const innerIds = new Set(tree.nodes.map(({ parent }) => parent));
  const find = await objectFinder(parts, attachment);
  const folders = new OtherFolders(parts.images.sources);
  const members = findImages(tree.objects, find, folders);
  const rejected = findImages(tree.rejected, find, folders);
  const seen = findImages(tree.seen ?? [], find, folders);

  const { state } = parts.journal;
  const isNew = (image: number) => image >= since;
  const changes: Change[] = [];
  const candidates: Proposal[] = [];
  const branchFor = branchMaker(state.branches, lineages, changes);
  const opposed = new Map<number, Proposed>();
  const labelled = new Set<number>();

  for (const { id, name, approved, starred, filled } of tree.nodes) {
    const lineage = lineages.get(id)!;
    if (lineage.length === 0) continue;
    const listed = members.imagesOf(id).filter(isNew);
    const label = labelOf(lineage);
    const precedences = Array.from(listed, (image) => precedenceOf(state, image, { label }));
    const validated = new Set(seen.imagesOf(id));
    for (const image of listed) labelled.add(image);
    for (const image of listed.filter((_, i) => precedences[i] === 'keep' && (approved || label)))
      opposed.set(image, { label, seen: validated.has(image) });
    const images = listed.filter((_, i) => precedences[i] === 'take');
    if (images.length === 0) continue;
    if (!approved && !label) {
      for (const start of range(0, images.length, CANDIDATE_SIZE))
        candidates.push({ images: images.slice(start, start + CANDIDATE_SIZE) });
      continue;
    }
    const parent = branchFor(lineage.filter((node) => innerIds.has(node.id) && (node.name || isBaleens)));
    const cluster = nanoid(10);
    const isMember = new Set(images);
    const removed = rejected.imagesOf(id).filter((image) => isNew(image) && !isMember.has(image));
    changes.push(
      { kind: 'create', cluster },
      ...verdict(cluster, images, removed, [...validated]),
      naming(cluster, innerIds.has(id) ? '' : name),
      { kind: 'place', node: cluster, parent },
      { kind: 'flag', cluster, flagged: starred },
      { kind: 'finish', cluster, among: filled ? parts.images.count : 0 },
    );
  }
  if (candidates.length > 0)
    changes.push({ kind: 'propose', round: await parts.rounds.addCandidates(candidates), size: candidates.length });
  const sourceKind = 'enclosed record';
  if (changes.length > 0)
    await parts.journal.decide(() => ({ verb: 'table', clicks: 1, source, sourceKind, step, changes }));

  const notes = await proposeFromFile(parts, { attachment, name: source, sourceKind, step }, labelled, opposed);
  const problems = [...members.problems, ...notes];
  return { problems, missing: members.missing.map(([node, id]) => [id, labelOf(lineages.get(node))]) };
}
