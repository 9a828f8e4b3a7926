import { group } from 'd3-array';
import type { SortState } from '../../../sorting/state.ts';
import { assignLabels, namesIn } from '../labels/assigning.ts';
import type { Sort } from '../parts.ts';

/** What a table says of one image. */
export interface Stated {
  label: string;
  /** The rows of Baleen's own export that have no label still say which cluster they were in. */
  cluster: string;
  seen: boolean;
  /** EcoTaxa's validated label for it when it was last imported. */
  before?: string;
}

export interface TableKind {
  /** Its labels are names of taxa, in which a slash is no branch. */
  isEcotaxa: boolean;
  /** It replaces what the person decided. Otherwise it may be older than their work, and gives way to it. */
  overrules: boolean;
}

/** Tells whether the person decided an image's present label, or that it has none, and no table did. */
function ownDecisions(state: SortState): (image: number, stated: Stated) => boolean {
  const fromTables = state.labelsFromTables();
  const clusters = [...state.clusters.values()];
  const takenOut = new Set<string>();
  for (const cluster of clusters) {
    const label = state.branches.labelOf(cluster);
    for (const image of cluster.rejected) takenOut.add(`${image} ${label}`);
  }
  return (image, { label, before }) => {
    const owner = state.clusterOf(image);
    if (owner) return state.branches.labelOf(owner) !== fromTables[image] && owner.name !== before;
    return label === fromTables[image] || label === before || takenOut.has(`${image} ${label}`);
  };
}

function noteOn(images: number, { isEcotaxa, overrules }: TableKind): string {
  if (overrules) return `It replaced your own decision for ${images} of its images. Undo brings yours back.`;
  if (isEcotaxa) return `Your own decision was kept for ${images} of its validated objects, which it labels otherwise.`;
  return `Your own decision was kept for ${images} of its images. To take the table’s labels, drop it on its own.`;
}

/** Gives images a table's labels, in one step that can be undone. Returns what the person should know. */
export async function giveLabels(
  { journal }: Sort<'journal'>,
  stated: Map<number, Stated>,
  kind: TableKind,
): Promise<string[]> {
  const { state } = journal;
  const differing = [...stated].filter(([image, { label }]) => {
    const owner = state.clusterOf(image);
    return !owner || (state.branches.labelOf(owner) !== label && owner.name !== label);
  });
  const isOwnDecision = ownDecisions(state);
  const unopposed = differing.filter(([image, row]) => !isOwnDecision(image, row));

  const byCluster = group(kind.overrules ? differing : unopposed, ([, { label, cluster }]) => label || `\0${cluster}`);
  const given = Array.from(byCluster.values(), (rows) => {
    const [[, { label }]] = rows;
    const names = kind.isEcotaxa ? [label] : namesIn(label);
    return {
      names: label ? names : [],
      images: rows.map(([image]) => image),
      seen: rows.flatMap(([image, { seen }]) => (seen ? image : [])),
    };
  });
  if (given.length > 0)
    await journal.decide((now) => ({ verb: 'table', clicks: 1, changes: assignLabels(now, given) }));
  const conflicts = differing.length - unopposed.length;
  return conflicts > 0 ? [noteOn(conflicts, kind)] : [];
}
