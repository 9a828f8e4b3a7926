import { group, range } from 'd3-array';
import { encode } from 'fast-png';
import { nanoid } from 'nanoid';
import { simd } from '../../../compute/cpu/simd.ts';
import { featureKey, nameOf, RECIPES, type RecipeChoice, type RecipeName } from '../../../embedding/recipes.ts';
import { readHead, writeHead } from '../../../formats/head.ts';
import { UNTOUCHED } from '../../../images/cleaning.ts';
import { matrix } from '../../../math/matrix.ts';
import { applyHead, asInputs, inputLength, type Head, type Projection } from '../../../sorting/learning/head.ts';
import { reduce } from '../../../sorting/reduction.ts';
import type { Job } from '../../core/jobs.ts';
import { chooseRecipe } from './choosing-models.ts';
import { embedImages } from './embedding.ts';
import { adoptCache } from './feature-cache.ts';
import { chunksOf, FeatureStore } from './feature-store.ts';
import type { SortProject } from '../sort-project.ts';
import { labelNumbers, labelsOf } from '../../../sorting/label-groups.ts';

export type Training = Pick<Head, 'learned' | 'projection'>;

const MOST_PER_CLASS = 1000;
const FEWEST_IMAGES = 20;
/** Self-supervised training wants about this many augmented views, of as many different images as there are. */
const VIEWS = 20_000;
const MOST_VIEWS_EACH = 4;

/** The images that self-supervised training looks at, and the stores of their augmented views. */
export async function augmentedViews({ images, database, space }: SortProject) {
  const sample = images.inKeyOrder((image) => space.has(image)).subarray(0, VIEWS);
  const views = range(1, 1 + Math.min(MOST_VIEWS_EACH, Math.round(VIEWS / sample.length)));
  const stores = views.map((view) => new FeatureStore(`${space.key}-view${view}`, database, images).load());
  return { sample, stores: await Promise.all(stores) };
}

/** Images to learn from, and their classes, from 0. */
export interface Examples {
  sample: Uint32Array;
  labels: Int32Array;
}

export function examplesOf(images: Uint32Array, classOf: (image: number, place: number) => unknown): Examples {
  const classes = [...group(images, classOf).values()].map((all) => all.slice(0, MOST_PER_CLASS));
  const sample = Uint32Array.from(classes.flat());
  if (classes.length < 2 || sample.length < FEWEST_IMAGES)
    throw new Error(`Supervised training needs at least two labels, and ${FEWEST_IMAGES} images that have one.`);
  return { sample, labels: Int32Array.from(classes.flatMap((all, label) => all.map(() => label))) };
}

function labelled(project: SortProject): Examples {
  const { images, space, journal } = project;
  const members = images.inKeyOrder((image) => space.has(image) && journal.state.owners[image] > 0);
  const numbers = labelNumbers(project, labelsOf(project), members);
  return examplesOf(members, (_, place) => numbers[place]);
}

/** With no examples, it is self-supervised. */
export async function fitHead(
  project: SortProject,
  known: Examples | undefined,
  projection: Projection,
  dimensions: number,
  job: Job,
): Promise<Head> {
  const { space, machine, settings } = project;
  const { sample, stores } = known ? { ...known, stores: [] } : await augmentedViews(project);
  for (const [i, store] of stores.entries()) {
    job.describe(`Embedding distorted views${stores.length > 1 ? `, ${i + 1} of ${stores.length}` : ''}`);
    await adoptCache(project, store);
    const missing = sample.filter((image) => !store.has(image));
    await embedImages(project, space.recipe, store, missing, job, i + 1);
  }

  job.describe('Fitting the head');
  const input = await (known ? space.wider : space.wide).reduction();
  const views = [];
  for (const store of [space, ...stores])
    views.push(asInputs(await reduce(await machine.compute(), input, await store.features(sample))));
  const trainer = machine.openTrainer();
  job.signal.addEventListener('abort', () => trainer.stop());
  const lesson = { views, labels: known?.labels, projection, dimensions, seed: settings.seed };
  await job.checkpoint();
  const layers = await trainer
    .trainLayers(lesson, (share) => job.report(Math.round(100 * share), 100))
    .finally(() => trainer.stop());
  const learned = known ? 'supervised' : 'unsupervised';
  return { id: nanoid(10), featureKey: space.key, learned, projection, images: sample.length, input, layers };
}

/** Starts training a head. Until it is done, and if it is cancelled, the project keeps the vectors that it has. */
export async function trainHead(project: SortProject, training: Training): Promise<void> {
  if (project.jobs.has('import') || project.jobs.has('embed'))
    throw new Error('Training can start once every image is embedded.');
  if (project.space.count < FEWEST_IMAGES) throw new Error(`Training needs at least ${FEWEST_IMAGES} images.`);
  const known = training.learned === 'supervised' ? labelled(project) : undefined;
  if (training.learned === 'unsupervised' && project.recipe === 'imported')
    throw new Error('Self-supervised training runs a model on distorted images, so imported features cannot have it.');
  await project.jobs.stop('train');
  project.jobs.start('train', async (job) =>
    useHead(project, await fitHead(project, known, training.projection, project.settings.dimensions, job)),
  );
}

/** With none, the project goes back to PCA of the network's features. */
export async function useHead(project: SortProject, head?: Head): Promise<void> {
  const old = project.settings.head;
  if (head) await project.database.write(['heads'], (writing) => [writing.objectStore('heads').put(head, head.id)]);
  await project.configure({ head: head?.id });
  if (!old) return;
  await project.database.write(['heads', 'reduced', 'reductions'], (writing) => [
    writing.objectStore('heads').delete(old),
    writing.objectStore('reduced').delete(chunksOf(`head/${old}`)),
    writing.objectStore('reductions').delete(`head/${old}`),
  ]);
}

export function exportHead({ space }: SortProject): Blob {
  if (!space.head) throw new Error('This project has no head to save.');
  return writeHead(space.head);
}

const BLANK_SIDE = 16;

/** How many values the recipe gives an image: as stored, or else as the model shows on a blank one. */
async function featureLength(project: SortProject, recipe: RecipeChoice): Promise<number> {
  const store = await new FeatureStore(featureKey(recipe), project.database, project.images).load();
  if (store.chunks.length > 0) return (await store.chunk(0)).columns;
  if (recipe === 'imported')
    throw new Error('This head was trained on imported features, and this project has none. Drop those first.');
  const size = { width: BLANK_SIDE, height: BLANK_SIDE };
  const png = encode({ ...size, channels: 1, data: new Uint8Array(BLANK_SIDE ** 2) }) as Uint8Array<ArrayBuffer>;
  const blank = await project.machine.prepare({ ...size, blob: new Blob([png]) }, recipe, UNTOUCHED);
  const model = await project.openModel(recipe);
  return (await model.embed([blank]).finally(() => model.stop())).columns;
}

/** Throws unless the head takes the recipe's features and gives usable vectors. */
export async function checkHeadFits(project: SortProject, head: Head, recipe: RecipeChoice): Promise<void> {
  const length = await featureLength(project, recipe);
  if (inputLength(head) !== length)
    throw new Error(`This head takes features of ${inputLength(head)} values, and this project’s have ${length}.`);
  const probe = matrix(1, length, new Float32Array(length).fill(1));
  const { values } = await applyHead(await project.machine.compute(), simd, head, probe);
  if (!values.every(Number.isFinite) || values.every((value) => value === 0))
    throw new Error('That head is damaged: it gives no usable numbers.');
}

/** Takes a head from another project, and switches to the model that it was trained on. */
export async function importHead(project: SortProject, file: Blob): Promise<void> {
  const head = await readHead(file);
  const choices = [...(Object.keys(RECIPES) as RecipeName[]), project.settings.ownModel ?? []].flat();
  const recipe = choices.find((choice) => featureKey(choice) === head.featureKey);
  if (!recipe) {
    throw new Error(
      head.featureKey.startsWith('own-')
        ? 'This head was trained on someone’s own model. Add that ONNX file first, with the same input settings.'
        : 'This head was trained on features that this version of Baleen does not make. Train it again.',
    );
  }
  await checkHeadFits(project, head, recipe);
  await chooseRecipe(project, nameOf(recipe));
  await useHead(project, { ...head, id: nanoid(10) });
}
