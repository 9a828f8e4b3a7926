import { group } from 'd3-array';
import { nanoid } from 'nanoid';
import type { Change, Verb } from '../../../sorting/decisions.ts';
import type { SortState } from '../../../sorting/state.ts';
import { naming, verdict, type Judgement } from './judgement.ts';
import type { SortProject } from '../sort-project.ts';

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
  project: SortProject,
  judgement: Judgement,
  into?: string,
  name = '',
): Promise<string> {
  checkSelection(judgement);
  const { selected, seen, clicks } = judgement;
  const cluster = into ?? nanoid(10);
  const chosen = new Set(selected);
  await project.journal.decide((state) => {
    if (into) project.cluster(into);
    const given = verdict(
      cluster,
      Uint32Array.from(selected),
      NONE,
      seen.filter((image) => chosen.has(image)),
    );
    const arrival: Change[] = into ? given : [{ kind: 'create', cluster }, ...given, naming(cluster, name)];
    return {
      verb: into ? 'move' : 'create',
      clicks,
      changes: [...takeOut(state, selected, seen, cluster), ...arrival],
    };
  });
  return cluster;
}

/** Sends images back to the unsorted. */
export function removeImages(project: SortProject, judgement: Judgement): Promise<void> {
  checkSelection(judgement);
  const { selected, seen, clicks } = judgement;
  return project.journal.decide((state) => ({ verb: 'remove', clicks, changes: takeOut(state, selected, seen) }));
}

function edit(project: SortProject, verb: Verb, id: string, change: (cluster: string) => Change): Promise<void> {
  return project.journal.decide(() => ({
    verb,
    clicks: 1,
    changes: [change(project.cluster(id).id)],
  }));
}

export function renameCluster(project: SortProject, id: string, name: string): Promise<void> {
  return edit(project, 'rename', id, (cluster) => naming(cluster, name));
}

export function flagCluster(project: SortProject, id: string, flagged: boolean): Promise<void> {
  return edit(project, 'flag', id, (cluster) => ({ kind: 'flag', cluster, flagged }));
}

export function mergeClusters(project: SortProject, ids: string[], into: string): Promise<void> {
  return project.journal.decide(() => ({
    verb: 'merge',
    clicks: 1,
    changes: ids.map((id) => ({ kind: 'merge', cluster: project.cluster(id).id, into: project.cluster(into).id })),
  }));
}

export function keepApart(project: SortProject, id: string, other: string): Promise<void> {
  return edit(project, 'apart', id, (cluster) => ({ kind: 'apart', cluster, other }));
}

export function dissolveCluster(project: SortProject, id: string): Promise<void> {
  return edit(project, 'dissolve', id, (cluster) => ({ kind: 'dissolve', cluster }));
}

/** Returns what was undone or redone, so that the screen can go there. */
export async function reverse(project: SortProject, verb: 'undo' | 'redo') {
  const decision = await project.journal.reverse(verb);
  if (!decision) return;
  const [first] = decision.changes;
  if (verb === 'undo' && decision.changes.length > 1 && first.kind === 'bookmark' && first.bookmark)
    project.shown = { stamp: project.stamp, cluster: first.cluster, bookmark: first.bookmark, isDue: true };
  return { verb: decision.verb, cluster: decision.changes.find((change) => 'cluster' in change)?.cluster };
}
