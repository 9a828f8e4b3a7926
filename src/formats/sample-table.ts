import { isBlank } from './blanks.ts';
import { readCoordinate, type Axis } from './coordinates.ts';
import { dateReader } from './dates.ts';
import { numberReader } from './numbers.ts';
import type { TableFile } from './table-rows.ts';
import { openTable, plain, type Row, type Table } from './table.ts';

/** What a volume's heading may end with, and the cubic metres in one of those. */
const VOLUME_UNITS: [spellings: string[], cubicMetres: number][] = [
  [['m3', 'cubicmetres', 'cubicmeters'], 1],
  [['ml', 'millilitres', 'milliliters'], 1e-6],
  [['l', 'litres', 'liters', 'litre', 'liter'], 1e-3],
];
/** EcoTaxa's and EcoPart's own columns do not say their unit. */
const KNOWN_UNITS: Record<string, number> = { sampletotvol: 1, watervolume: 1e-3, watervolumeimaged: 1e-3 };

const withUnits = (names: string[]) =>
  names.flatMap((name) => ['', 'm³', ...VOLUME_UNITS.flatMap(([spellings]) => spellings)].map((unit) => name + unit));
const inMetres = (names: string[]) => names.flatMap((name) => [name, `${name}m`]);

const HEADINGS = {
  sample: ['sampleid', 'sample', 'samplename', 'profile', 'profileid', 'folder', 'haul', 'cast', 'station'],
  group: ['samplecruise', 'cruise', 'group'],
  date: ['date', 'sampledate', 'eventdate', 'datetime', 'yyyymmddhhmm'],
  latitude: ['latitude', 'lat', 'samplelat', 'decimallatitude'],
  longitude: ['longitude', 'lon', 'long', 'samplelong', 'decimallongitude'],
  minDepth: inMetres(['depthmin', 'mindepth', 'depthfrom', 'sampledepthmin']),
  maxDepth: inMetres(['depthmax', 'maxdepth', 'depthto', 'sampledepthmax']),
  depth: inMetres(['depth', 'middepth', 'middepthbin', 'depthbin']),
  /** All of which was imaged. */
  imaged: withUnits(['imagedvolume', 'volumeimaged', 'watervolumeimaged', 'volumeanalysed', 'volumeanalyzed']),
  volume: withUnits([
    'volume',
    'sampledvolume',
    'volumesampled',
    'samplevolume',
    'filteredvolume',
    'volumefiltered',
    'watervolume',
    'vol',
    'sampletotvol',
  ]),
  subsample: ['subsample', 'subsampleonein', 'onein', 'split', 'splitfactor', 'acqsubpart'],
  fraction: ['fraction', 'subsamplefraction', 'splitfraction', 'fractionimaged', 'imagedfraction'],
  /** Only to tell a table of counts, which also has samples and dates. */
  label: ['label'],
};

type Column = keyof typeof HEADINGS;
export type SampleTable = Table<Column>;

/** Volumes are in cubic metres, and one part in `subsample` was imaged. What a row leaves blank is undefined. */
export type SampleCells = Partial<Record<'group' | 'date', string>> &
  Partial<Record<'latitude' | 'longitude' | 'minDepth' | 'maxDepth' | 'depth' | 'volume' | 'subsample', number>>;

export interface SampleRow {
  line: number;
  name: string;
  /** Throws why, if a cell cannot be read. */
  read(): SampleCells;
}

const DETAILS = Object.keys(HEADINGS).filter((column) => column !== 'sample' && column !== 'label') as Column[];

/** A table with a row for each sample, or for each depth bin of one as EcoPart writes it. */
export function openSampleTable(file: TableFile): Promise<SampleTable> {
  const isEnough = (has: (column: Column) => boolean) => has('sample') && !has('label') && DETAILS.some(has);
  return openTable(file, HEADINGS, isEnough, 'sample, and its volume, date, position or depth');
}

export const isFromEcoPart = ({ header, places }: SampleTable): boolean =>
  plain(header[places.sample]) === 'profile' && places.depth >= 0 && Math.max(places.volume, places.imaged) >= 0;

/** Beside a volume of water, an imaged volume may be of its concentrate, so it counts only alone. */
export const givesImagedVolume = ({ places }: SampleTable): boolean => places.volume < 0 && places.imaged >= 0;

/** What a heading has in brackets. */
function unitIn(heading = ''): string | undefined {
  const text = heading.normalize('NFKC').toLowerCase();
  return text.match(/[([](.*?)[)\]]/)?.[1].replace(/[\s^_°]/g, '');
}

/** Under `Lat (°S)`, 33.5 lies south. Under `Lat (°N)` a minus does that, as it does with no unit. */
const hemisphereIn = (heading?: string) => unitIn(heading)?.match(/^(?:deg(?:rees?)?)?(s|w)(?:outh|est)?$/)?.[1];

function checkHeadings({ header, places }: SampleTable): void {
  for (const heading of [places.minDepth, places.maxDepth, places.depth].map((place) => header[place])) {
    if (!/^(m|met(er|re)s?)$/.test(unitIn(heading) ?? 'm'))
      throw new Error(`The column “${heading}” must be in metres.`);
  }
  for (const heading of [places.subsample, places.fraction].map((place) => header[place])) {
    if (/^([mμc]?[lg]|c?m3|cc)$/.test(unitIn(heading) ?? ''))
      throw new Error(`The column “${heading}” must give a share, such as 1/8, and not an amount.`);
  }
  const station = header.find((heading) => plain(heading) === 'station');
  if (station && ['haul', 'cast'].includes(plain(header[places.sample])))
    throw new Error(
      `Either “${station}” or “${header[places.sample]}” could name the samples. Call the right one “sample”.`,
    );
}

function cubicMetresIn(heading: string): number {
  const bracketed = unitIn(heading);
  const name = plain(heading.normalize('NFKC'));
  const isNamed = (unit: string) => (bracketed ? bracketed === unit : name.endsWith(unit) && !name.endsWith('vol'));
  const unit =
    VOLUME_UNITS.find(([spellings]) => spellings.some(isNamed))?.[1] ?? (bracketed ? undefined : KNOWN_UNITS[name]);
  if (!unit)
    throw new Error(`The column “${heading}” does not say its unit. Call it volume_m3, volume_L or volume_mL.`);
  return unit;
}

/** The headings that nothing is taken from. */
export const unusedHeadings = ({ header, places }: SampleTable): string[] =>
  header.filter((heading, place) => heading && !Object.values(places).includes(place));

export async function sampleRows(table: SampleTable, onUnusable: (line: number, name: string, reason: string) => void) {
  const { header, places, delimiter } = table;
  checkHeadings(table);
  const rows: Row<Column>[] = [];
  for await (const batch of table.batches(({ line, cells }, why) => onUnusable(line, cells.sample, why)))
    for (const row of batch) rows.push(row);
  const quantities = ['minDepth', 'maxDepth', 'depth', 'imaged', 'volume', 'subsample', 'fraction'] as const;
  // Positions are often pasted in with a decimal point, so only a comma in one says how the table writes numbers.
  const latitudes = rows.map(({ cells }) => cells.latitude).filter((cell) => cell.includes(','));
  const number = numberReader(
    [...rows.flatMap(({ cells }) => quantities.map((column) => cells[column])), ...latitudes],
    delimiter,
  );
  const date = dateReader(rows.map(({ cells }) => cells.date));
  const [volumeUnit, imagedUnit] = [places.volume, places.imaged].map((place) =>
    place < 0 ? NaN : cubicMetresIn(header[place]),
  );

  /** Such as 0.125, 1/8 or 12.5%. */
  function share(cell: string, column: Column): number {
    if (`${cell} ${header[places[column]]}`.includes('%')) return number(cell.replace(/%$/, '')) / 100;
    const [part, whole = '1'] = cell.split(/[/:]/);
    return number(part) / number(whole);
  }

  function read(cells: Row<Column>['cells']): SampleCells {
    const given = <Value>(column: Column, valueOf: (cell: string) => Value) =>
      isBlank(cells[column]) ? undefined : valueOf(cells[column]);
    const volume = given('volume', (cell) => number(cell) * volumeUnit);
    const imaged = given('imaged', (cell) => number(cell) * imagedUnit);
    const subsample =
      given('subsample', (cell) => Math.max(share(cell, 'subsample'), 1 / share(cell, 'subsample'))) ??
      given('fraction', (cell) => 1 / share(cell, 'fraction'));
    const coordinate = (axis: Axis) =>
      given(axis, (cell) => readCoordinate(cell, axis, hemisphereIn(header[places[axis]])));
    const isAllImaged = givesImagedVolume(table) && imaged !== undefined;
    return {
      group: given('group', (cell) => cell),
      date: given('date', (cell) => date(cell).date),
      latitude: coordinate('latitude'),
      longitude: coordinate('longitude'),
      minDepth: given('minDepth', number),
      maxDepth: given('maxDepth', number),
      depth: given('depth', number),
      volume: isAllImaged ? imaged : volume,
      subsample: subsample ?? (isAllImaged ? 1 : undefined),
    };
  }
  return rows.map(({ line, cells }): SampleRow => ({ line, name: cells.sample, read: () => read(cells) }));
}
