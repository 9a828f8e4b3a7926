import { group } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Change, Verb } from '../../../sorting/decisions.ts';
import type { SortState } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { naming, verdict, type Judgement } from './judgement.ts';

type Editing = Sort<'journal'>;

const NONE = new Uint32Array();

/** Taking an image out of a cluster is a rejection too, or growing could offer it straight back. */
function takeOut(state: SortState, images: number[], seen: number[], except?: string): Change[] {
  return [...group(images, (image) => state.clusterOf(image)?.id)].flatMap(([cluster, members]) =>
    cluster && cluster !== except ? verdict(cluster, NONE, Uint32Array.from(members), seen) : [],
  );
}

function checkSelection({ selected }: Judgement): void {
  if (selected.length === 0) throw new Error('Select some images first.');
}

/** Moves images into a cluster, or with none given into a new one: a split, or a start from one image. */
export async function moveImages(
  { journal }: Editing,
  judgement: Judgement,
  into?: string,
  name = '',
): Promise<string> {
  checkSelection(judgement);
  const { selected, seen, clicks } = judgement;
  const chosen = new Set(selected);
  const chosenAndSeen = seen.filter((image) => chosen.has(image));
  const cluster = into ?? nanoid(10);
  await journal.decide((state) => {
    if (into) state.existingCluster(into);
    const departure = takeOut(state, selected, seen, cluster);
    const arrival = verdict(cluster, Uint32Array.from(selected), NONE, chosenAndSeen);
    if (into) return { verb: 'move', clicks, changes: [...departure, ...arrival] };
    const changes: Change[] = [...departure, { kind: 'create', cluster }, ...arrival, naming(cluster, name)];
    return { verb: 'create', clicks, changes };
  });
  return cluster;
}

/** Sends images back to the unsorted. */
export function removeImages({ journal }: Editing, judgement: Judgement): Promise<void> {
  checkSelection(judgement);
  const { selected, seen, clicks } = judgement;
  return journal.decide((state) => ({ verb: 'remove', clicks, changes: takeOut(state, selected, seen) }));
}

/** One click's changes to clusters that must all still exist. */
function edit({ journal }: Editing, verb: Verb, clusters: string[], changes: () => Change[]): Promise<void> {
  return journal.decide((state) => {
    for (const id of clusters) state.existingCluster(id);
    return { verb, clicks: 1, changes: changes() };
  });
}

export function renameCluster(parts: Editing, cluster: string, name: string): Promise<void> {
  return edit(parts, 'rename', [cluster], () => [naming(cluster, name)]);
}

export function flagCluster(parts: Editing, cluster: string, flagged: boolean): Promise<void> {
  return edit(parts, 'flag', [cluster], () => [{ kind: 'flag', cluster, flagged }]);
}

export function mergeClusters(parts: Editing, clusters: string[], into: string): Promise<void> {
  return edit(parts, 'merge', [...clusters, into], () => clusters.map((cluster) => ({ kind: 'merge', cluster, into })));
}

export function keepApart(parts: Editing, cluster: string, other: string): Promise<void> {
  return edit(parts, 'apart', [cluster], () => [{ kind: 'apart', cluster, other }]);
}

export function dissolveCluster(parts: Editing, cluster: string): Promise<void> {
  return edit(parts, 'dissolve', [cluster], () => [{ kind: 'dissolve', cluster }]);
}
