import { group } from 'd3-array';
import { findCleaning, UNTOUCHED, type Cleaning } from '../../../images/cleaning.ts';
import { takeRows } from '../../../math/matrix.ts';
import { startEmbedding } from './embedding.ts';
import type { SortProject } from '../sort-project.ts';

const SAMPLE = 48;
const EXAMPLES = 6;

/** A dropped folder or zip, and what is kept from the model in its images. */
export interface SourceCard {
  source: string;
  images: number;
  examples: number[];
  cleaning: Cleaning;
}

export function cleaningOf({ settings, images }: SortProject, image: number): Cleaning {
  return settings.cleanings?.get(images.sourceOf(image)) ?? UNTOUCHED;
}

/** Drops the source's features first, so that none made the old way is left if this is cut short. */
async function change(project: SortProject, source: string, cleaning: Cleaning): Promise<void> {
  const { database, images, settings } = project;
  const { footer, invert } = settings.cleanings?.get(source) ?? UNTOUCHED;
  if (footer !== cleaning.footer || invert !== cleaning.invert) {
    for (const at of await database.read.getAllKeys('embedded')) {
      const keys = (await database.read.get('embedded', at))!;
      const kept = [...keys.keys()].filter((i) => images.sourceOf(images.find(keys[i])!) !== source);
      if (kept.length === keys.length || at[0].startsWith('imported')) continue;
      const features = takeRows((await database.read.get('features', at))!, kept);
      await database.write(['embedded', 'features', 'reductions', 'reduced'], (writing) => [
        writing.objectStore('embedded').put(
          BigUint64Array.from(kept, (i) => keys[i]),
          at,
        ),
        writing.objectStore('features').put(features, at),
        writing.objectStore('reductions').clear(),
        writing.objectStore('reduced').clear(),
      ]);
    }
    await project.reopenSpace();
  }
  await project.configure({ cleanings: new Map(settings.cleanings).set(source, cleaning) });
}

/** Looks for a scale bar and a dark field in each source that has images to embed and was not looked at yet. */
export async function inspectSources(project: SortProject): Promise<void> {
  const { images, machine, space, settings } = project;
  const fresh = images.inKeyOrder((image) => !space.has(image) && !settings.cleanings?.has(images.sourceOf(image)));
  for (const [source, own] of group(fresh, (image) => images.sourceOf(image))) {
    const glances = own.slice(0, SAMPLE).map(async (image) => machine.glance(await images.picture(image)));
    await change(project, source, findCleaning(await Promise.all(glances)));
  }
}

export function listSources(project: SortProject): SourceCard[] {
  const { images } = project;
  return Array.from(
    group(images.inKeyOrder(), (image) => images.sourceOf(image)),
    ([source, own]) => ({
      source,
      images: own.length,
      examples: own.slice(0, EXAMPLES),
      cleaning: cleaningOf(project, own[0]),
    }),
  );
}

/** Overrules what was found, and embeds the source's images again. */
export async function setCleaning(project: SortProject, source: string, cleaning: Cleaning): Promise<void> {
  if (!Number.isInteger(cleaning.footer) || cleaning.footer < 0 || cleaning.footer > 1000)
    throw new Error('The rows to cut must be a whole number from 0 to 1000.');
  await Promise.all((['embed', 'train', 'compare'] as const).map((kind) => project.jobs.stop(kind)));
  await change(project, source, cleaning);
  startEmbedding(project);
}
