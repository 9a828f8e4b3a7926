import { sum } from 'd3-array';
import type { Provider } from '../../../embedding/runtime.ts';
import { featureKey, gigaflopsOf, RECIPES, type RecipeChoice, type RecipeName } from '../../../embedding/recipes.ts';
import { chunksOf } from './feature-store.ts';
import type { SortProject } from '../sort-project.ts';

/** Large enough to keep the hardware busy, and small enough to pause soon. */
export function batchSize(provider: Provider, gigaflops: number): number {
  return Math.max(1, Math.min(64, Math.round((provider === 'webgpu' ? 200 : 8) / gigaflops)));
}

/** The gigaflops a second that this device runs networks at: as last seen, or else as the small one shows. */
export async function speedOf(project: SortProject): Promise<number> {
  if (project.speed) return project.speed;
  const model = await project.openModel('specimen');
  const perView = gigaflopsOf('specimen') / 2;
  const seconds = await model.time(batchSize(model.provider, perView)).finally(() => model.stop());
  return (project.speed = perView / seconds);
}

const REASONABLE_SECONDS = 20 * 60;

/** DINOv2, if it can be loaded and is quick enough here. A collection that has begun with one model keeps to it. */
export async function defaultForPhotos(project: SortProject): Promise<'photo' | 'dinov2'> {
  const { recognised, chosenRecipe } = project.settings;
  if (recognised?.recipe === 'photo' || chosenRecipe) return 'photo';
  const seconds = ((project.images.count - project.space.count) * gigaflopsOf('dinov2')) / (await speedOf(project));
  return seconds < REASONABLE_SECONDS && (await project.machine.canLoad('dinov2.onnx')) ? 'dinov2' : 'photo';
}

export type Forecasts = Partial<Record<RecipeName | 'own', number>>;

/** The seconds that each model needs for the images that it has not embedded yet. */
export async function forecasts(project: SortProject): Promise<Forecasts> {
  // A timing beside running work would be wrong, and that work soon gives a true one.
  if (!project.speed && (project.jobs.has('embed') || project.jobs.has('import'))) return {};
  const speed = await speedOf(project);
  async function secondsFor(recipe: RecipeChoice) {
    const done = sum(
      await project.database.read.getAll('embedded', chunksOf(featureKey(recipe))),
      ({ length }) => length,
    );
    return ((project.images.count - done) * gigaflopsOf(recipe)) / speed;
  }
  const seconds: Forecasts = {};
  for (const name of Object.keys(RECIPES) as RecipeName[]) seconds[name] = await secondsFor(project.resolve(name));
  if (project.settings.ownModel) seconds.own = await secondsFor(project.settings.ownModel);
  return seconds;
}
