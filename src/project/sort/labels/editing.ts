import { group } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Change, Verb } from '../../../sorting/decisions.ts';
import { withoutDoubling } from '../../../sorting/record/doubling.ts';
import { splitLabel } from '../../../sorting/record/paths.ts';
import { standingReader } from '../../../sorting/record/standing.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { naming, verdict, type Judgement } from './judgement.ts';

type Editing = Sort<'journal'>;

const NONE = new Uint32Array();

/** Taking an image out of a cluster is a rejection too, or growing could offer it straight back. */
export function takeOut(state: SortState, images: number[], except?: string): Change[] {
  return [...group(images, (image) => state.clusterOf(image)?.id)].flatMap(([cluster, members]) =>
    cluster && cluster !== except ? verdict(cluster, NONE, Uint32Array.from(members), []) : [],
  );
}

/** On a screen that is about one cluster, those of its members that were in view and not singled out are validated. */
export function leftInPlace(state: SortState, { about, seen, selected }: Judgement): Change[] {
  const chosen = new Set(selected);
  const staying = seen.filter((image) => !chosen.has(image) && state.clusterOf(image)?.id === about);
  return about ? verdict(about, NONE, NONE, staying) : [];
}

export function checkSelection({ selected }: Judgement): void {
  if (selected.length === 0) throw new Error('Select some images first.');
}

function arriving({ selected, seen, excluded = [] }: Judgement, cluster: string): Change[] {
  const chosen = new Set(selected);
  const chosenAndSeen = seen.filter((image) => chosen.has(image));
  return verdict(cluster, Uint32Array.from(selected), Uint32Array.from(excluded), chosenAndSeen);
}

function moving(state: SortState, judgement: Judgement, cluster: string): Change[] {
  return [
    ...leftInPlace(state, judgement),
    ...takeOut(state, judgement.selected, cluster),
    ...arriving(judgement, cluster),
  ];
}

/** Moves images into a cluster, or with none given into a new one. */
export async function moveImages(
  { journal }: Editing,
  judgement: Judgement,
  into?: string,
  name = '',
): Promise<string> {
  checkSelection(judgement);
  const { clicks } = judgement;
  const cluster = into ?? nanoid(10);
  await journal.decide((state) => {
    if (into) return { verb: 'move', clicks, changes: moving(state, judgement, state.existingCluster(into).id) };
    const changes: Change[] = [
      { kind: 'create', cluster },
      ...moving(state, judgement, cluster),
      naming(cluster, name),
    ];
    return { verb: 'create', clicks, changes };
  });
  return cluster;
}

/** Makes a new cluster of some of a cluster's images. It has no name of its own yet, and stays on the same branch. */
export async function splitCluster({ journal }: Editing, from: string, judgement: Judgement): Promise<string> {
  checkSelection(judgement);
  const cluster = nanoid(10);
  await journal.decide((state) => {
    const typedAbove = splitLabel(state.existingCluster(from).name).slice(0, -1);
    const changes: Change[] = [
      { kind: 'create', cluster },
      ...leftInPlace(state, judgement),
      // They are not rejected, since the two parts may yet get one label or be merged again.
      ...arriving(judgement, cluster),
      naming(cluster, typedAbove.join('/')),
      { kind: 'place', node: cluster, parent: state.branches.parentOf(from) },
    ];
    return { verb: 'create', clicks: judgement.clicks, changes };
  });
  return cluster;
}

/** Takes the predicted images out of their predicted labels. */
function rejectingPredictions(state: SortState, images: number[]): Change[] {
  const standingOf = standingReader(state);
  return [...group(images, (image) => standingOf(image).prediction?.bearer.id)].flatMap(([bearer, predicted]) =>
    bearer ? verdict(bearer, NONE, Uint32Array.from(predicted), []) : [],
  );
}

/** Sends images back to the unsorted, with no label. */
export function removeImages({ journal }: Editing, judgement: Judgement): Promise<void> {
  checkSelection(judgement);
  const { selected, clicks } = judgement;
  return journal.decide((state) => ({
    verb: 'remove',
    clicks,
    changes: [...leftInPlace(state, judgement), ...takeOut(state, selected), ...rejectingPredictions(state, selected)],
  }));
}

/** One click's changes to clusters that must all still exist. */
function edit(
  { journal }: Editing,
  verb: Verb,
  clusters: string[],
  changes: (state: SortState) => Change[],
): Promise<void> {
  return journal.decide((state) => {
    for (const id of clusters) state.existingCluster(id);
    return { verb, clicks: 1, changes: changes(state) };
  });
}

/** A name as another label has it, if only letter case would part them. The cluster's own label may be respelled. */
function respelled(state: SortState, id: string, typed: string): string {
  const name = typed.trim();
  const label = state.branches.labelOf({ id, name });
  const other = name && state.labels.spelledLike(label);
  const isAnother = other && other !== state.labels.of(state.existingCluster(id)) && state.labels.isInUseOrHeld(other);
  return isAnother && other !== label ? other.slice(-name.length) : typed;
}

export function renameCluster(parts: Editing, cluster: string, name: string): Promise<void> {
  return edit(parts, 'rename', [cluster], (state) =>
    withoutDoubling(state.branches, state.clusters.values(), [naming(cluster, respelled(state, cluster, name))]),
  );
}

export function flagCluster(parts: Editing, cluster: string, flagged: boolean): Promise<void> {
  return edit(parts, 'flag', [cluster], () => [{ kind: 'flag', cluster, flagged }]);
}

/** A cluster without a name takes the whole label of the first one merged into it, its branch included. */
function inheritedPlace(state: SortState, clusters: string[], into: string): Change[] {
  const target = state.existingCluster(into);
  if (target.name) return [];
  const sources = clusters.map((id) => state.existingCluster(id));
  const labelled = state.labels.of(target) ? undefined : sources.find((source) => state.labels.of(source));
  const giver = sources.find(({ name }) => name) ?? labelled;
  return giver ? [{ kind: 'place', node: into, parent: state.branches.parentOf(giver.id) }] : [];
}

export function mergeClusters(parts: Editing, clusters: string[], into: string): Promise<void> {
  return edit(parts, 'merge', [...clusters, into], (state) => [
    ...clusters.map((cluster): Change => ({ kind: 'merge', cluster, into })),
    ...inheritedPlace(state, clusters, into),
  ]);
}

export function keepApart(parts: Editing, cluster: string, other: string): Promise<void> {
  return edit(parts, 'apart', [cluster], () => [{ kind: 'apart', cluster, other }]);
}

export function dissolveCluster(parts: Editing, cluster: string): Promise<void> {
  return edit(parts, 'dissolve', [cluster], () => [{ kind: 'dissolve', cluster }]);
}
