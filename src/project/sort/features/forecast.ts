import {
  featureKey,
  gigaflopsOf,
  RECIPES,
  type ChoiceName,
  type RecipeChoice,
  type RecipeName,
} from '../../../embedding/recipes.ts';
import type { Sort } from '../parts.ts';
import { resolveRecipe } from './features.ts';

type Forecasting = Sort<'images' | 'settings' | 'features' | 'models'>;

const REASONABLE_SECONDS = 20 * 60;

/** DINOv2, if it can be loaded and is quick enough here. A collection that has begun with one model keeps to it. */
export async function defaultForPhotos(parts: Forecasting & Sort<'machine'>): Promise<'photo' | 'dinov2'> {
  const { images, settings, features, models, machine } = parts;
  const { recognised, chosenRecipe } = settings.current;
  if (recognised?.recipe === 'photo' || chosenRecipe) return 'photo';
  const seconds = ((images.count - features.space.count) * gigaflopsOf('dinov2')) / (await models.speed());
  return seconds < REASONABLE_SECONDS && (await machine.canLoad('dinov2.onnx')) ? 'dinov2' : 'photo';
}

export type Forecasts = Partial<Record<ChoiceName, number>>;

/** The seconds that each model needs for the images that it has not embedded yet. */
export async function forecasts({
  images,
  settings,
  features,
  models,
  jobs,
}: Forecasting & Sort<'jobs'>): Promise<Forecasts> {
  // A timing beside running work would be wrong, and that work soon gives a true one.
  if (!models.knowsSpeed && (jobs.has('embed') || jobs.has('import'))) return {};
  const speed = await models.speed();
  async function secondsFor(recipe: RecipeChoice) {
    const { count } = await features.openStore(featureKey(recipe));
    return ((images.count - count) * gigaflopsOf(recipe)) / speed;
  }
  const seconds: Forecasts = {};
  for (const name of Object.keys(RECIPES) as RecipeName[])
    seconds[name] = await secondsFor(resolveRecipe(settings.current, name));
  if (settings.current.ownModel) seconds.own = await secondsFor(settings.current.ownModel);
  const trained = settings.current.trainedModels?.at(0);
  if (trained) seconds.trained = await secondsFor(trained);
  return seconds;
}
