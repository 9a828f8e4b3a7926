import type { Source } from '../../core/machine.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { storedRoundFeatures } from '../search/extracting.ts';
import { candidatesFor } from './candidates.ts';
import { cardMaker, individualCard, type CardParts, type CropCard, type IndividualCard } from './cards.ts';
import { duplicateIds } from './duplicates.ts';

export interface Catalogue {
  individuals: IndividualCard[];
  unmatched: CropCard[];
  /** A pair of photos for each two of the curator's ids that may be one animal. */
  duplicates: { a: CropCard; b: CropCard }[];
}

export function cropSource({ pixels, crops }: Match<'pixels' | 'crops'>, id: string): Promise<Source> {
  return pixels.sourceOf(crops.get(id));
}

export function individualCards(parts: CardParts, cardOf: (crop: Crop) => CropCard): IndividualCard[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const individuals = parts.identities.graph.individuals.map((individual) => individualCard(parts, individual, cardOf));
  return individuals.sort((a, b) => compare(a.id, b.id));
}

/** In the order of their ids. */
export async function listIndividuals(parts: CardParts): Promise<IndividualCard[]> {
  return individualCards(parts, await cardMaker(parts));
}

export async function listCatalogue(parts: CardParts): Promise<Catalogue> {
  const cardOf = await cardMaker(parts);
  const { graph } = parts.identities;
  const duplicates = (await duplicateIds(parts)).map(({ a, b }) => ({ a: cardOf(a), b: cardOf(b) }));
  const unmatched = parts.crops.list().filter(({ id }) => !graph.individualOf(id));
  return {
    individuals: individualCards(parts, cardOf),
    unmatched: unmatched.sort((a, b) => a.image - b.image).map(cardOf),
    duplicates,
  };
}

/** A photo's card, its candidates, and the verdicts that it is part of, latest first. */
export async function openCrop(parts: CardParts & Match<'stores'>, id: string) {
  const { crops, journal, settings } = parts;
  const cardOf = await cardMaker(parts);
  const crop = crops.get(id);
  const own = [...journal.state.verdicts.values()].filter(({ a, b }) => a === id || b === id);
  const verdicts = own.reverse().flatMap(({ a, b, verdict }) => {
    const other = a === id ? b : a;
    return crops.has(other) ? { other: cardOf(crops.get(other)), verdict } : [];
  });
  const candidates = (await candidatesFor(parts, id)).map((other) => cardOf(crops.get(other)));
  const features = await storedRoundFeatures(parts, settings.current.options.preset, crop);
  return { crop: cardOf(crop), verdicts, candidates, guessedPigment: features?.pigment };
}
