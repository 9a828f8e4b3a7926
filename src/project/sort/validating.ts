import { nanoid } from 'nanoid';
import { takeRows } from '../../math/matrix.ts';
import { extremesFirst } from '../../sorting/ranking.ts';
import { UNSORTED } from '../../sorting/state.ts';
import { divide, naming, verdict, type Judgement } from './judgement.ts';
import type { SortProject } from './sort-project.ts';

export interface Candidate {
  id: string;
  images: Uint32Array<ArrayBuffer>;
}

export interface Approval extends Judgement {
  candidate: string;
  selection: 'remove' | 'keep';
  name: string;
  flagged: boolean;
}

const rounds = new WeakMap<SortProject, { round: string; cores: Promise<Candidate['images'][] | undefined> }>();

/** The latest round's undecided candidates, skipped ones last, less any images that have since found a cluster. */
export async function waitingCandidates(project: SortProject): Promise<Candidate[]> {
  const round = project.journal.state.rounds.at(-1);
  if (!round) return [];
  if (rounds.get(project)?.round !== round) {
    rounds.set(project, { round, cores: project.database.read.get('candidates', round) });
  }
  const cores = (await rounds.get(project)?.cores) ?? [];
  const { owners, settled, skipped } = project.journal.state;
  const lateness = new Map(Array.from(skipped, (id, order) => [id, order + 1]));
  return cores
    .map((core, number) => ({ id: `${round}/${number}`, images: core.filter((image) => owners[image] === UNSORTED) }))
    .filter(({ id, images }) => images.length > 0 && !settled.has(id))
    .sort((a, b) => (lateness.get(a.id) ?? 0) - (lateness.get(b.id) ?? 0));
}

/** The next cluster to validate, its opposite extremes first. */
export async function nextCandidate(project: SortProject): Promise<Candidate | undefined> {
  const candidate = (await waitingCandidates(project)).at(0);
  if (!candidate?.images.every((image) => project.space.has(image))) return candidate;
  const order = extremesFirst(takeRows(await project.space.vectors(), candidate.images));
  return { id: candidate.id, images: Uint32Array.from(order, (member) => candidate.images[member]) };
}

async function waiting(project: SortProject, id: string): Promise<Candidate> {
  const candidate = (await waitingCandidates(project)).find((candidate) => candidate.id === id);
  if (!candidate) throw new Error('That cluster has already been decided.');
  return candidate;
}

export function approve(project: SortProject, approval: Approval): Promise<void> {
  const { candidate, selected, selection, seen, name, flagged, clicks } = approval;
  return project.journal.decide(async () => {
    const { kept, removed } = divide((await waiting(project, candidate)).images, selected, selection);
    if (kept.length === 0) throw new Error('That would leave no images. Dissolve the cluster instead.');
    const cluster = nanoid(10);
    return {
      verb: 'approve',
      clicks,
      changes: [
        { kind: 'settle', candidate },
        { kind: 'create', cluster },
        ...verdict(cluster, kept, removed, seen),
        naming(cluster, name),
        { kind: 'flag', cluster, flagged },
      ],
    };
  });
}

/** Skipping sends a candidate to the back of the queue; dismissing dissolves it. */
export function passOver(project: SortProject, candidate: string, verb: 'skip' | 'dismiss'): Promise<void> {
  return project.journal.decide(async () => {
    await waiting(project, candidate);
    return { verb, clicks: 1, changes: [{ kind: verb === 'skip' ? 'skip' : 'settle', candidate }] };
  });
}
