import { group } from 'd3-array';
import type { View } from '../../../matching/decisions.ts';
import type { Individual } from '../../../matching/record/individual.ts';
import { areComparable } from '../../../matching/views.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

/** An individual, or an unidentified crop by itself. */
export interface Animal {
  individual?: Pick<Individual, 'key' | 'id' | 'name'>;
  /** All of them, with the one to look at first. */
  crops: CropCard[];
}

const { compare } = new Intl.Collator('en', { numeric: true });

/** Whether any individual has an id of the curator's. */
export function hasCatalogue({ identities }: Match<'identities'>): boolean {
  return identities.graph.individuals.some(({ known }) => known.length > 0);
}

export function unidentifiedCrops({ crops, identities }: Match<'crops' | 'identities'>): Crop[] {
  return crops.active().filter(({ id }) => !identities.graph.individualOf(id));
}

/** In the order of their photos' names, and from left to right in a photo. */
export async function listUnidentified(parts: CardParts): Promise<CropCard[]> {
  const cards = unidentifiedCrops(parts).map(await cardMaker(parts));
  return cards.sort((a, b) => compare(a.path, b.path) || a.image - b.image || a.box.x0 - b.box.x0);
}

/** The crops that one is compared with, by animal. With a catalogue, only individuals count. */
export function comparedWith(parts: Match<'crops' | 'identities'>, view?: View, asked?: string): Crop[][] {
  const { graph } = parts.identities;
  const needsIndividual = hasCatalogue(parts);
  const isOpen = (id: string) => !asked || !graph.known(asked, id);
  const crops = parts.crops
    .searchable()
    .filter((crop) => areComparable(crop.view, view))
    .filter(({ id }) => (!needsIndividual || graph.individualOf(id)) && isOpen(id));
  return [...group(crops, ({ id }) => graph.of(id)).values()];
}

/** `first` is the animal's crop to look at first. */
export function animalOf(
  parts: Match<'crops' | 'identities'>,
  cardOf: (crop: Crop) => CropCard,
  first: string,
): Animal {
  const others = parts.identities.graph.of(first)!.filter((id) => id !== first);
  const crops = [first, ...others].map((id) => cardOf(parts.crops.get(id)));
  return { individual: crops[0].individual, crops };
}
