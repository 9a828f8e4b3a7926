import { writeCsv } from './csv.ts';
import type { TableFile } from './table-rows.ts';
import { plain, readTable, tidyCell } from './table.ts';
import { aphiaIdIn } from './taxonomy.ts';

/** What WoRMS's Match taxa service found for a name. */
export interface WormsMatch {
  asked: string;
  aphiaId: string;
  scientificName: string;
  kingdom?: string;
  /** The taxa above it, from the top down. */
  lineage: string[];
}

const RANKS = ['kingdom', 'phylum', 'class', 'order', 'family', 'genus'];
const OTHER_COLUMNS = ['lsid', 'taxonstatus', 'aphiaidaccepted', 'scientificnameaccepted', 'authority'];

/** A label's last name as WoRMS would know it: without EcoTaxa's `<parent`, underscores, or a closing “sp.”. */
export function searchName(name: string): string {
  const own = name
    .split('<')[0]
    .replaceAll('_', ' ')
    .replace(/\s+spp?\.?\s*$/i, '')
    .trim();
  return own.charAt(0).toUpperCase() + own.slice(1);
}

export function writeNameList(names: string[]): Promise<Blob> {
  return writeCsv(['ScientificName'], [names.map((name) => [name])], 'spreadsheet', { mark: false });
}

/** The answer repeats the list's own column first, and then has a `ScientificName` of its own. Its columns may have been moved. */
function placeOfAsked(names: string[]): number {
  // WoRMS's own columns start with the id or the match type.
  const ownFrom = names.findIndex((name) => name === 'matchtype' || name === 'aphiaid');
  const repeated = names.slice(0, ownFrom).findIndex((name) => /^(scientificname|name|taxon|label)$/.test(name));
  if (repeated >= 0) return repeated;
  const startsWithOwn = ownFrom === 0 || [...RANKS, ...OTHER_COLUMNS].includes(names[0]);
  return startsWithOwn ? names.lastIndexOf('scientificname') : 0;
}

export async function readWormsAnswer(
  file: TableFile,
  onUnusable: (line: number, name: string, reason: string) => void,
) {
  const headings = { type: ['matchtype'], aphia: ['aphiaid', 'lsid'], name: ['scientificname'] };
  const { rows, header } = await readTable(file, headings, ['name'], ({ line, all }, why) =>
    onUnusable(line, all[0], why),
  );
  const names = header.map(plain);
  const askedPlace = placeOfAsked(names);

  return rows.flatMap(({ line, cells, all }): WormsMatch[] => {
    const own = (heading: string) => tidyCell(all[names.lastIndexOf(heading)]);
    const asked = tidyCell(all[askedPlace]);
    const aphiaId = aphiaIdIn(cells.aphia);
    const scientificName = own('scientificname') || asked;
    const similar = `WoRMS found only a similar name, “${scientificName}”. If that is right, type its id for the label.`;
    const isExact = /^exact(_subgenus)?$/i.test(cells.type);
    if (!aphiaId || !isExact) {
      onUnusable(line, asked, aphiaId ? similar : 'WoRMS found no one taxon of this name.');
      return [];
    }
    const lineage = RANKS.map(own).filter((name) => name && name !== scientificName);
    return [{ asked, aphiaId, scientificName, kingdom: own('kingdom') || undefined, lineage }];
  });
}
