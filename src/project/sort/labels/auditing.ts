import { labelGroups } from '../../../sorting/label-groups.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Sort } from '../parts.ts';
import { answerChanges, clicksFor, clusterFor, type Answer } from './answering.ts';
import { nearestLabels } from './nearest-labels.ts';
import { summariseLabels, type ClusterSummary } from './summaries.ts';

type Auditing = Sort<'images' | 'journal' | 'features' | 'machine'>;

const CHOICES = 5;
/** The likely labels are those of this many nearest sorted images. */
const NEIGHBOURS = 400;

/** A coin toss that is the same whenever that many answers have been given: the top bit of a Fibonacci hash. */
const isTurnOfSorted = (answers: number) => Math.imul(answers + 1, 0x9e3779b1) < 0;

/** A few labels: the image's own, then those of its neighbours, then any. */
async function choicesFor(parts: Auditing, image: number): Promise<ClusterSummary[]> {
  const { state } = parts.journal;
  const near = parts.features.space.has(image) ? await nearestLabels(parts, image, NEIGHBOURS) : undefined;
  const groups = near?.groups ?? labelGroups(state);
  const own = groups.findIndex(({ clusters }) => clusters.includes(state.clusterOf(image)!));
  const byLikelihood = [...new Set([own, ...(near?.labels ?? []), ...groups.keys()])].filter((label) => label >= 0);
  const offered = byLikelihood.slice(0, CHOICES).map((label) => groups[label]);
  return summariseLabels(state, offered, new Set([image]));
}

/**
 * The next image of the sample, with a few likely labels. The two samples take turns, and the choices are in
 * alphabetical order, so that nothing gives away which label the image has, or whether it has one.
 */
export async function nextAudit(parts: Auditing): Promise<{ image: number; choices: ClusterSummary[] } | undefined> {
  const { state } = parts.journal;
  if (state.sorted === 0) return;
  const { answers } = state.checks;
  // Keys are hashes, so their order is random. The screens list images in that order, so its end has not been browsed.
  const order = parts.images.inKeyOrder((image) => !answers.has(image));
  const wantsSorted = isTurnOfSorted(answers.size);
  const isSorted = (image: number) => state.owners[image] !== UNSORTED;
  const image = order.findLast((other) => isSorted(other) === wantsSorted) ?? order.at(-1);
  if (image === undefined) return;
  const choices = await choicesFor(parts, image);
  return { image, choices: choices.sort((a, b) => a.title.localeCompare(b.title)) };
}

/** Records the image's true label, or that none fits, and corrects its label to that. */
export function answerAudit(parts: Sort<'journal' | 'taxonomy'>, image: number, answer?: Answer): Promise<void> {
  return parts.journal.decide((state) => {
    // A second answer would be measured against the label that the first one gave.
    if (state.checks.answers.has(image)) throw new Error('That image has been checked already.');
    const { truth, making } = clusterFor(parts, answer);
    const correction = answerChanges(state, image, truth);
    return {
      verb: 'audit',
      clicks: clicksFor(correction),
      changes: [...making, { kind: 'audit', images: Uint32Array.of(image), truth }, ...correction],
    };
  });
}
