import { sort } from 'd3-array';
import type { Change } from '../../../sorting/decisions.ts';
import { underNewName, type LabelDetails } from '../../../sorting/record/label-details.ts';
import { standingReader, type Standing } from '../../../sorting/record/standing.ts';
import { summarisePredictions } from '../classifier/summary.ts';
import type { Sort } from '../parts.ts';
import { namesIn, placing } from './assigning.ts';
import { detailsAt, labelsUnder, lineOf, pathOf } from './describing.ts';
import { resolveLabel } from './label-as.ts';
import { summarise } from './summaries.ts';

type Known = Sort<'journal' | 'taxonomy'>;

const EXAMPLES = 12;

/** A node of the project's tree. Its counts and examples cover all that is under it. */
export interface LabelRow extends LabelDetails {
  /** The names from the top down, which identify it. */
  path: string[];
  /** Taxa that hold no image themselves, and only one taxon below, share a row with it. */
  name: string;
  above: string[];
  depth: number;
  validated: number;
  predicted: number;
  examples: number[];
  /** How many rows follow that lie under it. */
  descendants: number;
}

interface Node {
  path: string[];
  /** The labels from the top down to it, which its details come from. */
  line: string[];
  children: Map<string, Node>;
  labels: string[];
}

function treeOf(parts: Known): Node {
  const root: Node = { path: [], line: [], children: new Map(), labels: [] };
  for (const label of parts.journal.state.labels.all) {
    let node = root;
    const line = lineOf(parts, label);
    for (const [depth, name] of pathOf(parts, label).entries()) {
      if (!node.children.has(name)) {
        const path = [...node.path, name];
        node.children.set(name, { path, line: line.slice(0, depth + 1), children: new Map(), labels: [] });
      }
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
  const predictions = new Map(summarisePredictions(state).labels.map((label) => [label.title, label]));

  function rowsOf(node: Node, depth: number, above: string[] = []): LabelRow[] {
    const { path, children, labels } = node;
    const name = path.at(-1);
    const isDescribed = state.labelDetails.has(node.line.at(-1));
    if (labels.length === 0 && children.size === 1 && !isDescribed)
      return rowsOf([...children.values()][0], depth, [...above, name]);
    const below = largestFirst(node, depth + 1);
    const own = labels.flatMap((label) => state.labels.clustersOf(label)).flatMap(({ id }) => summaries.get(id) ?? []);
    const counted = [
      ...own.map(({ seen, size, examples }) => ({ validated: seen, predicted: size - seen, examples })),
      ...labels
        .flatMap((label) => predictions.get(label) ?? [])
        .map(({ images, examples }) => ({ validated: 0, predicted: images, examples })),
      ...below.map(([child]) => child),
    ];
    const descendants = below.flat();
    const row: LabelRow = {
      path,
      name,
      above,
      depth,
      ...detailsAt(parts, node.line),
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

/** A node's images: a classifier's, surest first, then those accepted unseen, and then the validated. `label` is its own, if it is in use. */
export function openLabel(parts: Known & Sort<'images'>, path: string[]) {
  const { state } = parts.journal;
  const labels = labelsUnder(parts, path);
  if (labels.length === 0 || path.length === 0) return;
  const wanted = new Set(labels);
  const standingOf = standingReader(state);
  const all = parts.images.inKeyOrder((image) => wanted.has(standingOf(image).label));
  const having = (status: Standing['status']) => all.filter((image) => standingOf(image).status === status);
  const classified = having('predicted').sort((a, b) => state.predicted.scoreOf(b) - state.predicted.scoreOf(a));
  const unseen = having('unseen');
  const predicted = classified.length + unseen.length;
  const images = new Uint32Array(all.length);
  images.set(classified);
  images.set(unseen, classified.length);
  images.set(having('validated'), predicted);

  const label = labels.find((other) => pathOf(parts, other).length === path.length);
  return {
    images,
    predicted,
    labels: labels.length,
    label,
    cluster: state.labels.largestOf(label ?? '')?.id,
  };
}

/** Details follow a label's clusters by themselves. A label with none has to take them along to its new name. */
function withBranchDetails(parts: Known, from: string, label: string): Change[] {
  const { labels, labelDetails } = parts.journal.state;
  const details = labelDetails.get(from);
  const isTaken = labelDetails.has(label) || labelsUnder(parts, pathOf(parts, label)).length > 0;
  if (!details || isTaken || parts.taxonomy.detailsOf(label) || labels.clustersOf(from).length > 0) return [];
  return [
    { kind: 'describe', label, details: underNewName(details, from, label), from },
    { kind: 'describe', label: from },
  ];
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
    changes.push(...withBranchDetails(parts, label, renamed));
    return { verb: 'relabel', clicks: 1, changes };
  });
  return pathOf(parts, renamed);
}
