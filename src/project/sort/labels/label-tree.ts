import { sort } from 'd3-array';
import type { Change } from '../../../sorting/decisions.ts';
import { splitLabel } from '../../../sorting/record/paths.ts';
import type { Cluster } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { namesIn, placing } from './assigning.ts';
import { resolveLabel } from './label-as.ts';
import { summarise } from './summaries.ts';

type Known = Sort<'journal' | 'taxonomy'>;

const EXAMPLES = 12;

/** A node of the project's tree. Its counts and examples cover all that is under it. */
export interface LabelRow {
  /** The names from the top down, which identify it. */
  path: string[];
  /** Taxa that hold no image themselves, and only one taxon below, share a row with it. */
  name: string;
  above: string[];
  depth: number;
  ecotaxaId?: string;
  validated: number;
  predicted: number;
  examples: number[];
  /** How many rows follow that lie under it. */
  descendants: number;
}

interface Node {
  path: string[];
  children: Map<string, Node>;
  labels: string[];
}

/** Where a label lies in the tree: under the taxa that its first name belongs to, if that is a known taxon. */
function pathOf({ taxonomy }: Known, label: string): string[] {
  const names = taxonomy.spellingOf(label) ? [label] : splitLabel(label);
  return [...taxonomy.lineageOf(names[0]), ...names];
}

function treeOf(parts: Known): Node {
  const root: Node = { path: [], children: new Map(), labels: [] };
  for (const label of parts.journal.state.labels.all) {
    let node = root;
    for (const name of pathOf(parts, label)) {
      if (!node.children.has(name))
        node.children.set(name, { path: [...node.path, name], children: new Map(), labels: [] });
      node = node.children.get(name)!;
    }
    node.labels.push(label);
  }
  return root;
}

/** One from each list in turn, so that a parent's examples show all of its children. */
function interleaved(lists: number[][]): number[] {
  const taken = [];
  for (let rank = 0; rank < EXAMPLES && taken.length < EXAMPLES; rank++) {
    taken.push(...lists.slice(0, EXAMPLES).flatMap((list) => list.slice(rank, rank + 1)));
  }
  return taken.slice(0, EXAMPLES);
}

/** The tree in reading order, with the largest of each node's children first. */
export function labelTree(parts: Known): LabelRow[] {
  const { state } = parts.journal;
  const summaries = new Map(
    summarise(state, [...state.clusters.values()], EXAMPLES).map((summary) => [summary.id, summary]),
  );

  function rowsOf(node: Node, depth: number, above: string[] = []): LabelRow[] {
    const { path, children, labels } = node;
    const name = path.at(-1);
    if (labels.length === 0 && children.size === 1) return rowsOf([...children.values()][0], depth, [...above, name]);
    const below = largestFirst(node, depth + 1);
    const own = labels.flatMap((label) => state.labels.clustersOf(label)).flatMap(({ id }) => summaries.get(id) ?? []);
    const counted = [
      ...own.map(({ seen, size, examples }) => ({ validated: seen, predicted: size - seen, examples })),
      ...below.map(([child]) => child),
    ];
    const descendants = below.flat();
    const row: LabelRow = {
      path,
      name,
      above,
      depth,
      ecotaxaId: parts.taxonomy.nearest([name])?.id || undefined,
      validated: counted.reduce((total, { validated }) => total + validated, 0),
      predicted: counted.reduce((total, { predicted }) => total + predicted, 0),
      examples: interleaved(counted.map(({ examples }) => examples)),
      descendants: descendants.length,
    };
    return [row, ...descendants];
  }

  function largestFirst({ children }: Node, depth: number): LabelRow[][] {
    const subtrees = Array.from(children.values(), (child) => rowsOf(child, depth));
    return sort(subtrees, ([{ validated, predicted }]) => -(validated + predicted));
  }
  return largestFirst(treeOf(parts), 0).flat();
}

function labelsUnder(parts: Known, path: string[]): string[] {
  return parts.journal.state.labels.all.filter((label) => {
    const own = pathOf(parts, label);
    return path.every((name, depth) => own[depth] === name);
  });
}

/** A node's images, the predicted first. `label` is its own, if it is in use. */
export function openLabel(parts: Known & Sort<'images'>, path: string[]) {
  const { state } = parts.journal;
  const labels = labelsUnder(parts, path);
  if (labels.length === 0 || path.length === 0) return;
  const clusters = labels.flatMap((label) => state.labels.clustersOf(label));
  const isWanted: boolean[] = [];
  for (const { number } of clusters) isWanted[number] = true;
  const predicted = parts.images.inKeyOrder((image) => isWanted[state.owners[image]] && !state.seen[image]);
  const validated = parts.images.inKeyOrder((image) => isWanted[state.owners[image]] && state.seen[image] === 1);
  const images = new Uint32Array(predicted.length + validated.length);
  images.set(predicted);
  images.set(validated, predicted.length);

  const label = labels.find((other) => pathOf(parts, other).length === path.length);
  const [largest] = sort(state.labels.clustersOf(label ?? ''), ({ size }: Cluster) => -size);
  return {
    images,
    predicted: predicted.length,
    labels: labels.length,
    label,
    cluster: largest?.size ? largest.id : undefined,
  };
}

/** Renames a label, and those under it with it. Given a label that exists, the two become one. Returns its new path. */
export async function renameLabel(parts: Known, label: string, typed: string): Promise<string[]> {
  if (!typed.trim()) throw new Error('Type a label first.');
  let renamed = '';
  await parts.journal.decide((state) => {
    const resolved = resolveLabel(parts, typed);
    // Text that resolves to the label itself, or to one under it, is meant as it was typed.
    renamed = `${resolved}/`.startsWith(`${label}/`) ? typed.trim() : resolved;
    const affected = state.labels.all.filter((other) => other === label || other.startsWith(`${label}/`));
    if (affected.length === 0) throw new Error('That label no longer exists.');
    const changes: Change[] = [];
    const place = placing(state.branches, changes);
    for (const old of affected) {
      const names = namesIn(renamed + old.slice(label.length));
      for (const { id } of state.labels.clustersOf(old)) place(id, names);
    }
    return { verb: 'relabel', clicks: 1, changes };
  });
  return pathOf(parts, renamed);
}
