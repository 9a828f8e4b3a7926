import { max, range } from 'd3-array';
import type { Facts } from '../matching/decisions.ts';
import { writeCsv, type Cell } from './csv.ts';

export interface Encounter extends Facts {
  photos: string[];
  state: 'approved' | 'unapproved' | 'unidentifiable';
  individual?: string;
  aliases?: string[];
  sex?: string;
  pigment?: number;
}

export interface WildbookOptions {
  genus: string;
  epithet: string;
  submitter: string;
}

/** A bulk import table, with a row for each encounter and no empty column. A blank state would mean approved. */
export function writeWildbook(encounters: Encounter[], { genus, epithet, submitter }: WildbookOptions): Promise<Blob> {
  const part = (value: string | undefined, index: number) => value?.split(/[-:]/).map(Number)[index];
  const columns: Record<string, (encounter: Encounter) => Cell | undefined> = {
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
    'Encounter.otherCatalogNumbers': ({ aliases }) => aliases?.join(' '),
    'Encounter.sex': ({ sex }) => sex,
    'Encounter.patterningCode': ({ pigment }) => pigment,
    'Encounter.researcherComments': ({ credit }) => credit && `Photo: ${credit}`,
    'Encounter.state': ({ state }) => state,
  };
  const used = Object.entries(columns).filter(([, cell]) =>
    encounters.some((encounter) => (cell(encounter) ?? '') !== ''),
  );
  const rows = encounters.map((encounter) => used.map(([, cell]) => cell(encounter) ?? ''));
  return writeCsv(
    used.map(([name]) => name),
    [rows],
    'spreadsheet',
    { mark: false },
  );
}
