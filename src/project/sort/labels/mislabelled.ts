import { simd } from '../../../compute/cpu/simd.ts';
import type { LabelMark } from '../../../sorting/checks.ts';
import { groupIndices, labelGroups, titlesByNumber } from '../../../sorting/label-groups.ts';
import { presentTitle } from '../../../sorting/label-marks.ts';
import { asInputs } from '../../../sorting/learning/head.ts';
import { FEWEST_MEMBERS, labelsWithin, Suspects, trainingSample, type Suspect } from '../../../sorting/mislabelled.ts';
import { reduce } from '../../../sorting/reduction.ts';
import type { Job } from '../../core/jobs.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import type { Sort } from '../parts.ts';
import { answerChanges, clicksFor, clusterFor, type Answer } from './answering.ts';
import { summariseLabels } from './summaries.ts';

type Searching = Sort<'images' | 'journal' | 'features' | 'machine' | 'settings'>;
type Reviewing = Sort<'journal' | 'features'>;

/** The labels as they were when the search began, and the images to train on. */
interface Plan {
  marks: LabelMark[];
  labels: Int32Array;
  sample: Uint32Array;
}

/** The latest search. It goes with the features that it was made from, and is not stored. The answers are. */
const searches = new WeakMap<FeatureSpace, { marks: LabelMark[]; suspects: Suspect[] }>();

function planSearch({ images, features, journal: { state } }: Searching): Plan {
  const groups = labelGroups(state);
  const labels = groupIndices(state, groups);
  const labelled = images.inKeyOrder((image) => labels[image] >= 0 && features.space.has(image));
  const sample = trainingSample(labelled, labels);
  if (sample.every((image) => labels[image] === labels[sample[0]]))
    throw new Error(`Looking for mistakes needs two labels with at least ${FEWEST_MEMBERS} images each.`);
  return { marks: groups.map(({ label, clusters }) => ({ cluster: clusters[0].id, title: label })), labels, sample };
}

async function search(parts: Searching, job: Job): Promise<void> {
  const { features, machine, settings } = parts;
  const { marks, labels, sample } = planSearch(parts);
  const { space } = features;
  const chunks = space.chunks.length;
  /** More images can bring a new reduction, whose rows must not be mixed with those of this one. */
  async function checkpoint(): Promise<void> {
    await job.checkpoint();
    if (features.space !== space || space.chunks.length !== chunks)
      throw new Error('The images or their features changed meanwhile.');
  }

  job.describe('Learning the labels');
  const reduction = await space.headInputs.reduction();
  const training = {
    inputs: asInputs(await reduce(await machine.compute(), reduction, await space.features(sample))),
    labels: Int32Array.from(sample, (image) => labels[image]),
    labelCount: marks.length,
    seed: settings.current.seed,
  };
  await checkpoint();
  const trainer = machine.openTrainer();
  job.signal.addEventListener('abort', trainer.stop);
  const classifiers = await trainer
    .trainFolds(training, (share) => job.report(Math.round(100 * share), 100))
    .finally(trainer.stop);

  await checkpoint();
  job.describe('Checking each image');
  const within = labelsWithin(marks.map(({ title }) => title));
  const suspects = new Suspects(simd, classifiers, sample, labels, within);
  let done = 0;
  for await (const [images, rows] of space.headInputs.rows(reduction, 0, chunks)) {
    await checkpoint();
    suspects.score(images, asInputs(rows));
    done += images.length;
    job.report(done, space.count);
  }
  searches.set(space, { marks, suspects: suspects.ranked() });
}

/** Starts the search for images that are probably mislabelled. It changes no label. */
export function findMislabelled(parts: Searching & Sort<'jobs'>): void {
  const { jobs } = parts;
  if (jobs.has('import') || jobs.has('embed')) throw new Error('The search can start once every image is embedded.');
  // Too few labels are a refusal now, and not a job that fails.
  planSearch(parts);
  jobs.start('doubt', (job) => search(parts, job));
}

/** The images that wait for an answer, most doubtful first, with the label suggested. Before a search there is no list. */
export function mislabelledQueue({ journal: { state }, features }: Reviewing) {
  const found = searches.get(features.space);
  if (!found) return;
  const titles = found.marks.map((mark) => presentTitle(state, mark));
  const ownTitles = titlesByNumber(state);
  function isWaiting({ image, given, likely }: Suspect): boolean {
    const title = ownTitles[state.owners[image]];
    if (title !== titles[given] || title === titles[likely]) return false;
    const confirmed = state.checks.confirmed.get(image);
    return !confirmed || presentTitle(state, confirmed) !== title;
  }
  return found.suspects.filter(isWaiting).map(({ image, likely }) => ({ image, suggested: titles[likely] }));
}

export const countMislabelled = (parts: Reviewing): number | undefined => mislabelledQueue(parts)?.length;

/** The head of the queue, with its own label and, unless that has ended since, the suggested one. */
export function nextMislabelled(parts: Reviewing) {
  const { state } = parts.journal;
  const queue = mislabelledQueue(parts);
  if (!queue?.length) return;
  const [{ image, suggested }] = queue;
  const titles = [state.titleOf(state.clusterOf(image)!), suggested];
  const groups = labelGroups(state);
  const shown = titles.flatMap((title) => groups.filter(({ label }) => label === title));
  const [own, ...others] = summariseLabels(state, shown, new Set(queue.map((waiting) => waiting.image)));
  return { image, own, suggested: others.at(0), waiting: queue.length };
}

/** Keeps or corrects a doubted label. With no answer, the image is unsorted. */
export function answerMislabelled(parts: Sort<'journal' | 'taxonomy'>, image: number, answer?: Answer): Promise<void> {
  return parts.journal.decide((state) => {
    const { truth, making } = clusterFor(parts, answer);
    const changes = [...making, ...answerChanges(state, image, truth)];
    return { verb: 'review', clicks: clicksFor(changes), changes };
  });
}
