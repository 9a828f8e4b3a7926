import { featureKey, nameOf } from '../../../embedding/recipes.ts';
import { readClassifier } from '../../../formats/classifier.ts';
import { isHeadFile } from '../../../formats/head.ts';
import type { Classifier } from '../../../sorting/classifier/classifier.ts';
import { readSortStorage } from '../../../storage/project-storage.ts';
import { hashOfNetwork } from '../../../training/hash.ts';
import type { Job } from '../../core/jobs.ts';
import { ProjectSettings } from '../../core/settings.ts';
import { chooseRecipe } from '../features/choosing-models.ts';
import { Features } from '../features/features.ts';
import { checkFeatureLength, importHead, recipeWithKey } from '../features/head-files.ts';
import { Models } from '../features/models.ts';
import { SortJournal } from '../journal.ts';
import { Taxonomy } from '../labels/taxa.ts';
import { keepNetwork, withNetwork } from '../network/keeping.ts';
import type { Sort } from '../parts.ts';
import { Classifiers } from './classifiers.ts';
import { withdrawPredictions, type Predicting } from './predicting.ts';
import { teachClassifier } from './teaching.ts';

/** Switches to the classifier's model, and has it predict once the images are embedded. A refusal changes nothing. */
async function startFrom(parts: Predicting, { network, ...classifier }: Classifier): Promise<void> {
  const { settings, classifiers, taxonomy } = parts;
  const recipe = network?.model ?? recipeWithKey(settings.current, classifier.featureKey, 'classifier');
  const check = () => checkFeatureLength(parts, classifier, recipe, 'classifier');
  if (network) {
    if (classifier.featureKey !== featureKey({ ...network.model, hash: await hashOfNetwork(network.file) }))
      throw new Error('The network in that classifier is damaged.');
    await withNetwork(parts, network, () => check().then(() => keepNetwork(parts, network.model)));
  } else {
    await check();
  }
  await chooseRecipe(parts, nameOf(recipe));
  await classifiers.forget('own');
  await classifiers.put('earlier', classifier);
  const unknown = classifier.lineages.filter(({ name }) => !taxonomy.spellingOf(name));
  await taxonomy.add(unknown.map(({ name, lineage }) => ({ name, id: '', lineage })));
  await settings.revise({ isPredictionDue: true });
}

/** Takes a classifier's file. A head has no labels, so it only shapes the features. Resolves to which it was. */
export async function startFromFile(parts: Predicting, file: Blob): Promise<'classifier' | 'head'> {
  if (await isHeadFile(file)) {
    await importHead(parts, file);
    return 'head';
  }
  await startFrom(parts, await readClassifier(file));
  return 'classifier';
}

/** The other project is only read, so it may be open in another tab meanwhile. */
async function classifierOfProject({ machine }: Sort<'machine'>, id: string, job: Job): Promise<Classifier> {
  const storage = await readSortStorage(id);
  try {
    const { images, stores } = storage;
    const changed = () => undefined;
    const settings = new ProjectSettings(storage.settings, undefined, changed);
    const journal = new SortJournal(images, storage.log, storage.settings.device, { changed });
    await journal.load();
    const classifiers = new Classifiers(stores.classifiers);
    const earlier = await classifiers.get('earlier');
    const features = new Features({ images, machine, settings }, stores.features, changed);
    const recipe = earlier ? recipeWithKey(storage.settings, earlier.featureKey, 'classifier') : features.recipe;
    // A space that is limited to some images stores nothing.
    const space = await features.openSpace({ recipe, only: () => true });
    const isMissing = (owner: number, image: number) => owner > 0 && !space.has(image);
    if (recipe !== 'imported' && journal.state.owners.some(isMissing))
      throw new Error(`“${storage.settings.name}” is not fully embedded. Open it and save its classifier as a file.`);

    const parts = { images, machine, settings, journal, taxonomy: await Taxonomy.open(stores.taxa) };
    const options = { earlier, latest: await classifiers.get('own'), isForFile: true };
    const { classifier } = await teachClassifier(parts, space, job, options);
    return { ...classifier, network: await new Models(machine, stores.models).networkOf(recipe) };
  } finally {
    storage.close();
  }
}

/** Learns the labels of another project in this browser, in the background, and then starts from them. */
export async function startFromProject(parts: Predicting, id: string): Promise<void> {
  await parts.jobs.stop('teach');
  parts.jobs.start('teach', async (job) => {
    const classifier = await classifierOfProject(parts, id, job);
    await job.checkpoint();
    await startFrom(parts, classifier);
  });
}

/** Forgets the earlier work, and withdraws the predictions. What the person has validated stays. */
export async function dropEarlierWork(parts: Predicting): Promise<void> {
  const { jobs, classifiers, settings, journal } = parts;
  await jobs.stop('teach', 'predict');
  await settings.revise({ isPredictionDue: undefined });
  await classifiers.forget('earlier', 'own');
  if (journal.state.holders.size > 0) await withdrawPredictions(parts);
}
