import { group, range } from 'd3-array';
import { nanoid } from 'nanoid';
import { readTree, writeTree, type Membership, type TreeNode } from '../../../formats/morphocluster.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import type { Change } from '../../../sorting/decisions.ts';
import type { Applied, Proposal } from '../../../storage/schema.ts';
import { folderPath } from '../../import/queue.ts';
import { messageOf } from '../../core/jobs.ts';
import { checkedName } from '../../core/names.ts';
import { propose } from '../loop/clustering.ts';
import { naming } from '../labels/judgement.ts';
import { objectFinder, objectId } from '../labels/objects.ts';
import type { SortProject } from '../sort-project.ts';

const ROOT = '0';

/** Branches become inner nodes and clusters approved leaves. The root holds the unsorted. */
export async function exportTree({ images, journal: { state } }: SortProject): Promise<Blob> {
  const { branches } = state;
  const clusters = [...state.clusters.values()];
  const used = [...new Set(clusters.flatMap(({ id }) => branches.above(id)))];
  const ids = new Map([...clusters, ...used].map(({ id }, i) => [id, String(i + 1)]));
  const node = (id: string, name: string) => ({
    id: ids.get(id)!,
    parent: ids.get(branches.parentOf(id) ?? '') ?? ROOT,
    name,
  });
  const plain = { starred: false, filled: false, approved: false };
  const nodes: TreeNode[] = [
    { id: ROOT, parent: '', name: '', ...plain },
    ...used.map(({ id, name }) => ({ ...node(id, name), ...plain })),
    ...clusters.map(({ id, name, flagged, grownAmong }) => ({
      ...node(id, name),
      starred: flagged,
      filled: grownAmong > 0,
      approved: true,
    })),
  ];
  const files = await images.allFiles();
  const membership = (file: (typeof files)[number]): Membership => [
    ids.get(state.clusterOf(file.image)?.id ?? '') ?? ROOT,
    objectId(file),
  ];
  const filesOf = group(files, ({ image }) => image);
  return writeTree({
    nodes,
    objects: files.map(membership),
    rejected: clusters.flatMap(({ id, rejected }) =>
      [...rejected].flatMap((image) => filesOf.get(image)!.map((file): Membership => [ids.get(id)!, objectId(file)])),
    ),
    seen: files.filter(({ image }) => state.seen[image]).map(membership),
  });
}

/** Each node with those above it, from the top down and without the root. */
function lineages(nodes: TreeNode[]): Map<string, TreeNode[]> {
  const children = group(nodes, ({ parent }) => parent);
  const found = new Map((children.get('') ?? []).map(({ id }): [string, TreeNode[]] => [id, []]));
  for (const [id, above] of found)
    for (const child of children.get(id) ?? []) if (!found.has(child.id)) found.set(child.id, [...above, child]);
  if (found.size < nodes.length)
    throw new Error('nodes.csv is not a tree: a node is repeated, or its parents never reach the root.');
  return found;
}

const CANDIDATE_SIZE = 200;

/**
 * A node's objects become a cluster if it is approved or has a label, and otherwise wait to be validated. Inner nodes
 * without a name are only MorphoCluster's arrangement, so they are dropped, unless Baleen wrote them.
 */
export async function applyTree(project: SortProject, files: TableFile[], since: number): Promise<Applied> {
  const tree = await readTree(
    Object.fromEntries(files.map(({ path, blob }) => [path.slice(folderPath(path).length).toLowerCase(), blob])),
  );
  const [find, above] = [await objectFinder(project), lineages(tree.nodes)];
  const applied = { problems: [] as string[], missing: [] as [string, string][] };
  const labelOf = (node: string) =>
    (above.get(node) ?? [])
      .map(({ name }) => name)
      .filter(Boolean)
      .join('/');

  function imagesBy(memberships: Membership[], reporting = false): Map<string, Uint32Array<ArrayBuffer>> {
    const found = memberships.flatMap(([node, id]) => {
      try {
        const [file] = find(id);
        if (!file && reporting) applied.missing.push([id, labelOf(node)]);
        return file && file.image >= since ? { node, image: file.image } : [];
      } catch (error) {
        if (reporting) applied.problems.push(messageOf(error));
        return [];
      }
    });
    return new Map(
      Array.from(
        group(found, ({ node }) => node),
        ([node, all]) => [node, Uint32Array.from(new Set(all.map(({ image }) => image)))],
      ),
    );
  }
  const [members, rejected, seen] = [imagesBy(tree.objects, true), imagesBy(tree.rejected), imagesBy(tree.seen ?? [])];

  const { state } = project.journal;
  const parents = new Set(tree.nodes.map(({ parent }) => parent));
  const branches = new Map<string, string>();
  const known = new Map(
    Array.from(state.branches.all.values(), (branch) => [state.branches.labelOf(branch), branch.id]),
  );
  const [changes, candidates] = [[] as Change[], [] as Proposal[]];
  for (const { id, name, approved, starred, filled } of tree.nodes) {
    const [images, lineage] = [members.get(id), above.get(id)!];
    if (!images || lineage.length === 0) continue;
    if (!approved && !labelOf(id)) {
      for (const start of range(0, images.length, CANDIDATE_SIZE))
        candidates.push({ images: images.slice(start, start + CANDIDATE_SIZE) });
      continue;
    }
    let parent: string | undefined;
    for (const inner of lineage.filter((node) => parents.has(node.id) && (node.name || tree.seen))) {
      const old = branches.get(inner.id) ?? (inner.name ? known.get(labelOf(inner.id)) : undefined);
      const branch = old ?? nanoid(10);
      if (!old)
        changes.push(
          { kind: 'branch', branch, name: checkedName(inner.name) },
          { kind: 'place', node: branch, parent },
        );
      branches.set(inner.id, (parent = branch));
    }
    const cluster = nanoid(10);
    const listed = (kind: 'reject' | 'show', some?: Uint32Array): Change[] =>
      some ? [{ kind, cluster, images: some }] : [];
    changes.push(
      { kind: 'create', cluster },
      { kind: 'accept', cluster, images },
      ...listed('show', seen.get(id)),
      ...listed(
        'reject',
        rejected.get(id)?.filter((image) => !images.includes(image)),
      ),
      naming(cluster, parents.has(id) ? '' : name),
      { kind: 'place', node: cluster, parent },
      { kind: 'flag', cluster, flagged: starred },
      { kind: 'finish', cluster, among: filled ? project.images.count : 0 },
    );
  }
  if (changes.length > 0) await project.journal.decide(() => ({ verb: 'table', clicks: 1, changes }));
  if (candidates.length > 0) await propose(project, 'suggest', candidates);
  return applied;
}
