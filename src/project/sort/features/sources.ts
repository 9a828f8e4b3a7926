import { group } from 'd3-array';
import { findCleaning, UNTOUCHED, type Cleaning } from '../../../images/cleaning.ts';
import type { Sort } from '../parts.ts';

const SAMPLE = 48;
const EXAMPLES = 6;

/** A dropped folder or zip, and what is kept from the model in its images. */
export interface SourceCard {
  source: string;
  images: number;
  examples: number[];
  cleaning: Cleaning;
}

/** Drops the source's features first, so that none made the old way is left if this is cut short. */
export async function changeCleaning(
  { settings, features }: Sort<'settings' | 'features'>,
  source: string,
  cleaning: Cleaning,
) {
  const { footer, invert } = settings.current.cleanings?.get(source) ?? UNTOUCHED;
  if (footer !== cleaning.footer || invert !== cleaning.invert) await features.forgetSource(source);
  await settings.change({ cleanings: new Map(settings.current.cleanings).set(source, cleaning) });
}

/** Looks for a scale bar and a dark field in each source that has images to embed and was not looked at yet. */
export async function inspectSources(parts: Sort<'images' | 'machine' | 'settings' | 'features'>): Promise<void> {
  const { images, machine } = parts;
  const { space } = parts.features;
  const { cleanings } = parts.settings.current;
  const fresh = images.inKeyOrder((image) => !space.has(image) && !cleanings?.has(images.sourceOf(image)));
  for (const [source, own] of group(fresh, (image) => images.sourceOf(image))) {
    const borders = own.slice(0, SAMPLE).map(async (image) => machine.summariseBorder(await images.picture(image)));
    await changeCleaning(parts, source, findCleaning(await Promise.all(borders)));
  }
}

export function listSources({ images, settings }: Sort<'images' | 'settings'>): SourceCard[] {
  const bySource = group(images.inKeyOrder(), (image) => images.sourceOf(image));
  return Array.from(bySource, ([source, own]) => ({
    source,
    images: own.length,
    examples: own.slice(0, EXAMPLES),
    cleaning: settings.current.cleanings?.get(source) ?? UNTOUCHED,
  }));
}
