import type { RecipeChoice } from '../../../embedding/recipes.ts';
import { MOST_REMEMBERED } from '../../../sorting/classifier/classifier.ts';
import { isHeldOut, type TrainedModel } from '../../../sorting/learning/trained-model.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { NetworkTest } from '../../../storage/network-runs.ts';
import type { Job } from '../../core/jobs.ts';
import { teachClassifier, type Teaching } from '../classifier/teaching.ts';
import { embedImages, type Embedding } from '../features/embedding.ts';

/** With fewer held-out images, chance would decide. */
export const FEWEST_TESTED = 20;

/** Embeds those of these images that the recipe has not. A change of the project's model interrupts that, so it repeats. */
export async function embedAll(parts: Embedding, recipe: RecipeChoice, wanted: Uint32Array, job: Job): Promise<void> {
  const space = await parts.features.openSpace({ recipe, head: undefined });
  const missing = () => wanted.filter((image) => !space.has(image));
  while (missing().length > 0) await embedImages(parts, recipe, space, missing(), job);
}

/**
 * Trains the classifier on the network's features and on those in use, from the same labelled images, and scores both
 * on the held-out ones. Nothing if there are too few of those.
 */
export async function testNetwork(parts: Embedding & Teaching, model: TrainedModel, job: Job) {
  const { images, features, journal } = parts;
  const { recipe: current, embedded } = features.space;
  const isLabelled = (image: number) => embedded[image] === 1 && journal.state.owners[image] !== UNSORTED;
  const labelled = images.inKeyOrder(isLabelled).subarray(0, MOST_REMEMBERED);
  if (images.keysOf(labelled).filter(isHeldOut).length < FEWEST_TESTED) return;

  job.describe('Embedding the labelled images');
  await embedAll(parts, model, labelled, job);
  const chosen = new Set(labelled);
  async function scoresWith(recipe: RecipeChoice) {
    const space = await features.openSpace({ recipe, head: undefined, only: (image) => chosen.has(image) });
    return (await teachClassifier(parts, space, job, { scoresHeldOut: true })).classifier;
  }
  const before = await scoresWith(current);
  const trained = await scoresWith(model);
  return {
    images: trained.checked,
    trained: trained.accuracy ?? 0,
    before: before.accuracy ?? 0,
  } satisfies NetworkTest;
}
