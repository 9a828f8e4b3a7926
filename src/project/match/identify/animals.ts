import { group } from 'd3-array';
import type { Individual } from '../../../matching/record/individual.ts';
import { cardMaker, type CardParts, type CropCard } from '../catalogue/cards.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';
import { isLikeView } from './views.ts';

/** An individual, or an unidentified crop by itself. */
export interface Animal {
  individual?: Pick<Individual, 'key' | 'id' | 'name'>;
  /** All of them, with the one to look at first. */
  crops: CropCard[];
}

const { compare } = new Intl.Collator('en', { numeric: true });
const MOST_LISTED = 24;

/** Whether any individual has an id of the curator's. */
export function hasCatalogue({ identities }: Match<'identities'>): boolean {
  return identities.graph.individuals.some(({ known }) => known.length > 0);
}

export function unidentifiedCrops({ crops, identities }: Match<'crops' | 'identities'>): Crop[] {
  return crops.active().filter(({ id }) => !identities.graph.individualOf(id));
}

/** Their ids, in the order of their photos' names. */
export async function listUnidentified(parts: Match<'crops' | 'identities' | 'origins'>): Promise<string[]> {
  const crops = unidentifiedCrops(parts);
  const origins = await parts.origins.all();
  return crops.sort((a, b) => compare(origins[a.image].path, origins[b.image].path)).map(({ id }) => id);
}

/** The crops that one is compared with, by animal. With a catalogue, only individuals count. */
export function comparedWith(parts: Match<'crops' | 'identities' | 'journal' | 'settings'>, asked?: string): Crop[][] {
  const { graph } = parts.identities;
  const needsIndividual = hasCatalogue(parts);
  const isOpen = (id: string) => !asked || !graph.known(asked, id);
  const crops = parts.crops
    .searchable()
    .filter(({ id }) => (!needsIndividual || graph.individualOf(id)) && isOpen(id) && isLikeView(parts, id, asked));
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

/**
 * The first few animals with this text in an id, a name or a file's name, other than that of the `asked` crop. Assigning
 * needs an individual, and comparing needs a photo.
 */
export async function findAnimals(
  parts: CardParts,
  text: string,
  purpose: 'assign' | 'compare',
  asked?: string,
): Promise<{ animals: Animal[]; total: number }> {
  const cardOf = await cardMaker(parts);
  const { graph } = parts.identities;
  const wanted = text.trim().toLowerCase();
  const pathOf = (crop: string) => cardOf(parts.crops.get(crop)).path;
  const own = asked && graph.individualOf(asked);

  const individuals = graph.individuals
    .filter((one) => one !== own && (purpose === 'assign' || one.crops.length > 0))
    .sort((a, b) => compare(a.id, b.id))
    .map((individual) => {
      const { id, aliases, name, best, crops } = individual;
      const first = [best, ...crops].find((crop) => crop && isLikeView(parts, crop, asked)) ?? crops.at(0);
      return { individual, first, words: [id, ...aliases, name, ...crops.map(pathOf)] };
    });
  const loose = (purpose === 'compare' ? await listUnidentified(parts) : [])
    .filter((crop) => crop !== asked)
    .map((crop) => ({ individual: undefined, first: crop, words: [pathOf(crop)] }));

  const isExact = ({ words }: { words: string[] }) => Number(words.some((word) => word.toLowerCase() === wanted));
  const found = [...individuals, ...loose].filter(({ words }) =>
    words.some((word) => word.toLowerCase().includes(wanted)),
  );
  if (wanted) found.sort((a, b) => isExact(b) - isExact(a));
  const animals = found
    .slice(0, MOST_LISTED)
    .map(({ individual, first }) => (first ? animalOf(parts, cardOf, first) : { individual, crops: [] }));
  return { animals, total: found.length };
}
