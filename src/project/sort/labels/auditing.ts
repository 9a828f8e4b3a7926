import { sum } from 'd3-array';
import { auditLabels, type Answer, type LabelAudit } from '../../../sorting/audit.ts';
import { labelGroups } from '../../../sorting/label-groups.ts';
import { UNSORTED, type SortState } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { nearestLabels } from './nearest-labels.ts';
import { summariseAll, type ClusterSummary } from './summaries.ts';

type Auditing = Sort<'images' | 'journal' | 'features' | 'machine'>;

const CHOICES = 5;
/** The likely labels are those of this many nearest sorted images. */
const NEIGHBOURS = 400;

export interface AuditReport {
  labels: LabelAudit[];
  /** How many there are, and how many of them were checked. */
  unseen: [number, number];
  unsorted: [number, number];
}

/** The answers that still bear on an image that is unseen or unsorted. One that names a dissolved cluster does not. */
function standingAnswers(state: SortState): Map<number, Answer> {
  const answers = new Map<number, Answer>();
  for (const [image, answer] of state.audited) {
    const owner = state.clusterOf(image);
    const truth = state.clusters.get(answer ?? '');
    const namesDissolved = !!answer && !truth;
    if (state.seen[image] || namesDissolved) continue;
    answers.set(image, { given: owner && state.titleOf(owner), truth: truth && state.titleOf(truth) });
  }
  return answers;
}

export function auditReport({ images, journal: { state } }: Sort<'images' | 'journal'>): AuditReport {
  const seenIn = new Map(summariseAll(state).map(({ id, seen }) => [id, seen]));
  const counts = labelGroups(state).map(({ label, clusters }) => {
    const seen = sum(clusters, ({ id }) => seenIn.get(id));
    return { label, seen, unseen: sum(clusters, ({ size }) => size) - seen };
  });
  const answers = [...standingAnswers(state).values()];
  const unsorted = images.count - state.sorted;
  const checked = answers.filter(({ given }) => given).length;
  return {
    labels: auditLabels(counts, unsorted, answers),
    unseen: [sum(counts, ({ unseen }) => unseen), checked],
    unsorted: [unsorted, answers.length - checked],
  };
}

/** A coin toss that is the same whenever that many answers have been given: the top bit of a Fibonacci hash. */
const isTurnOfSorted = (answers: number) => Math.imul(answers + 1, 0x9e3779b1) < 0;

/** One cluster of each of a few labels: the image's own, then those of its neighbours, then any. */
async function choicesFor(parts: Auditing, image: number): Promise<ClusterSummary[]> {
  const { state } = parts.journal;
  const near = parts.features.space.has(image)
    ? await nearestLabels(parts, Uint32Array.of(image), NEIGHBOURS)
    : undefined;
  const groups = near?.groups ?? labelGroups(state);
  const own = groups.findIndex(({ clusters }) => clusters.includes(state.clusterOf(image)!));
  const byLikelihood = [...new Set([own, ...(near?.labels ?? []), ...groups.keys()])].filter((label) => label >= 0);
  const ids = byLikelihood.slice(0, CHOICES).map((label) => groups[label].clusters[0].id);
  return summariseAll(state).filter(({ id }) => ids.includes(id));
}

/**
 * The next image of the sample, with a few likely labels. The two samples take turns, and the choices are in
 * alphabetical order, so that nothing gives away which label the image has, or whether it has one.
 */
export async function nextAudit(parts: Auditing): Promise<{ image: number; choices: ClusterSummary[] } | undefined> {
  const { state } = parts.journal;
  if (state.sorted === 0) return;
  const answers = standingAnswers(state);
  // Keys are hashes, so their order is random. The screens list images in that order, so its end has not been browsed.
  const order = parts.images.inKeyOrder((image) => !state.seen[image] && !answers.has(image));
  const wantsSorted = isTurnOfSorted(answers.size);
  const isSorted = (image: number) => state.owners[image] !== UNSORTED;
  const image = order.findLast((other) => isSorted(other) === wantsSorted) ?? order.at(-1);
  if (image === undefined) return;
  const choices = await choicesFor(parts, image);
  return { image, choices: choices.sort((a, b) => a.title.localeCompare(b.title)) };
}

/** Records the image's true label, as any cluster that has it, or that none fits. It changes no label. */
export function answerAudit({ journal }: Sort<'journal'>, image: number, truth?: string): Promise<void> {
  return journal.decide(() => ({
    verb: 'audit',
    clicks: 0,
    changes: [{ kind: 'audit', images: Uint32Array.of(image), truth }],
  }));
}
