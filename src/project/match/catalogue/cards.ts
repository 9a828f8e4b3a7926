import { group } from 'd3-array';
import { pickBy } from 'es-toolkit';
import { bestOfEachView } from '../../../matching/best-photo.ts';
import { photoOf, type Facts, type Grades } from '../../../matching/decisions.ts';
import type { Individual } from '../../../matching/record/individual.ts';
import type { Box, Size } from '../../../math/box.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

export type CardParts = Match<'settings' | 'images' | 'origins' | 'journal' | 'crops' | 'rankings' | 'identities'>;

/** Only the person can call an animal new. A photo that was not searched, or is too poor, may still be a known one. */
export type CropStatus = 'matched' | 'catalogued' | 'new' | 'no match yet' | 'not searched' | 'too poor';

export interface CropCard extends Facts, Grades {
  id: string;
  image: number;
  path: string;
  box: Box;
  photo: Size;
  status: CropStatus;
  /** An identified photo can be set aside too, and then its status does not say so. */
  isAside: boolean;
  columns: Record<string, string>;
  individual?: { key: string; id: string; name: string; crops: number };
}

export interface IndividualCard extends Omit<Individual, 'crops'> {
  /** Earliest first. */
  crops: CropCard[];
  /** Its best crop of each view, the best of all first. */
  portraits: CropCard[];
}

export async function cardMaker(parts: CardParts): Promise<(crop: Crop) => CropCard> {
  const { options } = parts.settings.current;
  const origins = await parts.origins.all();
  const searched = await parts.rankings.searchedCrops(options);
  const { graph } = parts.identities;
  const { state } = parts.journal;

  function statusOf({ id, aside }: Crop, individual?: Individual): CropStatus {
    if (individual) {
      if (individual.known.length > 0 && state.register.assignments.get(id)!.isDirect) return 'catalogued';
      if (individual.known.length > 0) return 'matched';
      return individual.crops.length > 1 ? 'matched' : 'new';
    }
    if (aside) return 'too poor';
    return searched.has(id) ? 'no match yet' : 'not searched';
  }

  return (crop) => {
    const { id, image, photo, box } = crop;
    const { width, height } = parts.images.describe(image);
    const individual = graph.individualOf(id);
    return {
      ...origins[image].facts,
      ...state.facts.get(photo),
      ...state.grades.get(id),
      id,
      image,
      box,
      columns: pickBy(state.columns.get(id) ?? {}, (cell) => cell !== '') as CropCard['columns'],
      status: statusOf(crop, individual),
      isAside: crop.aside,
      photo: { width, height },
      path: origins[image].path,
      individual: individual && {
        key: individual.key,
        id: individual.id,
        name: individual.name,
        crops: individual.crops.length,
      },
    };
  };
}

export function individualCard(
  parts: Match<'crops' | 'journal'>,
  individual: Individual,
  cardOf: (crop: Crop) => CropCard,
): IndividualCard {
  const crops = individual.crops.map((id) => cardOf(parts.crops.get(id)));
  // A 9 sorts after every year, so undated photos come last.
  const when = ({ date = '9', time = '' }: CropCard) => date + time;
  return {
    ...individual,
    crops: crops.sort((a, b) => when(a).localeCompare(when(b)) || a.image - b.image),
    portraits: bestOfEachView(crops, individual.best, ({ id }) => parts.journal.state.aside.has(photoOf(id))),
  };
}

/** Every animal's photos. An unmatched photo counts as an animal. */
export async function animalsOf(parts: CardParts) {
  const { graph } = parts.identities;
  const all = parts.crops.list();
  const cardOf = await cardMaker(parts);
  const cards = all.map(cardOf).sort((a, b) => a.path.localeCompare(b.path));
  return Array.from(group(cards, ({ id }) => graph.of(id)).values(), (crops) => {
    const individual = graph.individualOf(crops[0].id);
    return { individual, crops, sex: individual?.sex };
  });
}

export { encountersOf } from '../../../matching/encounters.ts';
