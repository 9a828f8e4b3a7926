import type { Facts, Grades } from '../matching/decisions.ts';
import type { Details } from '../matching/record/register.ts';
import { dateReader } from './dates.ts';
import { numberReader } from './numbers.ts';
import { IMAGE, INDIVIDUAL } from './photo-tables.ts';
import type { TableFile } from './table-rows.ts';
import { openTable } from './table.ts';

const HEADINGS = {
  image: [...IMAGE, 'encountermediaasset0'],
  individual: [...INDIVIDUAL, 'catalogueid', 'catalogid', 'markedindividualindividualid'],
  name: ['name', 'nickname'],
  date: ['date', 'datetime', 'sightingdate', 'datetaken', 'year'],
  place: ['place', 'location', 'locality', 'site'],
  latitude: ['latitude', 'lat', 'decimallatitude'],
  longitude: ['longitude', 'lon', 'long', 'lng', 'decimallongitude'],
  credit: ['photographer', 'credit', 'author'],
  sex: ['sex'],
  notes: ['notes', 'note', 'comments', 'comment'],
  quality: ['quality'],
  pigment: ['pigment', 'pigmentclass', 'patterningcode'],
};

export interface Entry {
  individual: string;
  name: string;
  facts: Facts;
  about: Details;
  grades: Grades;
}

const withoutBlanks = <T extends object>(values: T) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== '' && value !== undefined)) as Partial<T>;

function sexIn(cell: string): 'female' | 'male' | undefined {
  if (/^f(emale)?$/i.test(cell)) return 'female';
  if (/^m(ale)?$/i.test(cell)) return 'male';
}

/** What a curator knows of each photo. Reading a row throws if one of its values cannot be used. */
export async function readCatalogue(file: TableFile): Promise<{ line: number; image: string; read: () => Entry }[]> {
  const columns = Object.keys(HEADINGS) as (keyof typeof HEADINGS)[];
  const table = await openTable(
    file,
    HEADINGS,
    (has) => has('image') && columns.filter(has).length > 1,
    'image, and one such as individual or date',
  );
  const batches = [];
  for await (const batch of table.batches()) batches.push(batch);
  const rows = batches.flat();
  const readDate = dateReader(rows.map(({ cells }) => cells.date));
  const readNumber = numberReader(
    rows.flatMap(({ cells }) => [cells.latitude, cells.longitude]),
    table.delimiter,
  );
  const isBlank = (cell: string) => /^(|na|n\/a|nan|null|unknown|-|\?)$/i.test(cell);

  function within(cell: string, what: string, least: number, most: number): number | undefined {
    if (isBlank(cell)) return;
    const value = readNumber(cell);
    if (!(value >= least && value <= most))
      throw new Error(`the ${what} must be from ${least} to ${most}, not ${cell}`);
    return value;
  }

  return rows.map(({ line, cells }) => ({
    line,
    image: cells.image,
    read: () => ({
      individual: isBlank(cells.individual) ? '' : cells.individual,
      name: cells.name,
      facts: withoutBlanks({
        ...(isBlank(cells.date) ? {} : readDate(cells.date)),
        place: cells.place,
        credit: cells.credit,
        latitude: within(cells.latitude, 'latitude', -90, 90),
        longitude: within(cells.longitude, 'longitude', -180, 180),
      }),
      about: withoutBlanks({
        sex: sexIn(cells.sex),
        notes: cells.notes,
      }),
      grades: withoutBlanks({
        quality: within(cells.quality, 'quality', 1, 5),
        pigment: within(cells.pigment, 'pigment class', 1, 5),
      }),
    }),
  }));
}
