import { writeCsv, type Cell } from './csv.ts';
import { readTable } from './table.ts';
import { writeZip } from './zip-writer.ts';

export interface TreeNode {
  id: string;
  /** Empty for the root, which holds the unsorted objects. */
  parent: string;
  name: string;
  starred: boolean;
  filled: boolean;
  approved: boolean;
}

export type Membership = [node: string, object: string];

export interface Tree {
  nodes: TreeNode[];
  objects: Membership[];
  rejected: Membership[];
  /** Only Baleen writes this: the objects that were on screen. */
  seen?: Membership[];
}

const FILES = { objects: 'objects.csv', rejected: 'rejected_objects.csv', seen: 'seen_objects.csv' };
export const TREE_FILES = ['nodes.csv', ...Object.values(FILES), 'meta.json'];

/** pandas writes a column of whole numbers with a blank in it as floats. */
const nodeId = (cell: string) => cell.replace(/\.0+$/, '');

export async function readTree(files: Record<string, Blob | undefined>): Promise<Tree> {
  async function memberships(path: string): Promise<Membership[] | undefined> {
    const blob = files[path];
    if (!blob) return;
    const { rows } = await readTable({ path, blob, verbatim: true }, { node: ['nodeid'], object: ['objectid'] });
    return rows.map(({ cells }) => [nodeId(cells.node), cells.object]);
  }
  const { rows } = await readTable(
    { path: 'nodes.csv', blob: files['nodes.csv']!, verbatim: true },
    {
      id: ['nodeid'],
      parent: ['parentid'],
      name: ['name'],
      starred: ['starred'],
      filled: ['filled'],
      approved: ['approved'],
    },
    ['name', 'starred', 'filled', 'approved'],
  );
  const isSet = (cell: string) => /^(true|t|1)$/i.test(cell);
  const nodes = rows.map(({ cells: { id, parent, name, starred, filled, approved } }) => ({
    id: nodeId(id),
    parent: nodeId(parent),
    name,
    starred: isSet(starred),
    filled: isSet(filled),
    approved: isSet(approved),
  }));
  return {
    nodes,
    objects: (await memberships(FILES.objects)) ?? [],
    rejected: (await memberships(FILES.rejected)) ?? [],
    seen: await memberships(FILES.seen),
  };
}

export async function writeTree({ nodes, objects, rejected, seen = [] }: Tree): Promise<Blob> {
  const flag = (set: boolean) => (set ? 'True' : 'False');
  const table = async (name: string, header: string[], rows: Cell[][]) => ({
    name,
    input: await writeCsv(header, [rows], 'program'),
  });
  const pair = ['node_id', 'object_id'];
  return writeZip([
    await table(
      'nodes.csv',
      ['node_id', 'parent_id', 'name', 'starred', 'filled', 'approved'],
      nodes.map(({ id, parent, name, starred, filled, approved }) => [
        id,
        parent,
        name,
        ...[starred, filled, approved].map(flag),
      ]),
    ),
    await table(FILES.objects, pair, objects),
    await table(FILES.rejected, pair, rejected),
    await table(FILES.seen, pair, seen),
  ]);
}
