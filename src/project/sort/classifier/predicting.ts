import { writeClassifier } from '../../../formats/classifier.ts';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import type { Change } from '../../../sorting/decisions.ts';
import type { Job } from '../../core/jobs.ts';
import { embedImages, type Embedding } from '../features/embedding.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import { recipeWithKey } from '../features/head-files.ts';
import { proposePredictions, reviewPredictions, type Review } from '../loop/suggesting.ts';
import { countClusterable } from '../loop/unsorted.ts';
import { propose, waitingCandidates } from '../loop/validating.ts';
import type { Sort } from '../parts.ts';
import { recordPredictions, releasing } from './recording.ts';
import { teachClassifier } from './teaching.ts';
import { holderIdOf } from './topics.ts';

export type Predicting = Embedding & Sort<'journal' | 'rounds' | 'taxonomy' | 'classifiers'>;

/** The features that the earlier work fits. If the project has changed its model since, it gets both kinds. */
async function spaceFor(parts: Predicting, earlier: Classifier | undefined, job: Job): Promise<FeatureSpace> {
  const { features, images, settings } = parts;
  if (!earlier || earlier.featureKey === features.space.key) return features.space;
  const recipe = recipeWithKey(settings.current, earlier.featureKey, 'classifier');
  const space = await features.openSpace({ recipe });
  if (recipe === 'imported') return space;
  job.describe('Embedding with the earlier work’s model');
  const missing = images.inKeyOrder((image) => !space.has(image));
  await embedImages(parts, recipe, space, missing, job);
  return space;
}

/** Learns the earlier work and the project's labels, unless that has been done. */
async function teach(parts: Predicting, job: Job, isForFile = false) {
  const { classifiers } = parts;
  const earlier = await classifiers.get('earlier');
  const latest = await classifiers.get('own');
  const space = await spaceFor(parts, earlier, job);
  const taught = await teachClassifier(parts, space, job, { earlier, latest, isForFile });
  if (taught.classifier.id === earlier?.id) await classifiers.forget('own');
  else await classifiers.put('own', taught.classifier);
  return { space, taught };
}

async function predict(parts: Predicting, job: Job): Promise<string> {
  const { space, taught } = await teach(parts, job);
  return recordPredictions(parts, space, taught, job);
}

function checkEmbedded({ jobs }: Sort<'jobs'>): void {
  if (jobs.has('import') || jobs.has('embed')) throw new Error('That can start once every image is embedded.');
}

async function waitingPages(parts: Predicting) {
  return (await waitingCandidates(parts)).filter(({ isPredicted }) => isPredicted);
}

/** Pages of the former predictions must not stay, even if the new ones give none. */
async function renewPages(parts: Predicting, step: string): Promise<void> {
  const isOffered = await proposePredictions(parts, 'surest', step);
  if (!isOffered && (await waitingPages(parts)).length > 0) await propose(parts, 'suggest', [], step);
}

/** Predicts a label for every unsorted image. With a `review`, it then offers them to be validated. */
export async function predictRest(parts: Predicting, review?: Review): Promise<void> {
  checkEmbedded(parts);
  if (countClusterable(parts) === 0) throw new Error('There are no unsorted images ready to label.');
  await parts.jobs.run('predict', async (job) => {
    const step = await predict(parts, job);
    if (review) await reviewPredictions(parts, review, step);
    else if ((await waitingPages(parts)).length > 0) await renewPages(parts, step);
  });
}

/** Earlier work that has just been chosen predicts by itself, once. Call this after every change. */
export function predictIfDue(parts: Predicting): void {
  const { settings, jobs } = parts;
  if (!settings.current.isPredictionDue || jobs.has('import') || jobs.has('embed') || jobs.has('predict')) return;
  if (countClusterable(parts) === 0) return;
  jobs.start('predict', async (job) => {
    try {
      const step = await predict(parts, job);
      // The person may be in the middle of a round of their own.
      const waiting = await waitingCandidates(parts);
      if (waiting.every(({ isPredicted }) => isPredicted)) await renewPages(parts, step);
    } finally {
      await settings.change({ isPredictionDue: undefined });
    }
  });
}

/** Takes back the predictions, with their pages and the labels that only they had. The earlier work's labels stay. */
export async function withdrawPredictions(parts: Predicting): Promise<void> {
  const { journal, classifiers } = parts;
  const earlier = await classifiers.get('earlier');
  const kept = new Set(earlier?.labels.map((_, label) => holderIdOf(earlier, label)));
  await journal.decide(async (state) => {
    const settling = (await waitingPages(parts)).map(({ id }): Change => ({ kind: 'settle', candidate: id }));
    return { verb: 'unpredict', clicks: 1, changes: [{ kind: 'unpredict' }, ...settling, ...releasing(state, kept)] };
  });
}

/** A file of all that the project knows: its named labels, and the earlier work that it started from. */
export function exportClassifier(parts: Predicting): Promise<Blob> {
  checkEmbedded(parts);
  return parts.jobs.run('predict', async (job) => {
    const { space, taught } = await teach(parts, job, true);
    return writeClassifier({ ...taught.classifier, network: await parts.models.networkOf(space.recipe) });
  });
}
