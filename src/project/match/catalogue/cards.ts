import { group } from 'd3-array';
import type { About, Facts, Grades } from '../../../matching/decisions.ts';
import type { Individual } from '../../../matching/identity-graph.ts';
import type { Box, Size } from '../../../math/box.ts';
import type { Crop, MatchProject } from '../match-project.ts';
import { burstGroups, passesOf } from '../search/results.ts';

/** "New" is the person's word. A photo that was never searched, or is too poor to be, says nothing either way. */
export type Standing = 'matched' | 'catalogued' | 'new' | 'no match yet' | 'not searched' | 'too poor';

export interface CropCard extends Facts, Grades {
  id: string;
  image: number;
  path: string;
  box: Box;
  photo: Size;
  standing: Standing;
  individual?: { id: string; name: string; crops: number };
}

export interface IndividualCard extends Omit<Individual, 'crops'>, About {
  name: string;
  crops: CropCard[];
}

/** After a merge of two individuals, what was said of both stands until the person types something else. */
export function aboutIndividual({ journal: { state } }: MatchProject, { crops }: Individual): About & { name: string } {
  const all = (value: (crop: string) => string | undefined) =>
    [...new Set(crops.map(value))].filter((said) => !!said).sort();
  const sexes = all((crop) => state.about.get(crop)?.sex) as About['sex'][];
  return {
    name: all((crop) => state.names.get(crop)).join(' = '),
    sex: sexes.length === 1 ? sexes[0] : '',
    notes: all((crop) => state.about.get(crop)?.notes).join('\n'),
  };
}

export async function cardMaker(project: MatchProject): Promise<(crop: Crop) => CropCard> {
  const { options } = project.settings;
  const [origins, stored] = [await project.origins(), await project.searches.of(passesOf(options)[0])];
  const searched = new Set(
    (await burstGroups(project, options)).flatMap((group) =>
      stored.has(group[0].signature) ? group.map(({ id }) => id) : [],
    ),
  );
  const {
    graph,
    journal: { state },
  } = project;

  return ({ id, image, photo, box, aside }) => {
    const { width, height } = project.images.describe(image);
    const known = graph.individualOf(id);
    const alone = aside ? 'too poor' : searched.has(id) ? 'no match yet' : 'not searched';
    const standing = !known
      ? alone
      : state.numbering.known.has(id)
        ? 'catalogued'
        : known.crops.length > 1
          ? 'matched'
          : 'new';
    return {
      ...origins[image].facts,
      ...state.facts.get(photo),
      ...state.grades.get(id),
      ...{ id, image, box, standing, photo: { width, height }, path: origins[image].path },
      individual: known && { id: known.id, name: aboutIndividual(project, known).name, crops: known.crops.length },
    };
  };
}

export function individualCard(
  project: MatchProject,
  individual: Individual,
  cardOf: (crop: Crop) => CropCard,
): IndividualCard {
  const crops = individual.crops.map((id) => cardOf(project.crop(id)));
  const when = ({ date = '9', time = '' }: CropCard) => date + time;
  return {
    ...individual,
    ...aboutIndividual(project, individual),
    crops: crops.sort((a, b) => when(a).localeCompare(when(b)) || a.image - b.image),
  };
}

/** Every animal's photos, an unmatched photo standing for one. */
export async function animalsOf(project: MatchProject) {
  const { graph } = project;
  const cards = Array.from(project.crops.values(), await cardMaker(project)).sort((a, b) =>
    a.path.localeCompare(b.path),
  );
  return Array.from(group(cards, ({ id }) => graph.of(id)).values(), (crops) => {
    const individual = graph.individualOf(crops[0].id);
    return { individual, crops, sex: individual && aboutIndividual(project, individual).sex };
  });
}

/** One day's photos of an animal are one encounter. Without a day, each photo is its own. */
export function encountersOf(crops: CropCard[]): CropCard[][] {
  const days = new Map<string, CropCard[]>();
  for (const crop of crops) {
    const day = crop.date?.length === 10 ? crop.date : crop.id;
    days.set(day, [...(days.get(day) ?? []), crop]);
  }
  return [...days.values()];
}
