import { nanoid } from 'nanoid';
import { takeRows } from '../../../math/matrix.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { extremesFirst } from '../../../sorting/ranking.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Proposal } from '../../../storage/schema.ts';
import { summarise, type ClusterSummary } from '../labels/browsing.ts';
import { likelyLabel } from './guessing.ts';
import { divide, naming, verdict, type Judgement } from '../labels/judgement.ts';
import type { SortProject } from '../sort-project.ts';

export interface Candidate extends Proposal {
  id: string;
}

export interface Approval extends Judgement {
  candidate: string;
  selection: 'remove' | 'keep';
  name: string;
  /** In place of a name: a cluster whose label it takes. */
  like?: string;
  flagged: boolean;
}

const EXAMPLES = 24;

/** The latest round's undecided candidates, skipped ones last, less any images that can no longer be offered. */
export async function waitingCandidates({ journal, notes }: SortProject): Promise<Candidate[]> {
  const round = journal.state.round?.id;
  const proposals = (round && (await notes.get('candidates', round))) || [];
  const { state } = journal;
  const named = new Map(Array.from(state.clusters.values(), (cluster) => [cluster.name, cluster]));
  const lateness = new Map(Array.from(state.skipped, (id, order) => [id, order + 1]));
  return proposals
    .flatMap((proposal, number) => {
      const id = `${round}/${number}`;
      if (state.settled.has(id)) return [];
      // If its cluster has gone since, it stands as a new one.
      const into = state.clusters.get(proposal.into ?? '') ?? named.get(proposal.hint ?? '\0');
      const images = proposal.images.filter((image) =>
        into ? state.canOffer(into, image) : state.owners[image] === UNSORTED,
      );
      return images.length > 0 ? { id, images, into: into?.id, hint: proposal.hint } : [];
    })
    .sort((a, b) => (lateness.get(a.id) ?? 0) - (lateness.get(b.id) ?? 0));
}

/** The next candidate to validate, its opposite extremes first. */
export async function nextCandidate(
  project: SortProject,
): Promise<(Omit<Candidate, 'into'> & { into?: ClusterSummary; likely?: ClusterSummary }) | undefined> {
  const candidate = (await waitingCandidates(project)).at(0);
  if (!candidate) return;
  const { id, images, hint } = candidate;
  const into = candidate.into ? summarise(project, [project.cluster(candidate.into)], EXAMPLES)[0] : undefined;
  const guess = into || hint ? undefined : likelyLabel(project, images);
  const likely = guess && summarise(project, [guess], EXAMPLES)[0];
  if (!images.every((image) => project.space.has(image))) return { id, images, into, likely, hint };
  const order = extremesFirst(takeRows(await project.space.vectors(), images));
  return { id, images: Uint32Array.from(order, (member) => images[member]), into, likely, hint };
}

async function waiting(project: SortProject, id: string): Promise<Candidate> {
  const candidate = (await waitingCandidates(project)).find((candidate) => candidate.id === id);
  if (!candidate) throw new Error('That cluster has already been decided.');
  return candidate;
}

function labelling(project: SortProject, cluster: string, name: string, like?: string): Change[] {
  if (!like) return [naming(cluster, name)];
  const parent = project.journal.state.branches.parentOf(like);
  return [naming(cluster, project.cluster(like).name), { kind: 'place', node: cluster, parent }];
}

/** Returns the cluster that the images are now in. One that a clusterer adds to is due to grow again. */
export async function approve(project: SortProject, approval: Approval): Promise<string> {
  const { candidate, selected, selection, seen, name, like, flagged, clicks } = approval;
  let cluster = nanoid(10);
  await project.journal.decide(async () => {
    const { images, into } = await waiting(project, candidate);
    const { kept, removed } = divide(images, selected, selection);
    if (kept.length === 0 && !into) throw new Error('That would leave no images. Dissolve the cluster instead.');
    cluster = into ?? cluster;
    const judged = verdict(cluster, kept, removed, seen);
    const changes: Change[] = into
      ? judged
      : [
          { kind: 'create', cluster },
          ...judged,
          ...labelling(project, cluster, name, like),
          { kind: 'flag', cluster, flagged },
        ];
    if (into && kept.length > 0 && project.journal.state.round?.byClusterer)
      changes.push({ kind: 'finish', cluster, among: 0 });
    return { verb: 'approve', clicks, changes: [{ kind: 'settle', candidate }, ...changes] };
  });
  return cluster;
}

/** Skipping sends a candidate to the back of the queue; dismissing dissolves it. */
export function passOver(project: SortProject, candidate: string, verb: 'skip' | 'dismiss'): Promise<void> {
  return project.journal.decide(async () => {
    await waiting(project, candidate);
    return { verb, clicks: 1, changes: [{ kind: verb === 'skip' ? 'skip' : 'settle', candidate }] };
  });
}
