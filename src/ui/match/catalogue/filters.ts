import { rollup } from 'd3-array';
import { upperFirst } from 'es-toolkit';
import type { CropCard, IndividualCard } from '../../../project/match/catalogue/cards.ts';
import { VIEW_NAMES } from '../crops/grade-names.ts';
import { PIGMENTS, yearsSeen } from './wording.ts';

/** Something that the catalogue can be filtered by: a field of an individual, or one of a photo. */
export type Field = { id: string; name: string; isOwnColumn?: boolean } & (
  | { ofIndividual: (individual: IndividualCard) => (string | undefined)[] }
  | { ofPhoto: (crop: CropCard) => string | undefined }
);

/** By field, the value that is wanted. */
export type Filter = Record<string, string>;

/** The value of those who have none. No cell can hold it, since cells are trimmed. */
export const NOT_RECORDED = ' ';

const { compare } = new Intl.Collator('en', { numeric: true });
const lastDate = ({ crops }: IndividualCard) => crops.findLast(({ date }) => date)?.date ?? '';

export const ORDERS: Record<string, (a: IndividualCard, b: IndividualCard) => number> = {
  'By id': () => 0,
  'By name': (a, b) => Number(!a.name) - Number(!b.name) || compare(a.name, b.name),
  'Latest seen first': (a, b) => lastDate(b).localeCompare(lastDate(a)),
  'Most photos first': (a, b) => b.crops.length - a.crops.length,
};

const FIELDS: Field[] = [
  { id: 'place', name: 'Place', ofPhoto: ({ place }) => place },
  { id: 'year', name: 'Year', ofPhoto: ({ date }) => date?.slice(0, 'YYYY'.length) },
  { id: 'sex', name: 'Sex', ofIndividual: ({ sex }) => [upperFirst(sex)] },
  // Pigment is graded on a photo, but is true of the animal in all of them.
  {
    id: 'pigment',
    name: 'Pigment',
    ofIndividual: ({ crops }) => crops.map(({ pigment = 0 }) => PIGMENTS[pigment - 1]),
  },
  { id: 'credit', name: 'Photographer', ofPhoto: ({ credit }) => credit },
  { id: 'last', name: 'Last seen', ofIndividual: (individual) => yearsSeen(individual).slice(-1) },
  { id: 'born', name: 'Born', ofIndividual: ({ birthYear }) => [birthYear] },
  { id: 'status', name: 'Status', ofIndividual: ({ status }) => [upperFirst(status)] },
  { id: 'view', name: 'View', ofPhoto: ({ view }) => view && VIEW_NAMES[view] },
];

type Columned = { columns: Record<string, string> };
const headingsIn = (holders: Columned[]) => [...new Set(holders.flatMap(({ columns }) => Object.keys(columns)))];
const cellIn = ({ columns }: Columned, heading: string) => (Object.hasOwn(columns, heading) ? columns[heading] : '');

function valuesIn(field: Field, individual: IndividualCard, crops: CropCard[]): string[] {
  const values = 'ofPhoto' in field ? crops.map(field.ofPhoto) : field.ofIndividual(individual);
  const given = new Set(values.flatMap((value) => value?.trim() || []));
  return given.size > 0 ? [...given] : [NOT_RECORDED];
}

/** Those that some individual has a value for. */
export function fieldsOf(individuals: IndividualCard[]): Field[] {
  const isUsed = (field: Field) => individuals.some((one) => valuesIn(field, one, one.crops)[0] !== NOT_RECORDED);
  const column = (kind: string, name: string) => ({ id: `${kind} ${name}`, name, isOwnColumn: true });
  const ofIndividuals = headingsIn(individuals).map((heading): Field => ({
    ...column('individual', heading),
    ofIndividual: (one) => [cellIn(one, heading)],
  }));
  const ofEncounters = headingsIn(individuals.flatMap(({ crops }) => crops)).map((heading): Field => ({
    ...column('encounter', heading),
    ofPhoto: (crop) => cellIn(crop, heading),
  }));
  return [...FIELDS.filter(isUsed), ...ofIndividuals, ...ofEncounters];
}

const chosenAmong = (fields: Field[], filter: Filter) => fields.filter(({ id }) => filter[id]);

/** The photos' fields must all hold of one photo: a place and a year mean that it was seen there in that year. */
function photosFitting({ crops }: IndividualCard, chosen: Field[], filter: Filter): CropCard[] {
  const holds = (field: Field, crop: CropCard) =>
    !('ofPhoto' in field) || filter[field.id] === NOT_RECORDED || field.ofPhoto(crop)?.trim() === filter[field.id];
  return crops.filter((crop) => chosen.every((field) => holds(field, crop)));
}

export function filtered(individuals: IndividualCard[], fields: Field[], filter: Filter): IndividualCard[] {
  const chosen = chosenAmong(fields, filter);
  if (chosen.length === 0) return individuals;
  return individuals.filter((individual) => {
    const photos = photosFitting(individual, chosen, filter);
    return chosen.every((field) => valuesIn(field, individual, photos).includes(filter[field.id]));
  });
}

/** A field's values in order, each with how many individuals choosing it would show, given the other fields. */
export function choicesFor(
  field: Field,
  individuals: IndividualCard[],
  fields: Field[],
  filter: Filter,
): [value: string, individuals: number][] {
  const others = chosenAmong(fields, filter).filter(({ id }) => id !== field.id);
  const values = filtered(individuals, others, filter).flatMap((individual) =>
    valuesIn(field, individual, photosFitting(individual, others, filter)),
  );
  const counts = rollup(
    values,
    ({ length }) => length,
    (value) => value,
  );
  if (filter[field.id] && !counts.has(filter[field.id])) counts.set(filter[field.id], 0);
  return [...counts].sort(([a], [b]) => Number(a === NOT_RECORDED) - Number(b === NOT_RECORDED) || compare(a, b));
}

/** With a view chosen, its best photo of that view. */
export const portraitFor = ({ portraits }: IndividualCard, filter: Filter): CropCard | undefined =>
  portraits.find(({ view }) => view && VIEW_NAMES[view] === filter.view);
