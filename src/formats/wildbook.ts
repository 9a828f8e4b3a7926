import { max, range } from 'd3-array';
import type { Facts } from '../matching/decisions.ts';
import { writeIds } from './catalogue-columns.ts';
import { safeNames } from './file-names.ts';
import { plain } from './table.ts';

export interface Encounter extends Facts {
  photos: string[];
  state: 'approved' | 'unapproved' | 'unidentifiable';
  individual?: string;
  aliases?: string[];
  name?: string;
  sex?: string;
  pigment?: number;
  /** The curator's own. */
  columns?: Record<string, string>;
}

export interface WildbookOptions {
  genus: string;
  epithet: string;
  submitter: string;
}

/** What a Wildbook takes in one import, unless its administrator has allowed more. */
export const MOST_PHOTOS = 200;
export const LARGEST_PHOTO_BYTES = 3e6;

/** Wildbook's fields that Baleen has none for. A column of the curator's with such a heading goes out under it. */
const FREE_FIELDS = [
  'behavior',
  'lifeStage',
  'livingStatus',
  'distinguishingScar',
  'groupRole',
  'identificationRemarks',
];

function curatorsCell({ columns = {} }: Encounter, field: string): string | undefined {
  const fits = (heading: string) =>
    plain(heading)
      .replace(/^encounter/, '')
      .replace('behaviour', 'behavior') === plain(field);
  return Object.entries(columns).find(([heading]) => fits(heading))?.[1];
}

/** Parts that one import can take each. An encounter is never divided, so one with too many photos is a part alone. */
export function inParts<Item extends { photos: unknown[] }>(encounters: Item[]): Item[][] {
  const parts: Item[][] = [];
  let room = 0;
  for (const encounter of encounters) {
    if (encounter.photos.length > room) {
      parts.push([]);
      room = MOST_PHOTOS;
    }
    parts[parts.length - 1].push(encounter);
    room -= encounter.photos.length;
  }
  return parts;
}

/** Wildbook takes only English letters, digits, full stops and spaces in a photo's name. */
export function photoNamer(): (stem: string, ending: string) => string {
  const nameFor = safeNames();
  return (stem, ending) => {
    const withoutAccents = stem.normalize('NFD').replace(/\p{M}/gu, '');
    const bare = withoutAccents.replace(/[^a-z0-9]+/gi, ' ').trim() || 'photo';
    return nameFor(bare, ending).replace(/ \((\d+)\)/, '.$1');
  };
}

/**
 * A bulk import table, with a row for each encounter and no empty column. A blank state would mean approved.
 * It is xlsx because Wildbook guesses the types in a CSV, where `0042` becomes 42 and `1-2` a date.
 */
export async function writeWildbook(
  encounters: Encounter[],
  { genus, epithet, submitter }: WildbookOptions,
): Promise<Blob> {
  const part = (value: string | undefined, index: number) => value?.split(/[-:]/).map(Number)[index];
  const columns: Record<string, (encounter: Encounter) => string | number | undefined> = {
    ...Object.fromEntries(
      range(max(encounters, ({ photos }) => photos.length) ?? 0).map((i) => [
        `Encounter.mediaAsset${i}`,
        ({ photos }: Encounter) => photos[i],
      ]),
    ),
    'Encounter.genus': () => genus,
    'Encounter.specificEpithet': () => epithet,
    'Encounter.year': ({ date }) => part(date, 0),
    'Encounter.month': ({ date }) => part(date, 1),
    'Encounter.day': ({ date }) => part(date, 2),
    'Encounter.hour': ({ time }) => part(time, 0),
    'Encounter.minutes': ({ time }) => part(time, 1),
    'Encounter.verbatimLocality': ({ place }) => place,
    'Encounter.decimalLatitude': ({ latitude }) => latitude,
    'Encounter.decimalLongitude': ({ longitude }) => longitude,
    'Encounter.submitterID': () => submitter,
    'MarkedIndividual.individualID': ({ individual }) => individual,
    'MarkedIndividual.nickname': ({ name }) => name,
    'Encounter.otherCatalogNumbers': ({ aliases }) => aliases && writeIds(aliases),
    'Encounter.sex': ({ sex }) => sex,
    'Encounter.patterningCode': ({ pigment }) => pigment,
    'Encounter.researcherComments': ({ credit }) => credit && `Photo: ${credit}`,
    ...Object.fromEntries(
      FREE_FIELDS.map((field) => [`Encounter.${field}`, (one: Encounter) => curatorsCell(one, field)]),
    ),
    'Encounter.state': ({ state }) => state,
  };
  const used = Object.entries(columns).filter(([, cell]) =>
    encounters.some((encounter) => (cell(encounter) ?? '') !== ''),
  );
  const header = used.map(([name]) => name);
  const rows = encounters.map((encounter) => used.map(([, cell]) => cell(encounter) ?? ''));
  const typed = (value: string | number) => (typeof value === 'string' ? { value, type: String, format: '@' } : value);
  const { default: writeXlsx } = await import('write-excel-file/universal');
  return writeXlsx([header, ...rows].map((row) => row.map((value) => (value === '' ? null : typed(value))))).toBlob();
}
