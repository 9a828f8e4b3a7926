import { least } from 'd3-array';
import { uniq } from 'es-toolkit';
import type { Event, Taxon } from '../../../formats/darwin-core.ts';
import { aphiaIdIn } from '../../../formats/taxonomy.ts';
import { hasPosition } from '../../../matching/encounters.ts';
import { SOFTWARE } from '../../core/methods.ts';
import { publicationOf, publish } from '../../core/publication.ts';
import { animalsOf, encountersOf, type CardParts } from '../catalogue/cards.ts';
import { methodsRecord, type MethodParts } from './methods.ts';

/** A position can lead a hunter or a crowd to an animal, so none leaves unless the person chooses. */
export type Positions = 'none' | 'rounded' | 'exact';

/** A position that is rounded to a tenth of a degree is at most this many metres off. */
const ROUNDED_WITHIN = 7900;

async function planArchive(parts: CardParts, positions: Positions) {
  const animals = await animalsOf(parts);
  const encounters = animals.flatMap(({ individual, crops }) =>
    individual
      ? encountersOf(crops).map((own) => ({
          individual,
          crops: own,
          date: own[0].date,
          located: own.find(hasPosition),
        }))
      : [],
  );
  const dated = encounters.filter(({ date }) => date);
  return {
    published: dated.filter(({ located }) => located || positions === 'none'),
    undated: encounters.filter(({ date }) => !date),
    unlocated: positions === 'none' ? [] : dated.filter(({ located }) => !located),
    unidentified: animals.flatMap(({ individual, crops }) => (individual ? [] : crops)).length,
  };
}

/** What lacks something is named by its first photo. */
export async function previewArchive(parts: CardParts, positions: Positions) {
  const { published, undated, unlocated, unidentified } = await planArchive(parts, positions);
  const paths = (some: typeof undated) => some.map(({ crops }) => crops[0].path);
  const individuals = new Set(published.map(({ individual }) => individual)).size;
  return { events: published.length, individuals, undated: paths(undated), unlocated: paths(unlocated), unidentified };
}

function speciesOf(parts: CardParts): Taxon {
  const { scientificName, aphiaId: typed, kingdom } = publicationOf(parts);
  const aphiaId = aphiaIdIn(typed);
  if (!scientificName || !aphiaId)
    throw new Error('An archive needs the species’ scientific name, and its AphiaID from WoRMS.');
  return { scientificName, aphiaId, kingdom };
}

export async function exportArchive(parts: MethodParts, positions: Positions = 'none'): Promise<Blob> {
  const { published } = await planArchive(parts, positions);
  await parts.settings.settled();
  const taxon = speciesOf(parts);
  if (published.length === 0)
    throw new Error('Nothing can be published yet. That needs a photo with an individual and a date.');
  const isRounded = positions === 'rounded';
  const given = (degrees?: number) => (positions === 'none' ? undefined : Number(degrees!.toFixed(isRounded ? 1 : 6)));

  const events = published.map(({ individual, crops, date, located }): Event => ({
    // Photos that join the encounter later leave its id as it is.
    key: least(crops, ({ image }) => image)!.id,
    date: date!,
    latitude: given(located?.latitude),
    longitude: given(located?.longitude),
    terms: {
      // A cove's name gives it away as well as its position does.
      locality: positions === 'exact' ? crops.map(({ place }) => place).find(Boolean) : undefined,
      coordinateUncertaintyInMeters: isRounded ? ROUNDED_WITHIN : undefined,
      dataGeneralizations: isRounded ? 'Positions are rounded to 0.1 degree' : undefined,
      informationWithheld: positions === 'none' ? 'Positions are withheld' : undefined,
    },
    occurrences: [
      {
        key: 'animal',
        taxon,
        isValidated: true,
        terms: {
          organismID: individual.id,
          organismName: individual.name,
          individualCount: 1,
          sex: individual.sex,
          recordedBy: uniq(crops.flatMap(({ credit }) => credit || [])).join(' | '),
          identificationReferences: SOFTWARE,
        },
        measurements: [],
      },
    ],
  }));
  return publish(parts, events, (await methodsRecord(parts)).paragraph);
}
