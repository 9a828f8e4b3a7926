import { featureKey } from '../../../embedding/recipes.ts';
import type { TrainedModel, TrainedNetwork } from '../../../sorting/learning/trained-model.ts';
import { OWN_FILE } from '../features/models.ts';
import type { Sort } from '../parts.ts';

// A trained network's file and features are stored for as long as the settings list it.

type Parts = Sort<'settings' | 'models' | 'features'>;

async function dropUnlisted({ settings, models, features }: Parts, keys: string[]): Promise<void> {
  const listed = new Set([OWN_FILE, ...(settings.current.trainedModels ?? []).map(featureKey)]);
  for (const key of keys.filter((stored) => !listed.has(stored))) {
    await features.forgetRecipe(key);
    await models.files.delete([key]);
  }
}

/** Drops what a closed tab left behind. No network may be on loan to `withNetwork`. */
export async function tidyNetworks(parts: Parts): Promise<void> {
  await dropUnlisted(parts, await parts.models.files.keys());
}

/** A backup of decisions alone has no files, so the project that it makes goes back to the usual model. */
export async function unlistLostNetworks({ settings, models }: Sort<'settings' | 'models'>): Promise<void> {
  const { trainedModels: [offered] = [], chosenRecipe } = settings.current;
  if (!offered || (await models.files.keys()).includes(featureKey(offered))) return;
  await settings.change({
    trainedModels: undefined,
    chosenRecipe: chosenRecipe === 'trained' ? undefined : chosenRecipe,
  });
}

/** Lets `work` embed with the network. Afterwards it goes again, unless the work has kept it. */
export async function withNetwork<Result>(
  parts: Parts,
  { model, file }: TrainedNetwork,
  work: () => Promise<Result>,
): Promise<Result> {
  await parts.models.files.put(featureKey(model), file);
  try {
    return await work();
  } finally {
    await dropUnlisted(parts, [featureKey(model)]);
  }
}

/** Makes it the trained network that can be chosen. If one is chosen already, the project switches to this. */
export async function offerNetwork({ settings }: Sort<'settings'>, model: TrainedModel): Promise<void> {
  const others = (settings.current.trainedModels ?? []).filter(({ hash }) => hash !== model.hash);
  await settings.revise({ trainedModels: [model, ...others] });
}

/** The same, in place of any other but the one that the earlier work needs. */
export async function keepNetwork(parts: Parts & Sort<'classifiers'>, model: TrainedModel): Promise<void> {
  const { settings, classifiers } = parts;
  const needed = (await classifiers.get('earlier'))?.featureKey;
  await offerNetwork(parts, model);
  const all = settings.current.trainedModels!;
  await settings.revise({ trainedModels: all.filter((other, place) => place === 0 || featureKey(other) === needed) });
  await dropUnlisted(parts, all.map(featureKey));
}
