import { group, range } from 'd3-array';
import { nanoid } from 'nanoid';
import { groupIndices, labelGroups } from '../../../sorting/label-groups.ts';
import { asInputs, type Head, type Projection } from '../../../sorting/learning/head.ts';
import { reduce } from '../../../sorting/reduction.ts';
import { UNSORTED } from '../../../sorting/state.ts';
import type { Job } from '../../core/jobs.ts';
import type { Sort } from '../parts.ts';
import { embedImages, type Embedding } from './embedding.ts';

export type Training = Pick<Head, 'learned' | 'projection'>;

const MOST_PER_CLASS = 1000;
const FEWEST_IMAGES = 20;
/** Self-supervised training wants about this many augmented views, of as many different images as there are. */
const VIEWS = 20_000;
const MOST_VIEWS_EACH = 4;

/** The images that self-supervised training looks at, and the stores of their augmented views. */
export async function augmentedViews({ images, features }: Sort<'images' | 'features'>) {
  const { space } = features;
  const sample = images.inKeyOrder((image) => space.has(image)).subarray(0, VIEWS);
  const viewsEach = Math.min(MOST_VIEWS_EACH, Math.round(VIEWS / sample.length));
  const stores = range(1, viewsEach + 1).map((view) => features.openStore(`${space.key}-view${view}`));
  return { sample, stores: await Promise.all(stores) };
}

/** Images to learn from, and their classes, from 0. */
export interface Examples {
  sample: Uint32Array;
  labels: Int32Array;
}

export function examplesOf(images: Uint32Array, classOf: (image: number, index: number) => unknown): Examples {
  const classes = Array.from(group(images, classOf).values(), (members) => members.slice(0, MOST_PER_CLASS));
  const sample = Uint32Array.from(classes.flat());
  if (classes.length < 2 || sample.length < FEWEST_IMAGES)
    throw new Error(`Supervised training needs at least two labels, and ${FEWEST_IMAGES} images that have one.`);
  return { sample, labels: Int32Array.from(classes.flatMap((members, label) => members.map(() => label))) };
}

export function sortedExamples({
  images,
  features,
  journal: { state },
}: Sort<'images' | 'features' | 'journal'>): Examples {
  const sorted = images.inKeyOrder((image) => features.space.has(image) && state.owners[image] !== UNSORTED);
  const labels = groupIndices(state, labelGroups(state), sorted);
  return examplesOf(sorted, (_, index) => labels[index]);
}

/** With no examples, it is self-supervised. */
export async function fitHead(
  parts: Embedding,
  examples: Examples | undefined,
  projection: Projection,
  dimensions: number,
  job: Job,
): Promise<Head> {
  const { features, machine, settings } = parts;
  const { space } = features;
  const { sample, stores } = examples ? { sample: examples.sample, stores: [] } : await augmentedViews(parts);
  for (const [i, store] of stores.entries()) {
    job.describe(`Embedding distorted views${stores.length > 1 ? `, ${i + 1} of ${stores.length}` : ''}`);
    await features.fillFromCache(store);
    const missing = sample.filter((image) => !store.has(image));
    await embedImages(parts, space.recipe, store, missing, job, i + 1);
  }

  job.describe('Fitting the head');
  const input = await (examples ? space.supervisedInputs : space.headInputs).reduction();
  const views = [];
  for (const store of [space, ...stores]) {
    const reduced = await reduce(await machine.compute(), input, await store.features(sample));
    views.push(asInputs(reduced));
  }
  const trainer = machine.openTrainer();
  job.signal.addEventListener('abort', () => trainer.stop());
  const training = { views, labels: examples?.labels, projection, dimensions, seed: settings.current.seed };
  await job.checkpoint();
  const layers = await trainer
    .trainLayers(training, (share) => job.report(Math.round(100 * share), 100))
    .finally(() => trainer.stop());
  const learned = examples ? 'supervised' : 'unsupervised';
  return { id: nanoid(10), featureKey: space.key, learned, projection, images: sample.length, input, layers };
}

/** Starts training a head. Until it is done, and if it is cancelled, the project keeps the vectors that it has. */
export async function trainHead(parts: Embedding & Sort<'journal'>, { learned, projection }: Training): Promise<void> {
  const { jobs, features, settings } = parts;
  if (jobs.has('import') || jobs.has('embed')) throw new Error('Training can start once every image is embedded.');
  if (features.space.count < FEWEST_IMAGES) throw new Error(`Training needs at least ${FEWEST_IMAGES} images.`);
  const examples = learned === 'supervised' ? sortedExamples(parts) : undefined;
  if (learned === 'unsupervised' && features.recipe === 'imported')
    throw new Error('Self-supervised training runs a model on distorted images, so imported features cannot have it.');
  await jobs.stop('train');
  jobs.start('train', async (job) => {
    const head = await fitHead(parts, examples, projection, settings.current.dimensions, job);
    await features.useHead(head);
  });
}
