import Papa from 'papaparse';
import { IMAGE, INDIVIDUAL } from './photo-tables.ts';
import { plain } from './table.ts';

// What the columns of a catalogue table are called: by curators, by Wildbook, by exiftool and by Baleen itself.

const wildbook = (name: string) => ['encounter', 'sighting', 'occurrence'].map((record) => record + name);
const exiftool = (...names: string[]) =>
  names.flatMap((name) => ['composite', '', 'exif', 'xmp'].map((group) => group + name));

export const HEADINGS = {
  image: ['sourcefile', ...IMAGE, 'encountermediaasset0'],
  individual: INDIVIDUAL,
  x0: ['x0', 'xmin', 'left'],
  y0: ['y0', 'ymin', 'top'],
  x1: ['x1', 'xmax', 'right'],
  y1: ['y1', 'ymax', 'bottom'],
  rotate: ['rotate', 'rotation', 'angle'],

  date: ['date', 'datetime', 'sightingdate', 'datetaken', 'eventdate', ...exiftool('datetimeoriginal', 'createdate')],
  year: ['year', 'yyyy', 'yr', ...wildbook('year')],
  month: ['month', 'mon', ...wildbook('month')],
  day: ['day', 'dd', ...wildbook('day')],
  time: ['time', 'eventtime'],
  hour: ['hour', ...wildbook('hour')],
  minute: ['minute', 'minutes', ...wildbook('minutes')],
  place: ['place', 'location', 'locality', 'site', 'encounterverbatimlocality', 'encounterlocationid'],
  latitude: [
    'latitude',
    'lat',
    'decimallatitude',
    ...wildbook('decimallatitude'),
    'encounterlatitude',
    ...exiftool('gpslatitude'),
  ],
  longitude: [
    'longitude',
    'lon',
    'long',
    'lng',
    'decimallongitude',
    ...wildbook('decimallongitude'),
    'encounterlongitude',
    ...exiftool('gpslongitude'),
  ],
  northOrSouth: exiftool('gpslatituderef'),
  eastOrWest: exiftool('gpslongituderef'),
  credit: ['photographer', 'credit', 'author', 'encounterphotographer0fullname', ...exiftool('artist', 'creator')],
  quality: ['quality'],
  pigment: ['pigment', 'pigmentclass', 'patterningcode', 'encounterpatterningcode'],
  view: ['view', 'side', 'viewpoint'],
  aside: ['setaside'],

  aliases: ['aliases', 'alias', 'formerids', 'encounterothercatalognumbers'],
  name: ['name', 'nickname', 'markedindividualnickname'],
  sex: ['sex', 'encountersex'],
  birthYear: ['birthyear', 'yearofbirth', 'born'],
  status: ['lifestatus', 'status'],
  mother: ['mother', 'motherid'],
  notes: ['notes', 'note', 'comments', 'comment'],
  best: ['bestphoto'],

  // These count only in Baleen's own export.
  state: ['state'],
  isDrawn: ['boxdrawn'],
  baleenIds: ['baleenids'],
  photoKey: ['photokey'],
  disputed: ['disputed'],
};

export type Column = keyof typeof HEADINGS;

export const BOX_COLUMNS = ['x0', 'y0', 'x1', 'y1'] as const;

/** The curator's own columns go out under these, so that none is ever taken for one of Baleen's. */
export const OWNERS = { encounter: 'encounter: ', individual: 'individual: ' };

export interface Layout {
  /** Whether it is Baleen's own export. */
  isOwn: boolean;
  /** Where each column is in the header. */
  places: Partial<Record<Column, number>>;
  /** A Wildbook row has several photos. */
  images: number[];
  /** The curator's own columns. */
  others: { place: number; owner: keyof typeof OWNERS; heading: string }[];
}

/** `demoted` are columns that turned out not to hold what their heading suggests. */
export function layoutOf(header: string[], demoted: Column[] = []): Layout {
  const ownerOf = (heading: string) =>
    (['encounter', 'individual'] as const).find((owner) => heading.startsWith(OWNERS[owner]));
  const names = header.map((heading) => (ownerOf(heading) ? '' : plain(heading)));
  const has = (column: Column) => HEADINGS[column].some((name) => names.includes(name));
  const isOwn = ['status', 'state', 'aliases', 'x0'].every((name) => names.includes(name));

  const ignored = new Set(demoted);
  if (!isOwn)
    for (const column of ['state', 'isDrawn', 'baleenIds', 'photoKey', 'disputed'] as const) ignored.add(column);
  if (!BOX_COLUMNS.every(has)) for (const column of [...BOX_COLUMNS, 'rotate'] as const) ignored.add(column);
  if (!has('year')) ignored.add('month').add('day');
  if (!has('hour') || !has('minute')) ignored.add('hour').add('minute');
  // There, it says whether a photo is matched, which follows from the rest.
  const derived = isOwn ? names.indexOf('status') : -1;

  const places: Layout['places'] = {};
  for (const column of Object.keys(HEADINGS) as Column[]) {
    if (ignored.has(column)) continue;
    places[column] = HEADINGS[column].map((name) => names.indexOf(name)).find((at) => at >= 0 && at !== derived);
  }
  const assets = names.flatMap((name, place) => (/^encountermediaasset\d+$/.test(name) ? place : []));
  const images = [...new Set([places.image ?? [], assets].flat())];

  const taken = new Set([...Object.values(places), ...images, derived]);
  const seen = new Map<string, number>();
  const others = header.flatMap((written, place) => {
    if (taken.has(place) || !written) return [];
    const owner = ownerOf(written);
    const heading = owner ? written.slice(OWNERS[owner].length) : written;
    const times = (seen.get(written) ?? 0) + 1;
    seen.set(written, times);
    const usualOwner = images.length > 0 ? 'encounter' : 'individual';
    return { place, owner: owner ?? usualOwner, heading: times > 1 ? `${heading} ${times}` : heading };
  });
  return { isOwn, places, images, others };
}

/** With spaces between them. An id that has a space itself is quoted. */
export const writeIds = (ids: string[]): string => Papa.unparse([ids], { delimiter: ' ' });

export const readIds = (cell: string): string[] => Papa.parse<string[]>(cell, { delimiter: ' ' }).data.flat();
