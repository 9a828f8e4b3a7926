import { findKey } from 'es-toolkit';
import type { Facts, View } from '../matching/decisions.ts';
import type { Details } from '../matching/record/register.ts';
import { isBlank } from './blanks.ts';
import type { Column } from './catalogue-columns.ts';
import { readCoordinate } from './coordinates.ts';
import { dateReader } from './dates.ts';

// The values in a catalogue table's cells. A function that is named `…In` gives nothing for a cell that it cannot read.

export type Cells = Record<Column, string>;

export function sexIn(cell: string): Details['sex'] {
  if (/^(f|female|♀)$/i.test(cell)) return 'female';
  if (/^(m|male|♂)$/i.test(cell)) return 'male';
  if (/^u(nk)?$/i.test(cell)) return '';
}

export const statusIn = (cell: string): Details['status'] =>
  (['alive', 'dead', 'missing'] as const).find((status) => status === cell.toLowerCase());

export const yearIn = (cell: string): string | undefined => cell.match(/^([12]\d{3})([.,]0+)?$/)?.[1];

const VIEW_WORDS: Record<View, RegExp> = {
  fluke: /^(flukes?|tail)$/i,
  left: /^(l|left( side| flank)?)$/i,
  right: /^(r|right( side| flank)?)$/i,
  other: /^other$/i,
};

export const viewIn = (cell: string): View | undefined => findKey(VIEW_WORDS, (words) => words.test(cell));

export const gradeIn = (cell: string): number | undefined =>
  /^([1-4]([.,]\d+)?|5([.,]0+)?)$/.test(cell) ? Number(cell.replace(',', '.')) : undefined;

export function yesIn(cell: string): boolean | undefined {
  if (/^(y|yes|true|x|1)$/i.test(cell)) return true;
  if (/^(n|no|false|0)$/i.test(cell)) return false;
}

export function timeIn(cell: string): string | undefined {
  // A workbook keeps a time of day on a date of its own.
  const clock = cell.replace(/^\d{4}-\d\d-\d\d[T ]/, '');
  const isClock = /^\d\d?:\d\d(:\d\d(\.\d+)?)?\s*([ap]m)?$/i.test(clock);
  return isClock ? dateReader([])(`2000 ${clock}`).time : undefined;
}

/** Programs that know only real numbers write `8.0`. */
const whole = (cell: string) => (isBlank(cell) ? '' : cell.replace(/[.,]0+$/, ''));

export const clockOf = ({ time, hour, minute }: Cells): string =>
  time || (whole(hour) && `${whole(hour)}:${whole(minute).padStart(2, '0')}`);

/** From the one column, or else from those for year, month and day. */
export function dateOf(cells: Cells): string {
  const [date, year, month, day] = [cells.date, cells.year, cells.month, cells.day].map((cell) =>
    isBlank(cell) ? '' : cell,
  );
  // Beside a year and a month, “date” may be the day of the month.
  const isDay = year && /^\d\d?$/.test(date);
  if (date && !isDay) return date;
  const parts = [year, month, isDay ? date : day].map(whole);
  const given = parts.slice(0, parts.findLastIndex(Boolean) + 1);
  return given.map((part) => part || '?').join(/\p{L}/u.test(month) ? ' ' : '-');
}

/** Throws if it cannot be read. */
export function positionOf({ latitude, longitude, northOrSouth, eastOrWest }: Cells): Facts {
  if (isBlank(latitude) && isBlank(longitude)) return {};
  if (isBlank(latitude) || isBlank(longitude)) throw new Error('a position needs both a latitude and a longitude');
  return {
    latitude: readCoordinate(latitude, 'latitude', isBlank(northOrSouth) ? '' : northOrSouth),
    longitude: readCoordinate(longitude, 'longitude', isBlank(eastOrWest) ? '' : eastOrWest),
  };
}
