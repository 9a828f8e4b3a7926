import { rollups, sort } from 'd3-array';
import { countBy } from 'es-toolkit';
import type { Census } from '../../../matching/capture-histories.ts';
import { viewOf } from '../../../matching/views.ts';
import { animalsOf, type CardParts, type CropCard } from '../catalogue/cards.ts';

// Which photos and animals the results count. Every figure and export of the results starts from here.

export interface CountedAnimal {
  /** An individual's id, or the path of a photo that has no match. */
  id: string;
  key?: string;
  name?: string;
  sex?: string;
  /** Each has a date. */
  crops: (CropCard & { date: string })[];
}

export interface Counted {
  animals: CountedAnimal[];
  /** For each photo that does not count, why. */
  reasons: string[];
  view: CountedView;
  /** Those that the project's photos show, the commonest first. */
  views: CountedView[];
}

type CountedView = NonNullable<Census['view']>;

export const NOT_IDENTIFIED = 'not identified';

export const tally = (reasons: string[]): [reason: string, photos: number][] =>
  Object.entries(countBy(reasons, (reason) => reason));

/** The photos with no match that stand for an animal of their own. A burst is at most one, since it is one moment. */
async function loneCrops(parts: CardParts, counts: (crop: string) => boolean): Promise<Set<string>> {
  const { graph } = parts.identities;
  const bursts = await parts.rankings.burstGroups(parts.settings.current.options);
  const unidentified = bursts.filter((burst) => !burst.some(({ id }) => graph.individualOf(id)));
  return new Set(unidentified.flatMap((burst) => burst.find(({ id }) => counts(id))?.id ?? []));
}

export async function countedAnimals(parts: CardParts, census: Census): Promise<Counted> {
  const { quality: leastQuality = 0, singles = false } = census;
  const all = await animalsOf(parts);
  const cards = new Map(all.flatMap(({ crops }) => crops).map((crop) => [crop.id, crop]));
  const viewIn = ({ view }: CropCard): CountedView => viewOf(view, parts.settings.current.options.preset) ?? 'unknown';
  const sizes = rollups(cards.values(), ({ length }) => length, viewIn);
  const views = sort(sizes, ([, photos]) => -photos).map(([view]) => view);
  const view = views.find((present) => present === census.view) ?? views.at(0) ?? 'unknown';

  function flawOf(crop: CropCard): string | undefined {
    const { id, status, date, quality = 0 } = crop;
    if (parts.crops.get(id).aside) return 'too poor';
    if (viewIn(crop) !== view) return 'of another view';
    if (status === 'not searched') return status;
    if (quality < leastQuality) return quality ? 'under the quality threshold' : 'not graded';
    return date ? undefined : 'with no date';
  }
  const lone = singles ? await loneCrops(parts, (id) => !flawOf(cards.get(id)!)) : undefined;
  function reasonToExclude(crop: CropCard): string | undefined {
    const flaw = flawOf(crop);
    if (flaw || crop.individual || lone?.has(crop.id)) return flaw;
    return singles ? 'in an unconfirmed copy or burst' : NOT_IDENTIFIED;
  }

  const animals = all.flatMap(({ individual, crops }): CountedAnimal[] => {
    const counted = crops.filter((crop) => !reasonToExclude(crop)) as CountedAnimal['crops'];
    const { id = crops[0].path, key, name, sex } = individual ?? {};
    return counted.length > 0 ? [{ id, key, name, sex, crops: counted }] : [];
  });
  const reasons = [...cards.values()].flatMap((crop) => reasonToExclude(crop) ?? []);
  return { animals, reasons, view, views };
}
