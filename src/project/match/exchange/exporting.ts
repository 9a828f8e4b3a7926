import { group } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { pairKey, photoOf } from '../../../matching/decisions.ts';
import { exportFolders } from '../../core/folder-export.ts';
import { cardMaker, type CardParts } from '../catalogue/cards.ts';
import type { Match } from '../parts.ts';
import { photoFile, type PhotoFileParts } from './photo-files.ts';

const VERDICT_COLUMNS = 'verdict_id image_a image_b crop_a crop_b decision reviewer time_utc supersedes note'.split(
  ' ',
);
const WBIA_WORDS = { same: 'match', different: 'nomatch', unsure: 'notcomp' };

/** A folder for each individual. Other photos go in a folder named for their status, such as "(no match yet)". */
export async function exportIndividualFolders(
  parts: CardParts & PhotoFileParts & Match<'jobs'>,
  gps: boolean,
): Promise<Blob> {
  const cardOf = await cardMaker(parts);
  const cards = group(parts.crops.list().map(cardOf), ({ image }) => image);
  function foldersOf({ image }: { image: number }): string[][] {
    const names = cards.get(image)!.map(({ individual, status }) => individual?.id ?? `(${status})`);
    return Array.from(new Set(names), (name) => [name]);
  }
  return exportFolders(parts, foldersOf, (image) => photoFile(parts, image, gps));
}

/** Every verdict that stands or was replaced, oldest first. */
export async function exportVerdicts(parts: Match<'origins' | 'crops' | 'settings' | 'journal'>): Promise<Blob> {
  const { crops, settings, journal } = parts;
  const origins = await parts.origins.all();
  // By photo, since a verdict's crop may have been removed.
  const paths = new Map(crops.list().map(({ photo, image }) => [photo, origins[image].path]));
  const pathOf = (crop: string) => paths.get(photoOf(crop)) ?? '';
  const latest = new Map<string, string>();
  const rows: string[][] = [];
  for (const { id, at, changes } of journal.history.standing()) {
    for (const [place, change] of changes.entries()) {
      if (change.kind !== 'verdict') continue;
      const { a, b, verdict, by, note = '' } = change;
      const verdictId = `v${id}.${place}`;
      const reviewer = by ?? (settings.current.person || 'curator');
      const time = new Date(at).toISOString();
      const supersedes = latest.get(pairKey(a, b)) ?? '';
      rows.push([verdictId, pathOf(a), pathOf(b), a, b, WBIA_WORDS[verdict], reviewer, time, supersedes, note]);
      latest.set(pairKey(a, b), verdictId);
    }
  }
  return writeCsv(VERDICT_COLUMNS, [rows], 'spreadsheet');
}
