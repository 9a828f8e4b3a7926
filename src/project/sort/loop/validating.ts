import { sort } from 'd3-array';
import { nanoid } from 'nanoid';
import { takeRows } from '../../../math/matrix.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { divide } from '../../../sorting/growing/page-verdict.ts';
import { extremesFirst } from '../../../sorting/ranking.ts';
import { UNSORTED, type Cluster, type SortState } from '../../../sorting/state.ts';
import type { Proposal } from '../../../storage/schema.ts';
import { naming, verdict, type Judgement } from '../labels/judgement.ts';
import { summarise, type ClusterSummary } from '../labels/summaries.ts';
import type { Loop } from './parts.ts';

type Validating = Loop<'journal' | 'rounds'>;

export interface Candidate extends Proposal {
  id: string;
  /** For a predicted label that has no cluster yet, its holder. The label is then in `hint`. */
  holder?: string;
  /** It is a page of a classifier's predictions, and so lasts no longer than they do. */
  isPredicted?: boolean;
}

export interface ShownCandidate extends Omit<Candidate, 'into'> {
  into?: ClusterSummary;
  /** A cluster with the label that the classifier expects. */
  likely?: ClusterSummary;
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

/** Puts these in the queue to be validated, in place of any that were waiting. As part of a `step`, it costs no click. */
export async function propose(
  { journal, rounds }: Validating,
  verb: 'cluster' | 'suggest',
  proposals: Proposal[],
  step?: string,
): Promise<void> {
  const round = await rounds.addCandidates(proposals);
  const changes: Change[] = [{ kind: 'propose', round, size: proposals.length }];
  await journal.decide(() => (step ? { verb, clicks: 0, changes, step } : { verb, clicks: 1, changes }));
}

/** The latest round's undecided candidates, skipped ones last, less any images that can no longer be offered. */
export async function waitingCandidates({ journal, rounds }: Validating): Promise<Candidate[]> {
  const round = journal.state.round?.id;
  const proposals = round ? await rounds.candidates(round) : [];
  const { state } = journal;
  const byName = new Map<string | undefined, Cluster>(
    Array.from(state.clusters.values(), (cluster) => [cluster.name, cluster]),
  );
  const candidates = proposals.flatMap(({ images, into, hint }, number) => {
    const id = `${round}/${number}`;
    if (state.settled.has(id)) return [];
    const target = into ? state.successorOf(into) : byName.get(hint);
    // A label whose last cluster has gone is offered by its name.
    const label = into && !target ? state.labelLeftBy(into) || undefined : hint;
    const isOpen = (image: number) => state.owners[image] === UNSORTED && !state.labels.rejects(label ?? '', image);
    const open = images.filter((image) => (target ? state.canOffer(target, image) : isOpen(image)));
    const holder = target ? undefined : state.holders.get(into ?? '')?.id;
    // The page of a label that was withdrawn with its predictions goes too.
    const isWithdrawn = !!into && !state.hasMade(into);
    if (open.length === 0 || isWithdrawn) return [];
    const isPredicted = !!into && !state.round?.byClusterer;
    return { id, images: open, into: target?.id, hint: label, holder, isPredicted };
  });
  const skipOrder = new Map(Array.from(state.skipped, (id, order) => [id, order]));
  return sort(candidates, ({ id }) => skipOrder.get(id) ?? -1);
}

/** The next candidate to validate, its opposite extremes first. */
export async function nextCandidate(
  parts: Validating & Loop<'features' | 'learning'>,
): Promise<ShownCandidate | undefined> {
  const candidate = (await waitingCandidates(parts)).at(0);
  if (!candidate) return;
  const { images } = candidate;
  const { state } = parts.journal;
  const { space } = parts.features;
  const summaryOf = (cluster?: Cluster) => cluster && summarise(state, [cluster], EXAMPLES)[0];
  const into = summaryOf(state.clusters.get(candidate.into ?? ''));
  const likely = into || candidate.hint ? undefined : summaryOf(parts.learning.predictions?.likelyLabel(state, images));
  if (!images.every((image) => space.has(image))) return { ...candidate, into, likely };
  const order = extremesFirst(takeRows(await space.vectors(), images));
  return { ...candidate, images: Uint32Array.from(order, (member) => images[member]), into, likely };
}

async function stillWaiting(parts: Validating, id: string): Promise<Candidate> {
  const candidate = (await waitingCandidates(parts)).find((other) => other.id === id);
  if (!candidate) throw new Error('That cluster has already been decided.');
  return candidate;
}

const bearerWith = (state: SortState, id: string) => state.holders.get(id) ?? state.existingCluster(id);

function labelLike(state: SortState, cluster: string, like: string): Change[] {
  const { name } = bearerWith(state, like);
  return [naming(cluster, name), { kind: 'place', node: cluster, parent: state.branches.parentOf(like) }];
}

/**
 * A cluster with the label that a name stands for, if that is written otherwise, since two spellings would split its
 * counts. Failing that its holder, whose branch the new cluster joins.
 */
function meantCluster({ labels }: SortState, name: string): string | undefined {
  const meant = name.trim() && labels.meantBy(name);
  if (!meant) return;
  const cluster = meant === name.trim() ? undefined : labels.largestOf(meant);
  return (cluster ?? labels.holderOf(meant))?.id;
}

interface Approved {
  /** The cluster that the images are now in. */
  cluster: string;
  label: string;
  /** How many stay out, since they were removed from that label before. */
  leftOut: number;
}

export async function approve(parts: Validating, approval: Approval): Promise<Approved> {
  const { candidate, selected, selection, seen, name, flagged, clicks } = approval;
  let cluster = nanoid(10);
  let leftOut = 0;
  await parts.journal.decide(async (state) => {
    const { images, into, holder } = await stillWaiting(parts, candidate);
    const { kept: wanted, removed } = divide(images, selected, selection);
    const settling: Change = { kind: 'settle', candidate };
    if (holder && wanted.length === 0)
      return { verb: 'approve', clicks, changes: [settling, { kind: 'reject', cluster: holder, images: removed }] };
    const like = approval.like ?? meantCluster(state, name);
    const label = like ? state.labels.of(bearerWith(state, like)) : name.trim();
    const kept = wanted.filter((image) => into || !state.labels.rejects(label, image));
    leftOut = wanted.length - kept.length;
    if (kept.length === 0 && leftOut > 0)
      throw new Error(`You removed these images from ${label} before. To put them back, select them and use Label as.`);
    if (kept.length === 0 && !into) throw new Error('That would leave no images. Dissolve the cluster instead.');
    cluster = into ?? cluster;
    const changes: Change[] = [settling];
    if (into) {
      changes.push(...verdict(cluster, kept, removed, seen));
      // A cluster that a clusterer adds to is due to grow again.
      if (kept.length > 0 && state.round?.byClusterer) changes.push({ kind: 'finish', cluster, among: 0 });
    } else {
      changes.push({ kind: 'create', cluster }, ...verdict(cluster, kept, removed, seen));
      changes.push(...(like ? labelLike(state, cluster, like) : [naming(cluster, name)]));
      changes.push({ kind: 'flag', cluster, flagged });
    }
    return { verb: 'approve', clicks, changes };
  });
  const { labels, clusters } = parts.journal.state;
  return { cluster, label: labels.of(clusters.get(cluster)), leftOut };
}

/** Skipping sends a candidate to the back of the queue; dismissing dissolves it. */
export function passOver(parts: Validating, candidate: string, verb: 'skip' | 'dismiss'): Promise<void> {
  return parts.journal.decide(async () => {
    await stillWaiting(parts, candidate);
    return { verb, clicks: 1, changes: [{ kind: verb === 'skip' ? 'skip' : 'settle', candidate }] };
  });
}
