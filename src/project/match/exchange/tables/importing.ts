import { readCatalogue, type CatalogueTable } from '../../../../formats/catalogue-table.ts';
import type { TableFile } from '../../../../formats/table-rows.ts';
import { MissingColumns, sheetsOf, unlessColumnsMissing } from '../../../../formats/table.ts';
import type { Arrival } from '../../../../matching/record/precedence.ts';
import type { Applied, Attachment, Origin, UnusedRow } from '../../../../storage/schema.ts';
import { messageOf } from '../../../core/jobs.ts';
import { mayOverrule } from '../../../import/attaching.ts';
import { photoName } from '../../crops/crop.ts';
import { keepDetails } from '../../crops/details.ts';
import { findAgain, type FindingParts } from '../../crops/finding.ts';
import type { Match } from '../../parts.ts';
import { applyRows, type ApplyingParts, type Delivery, type Rows } from './applying.ts';
import { photoFinder } from './photo-finder.ts';
import type { Plan, TableRow } from './plan.ts';
import { asSentence, reportOf, type TableReport } from './report.ts';

type TableParts = ApplyingParts & FindingParts;
type Sheet = CatalogueTable & { name: string };

async function readSheets(file: TableFile): Promise<{ sheets: Sheet[]; notes: string[] }> {
  const sheets: Sheet[] = [];
  const notes: string[] = [];
  for (const sheet of await sheetsOf(file)) {
    const table = await unlessColumnsMissing(readCatalogue(sheet));
    if (table) sheets.push({ ...table, name: sheet.name });
    else notes.push(`The sheet “${sheet.name}” was left out, since it has no column of photos or individuals.`);
  }
  if (sheets.length === 0)
    throw new MissingColumns('The table needs a header row with image, and one such as individual, date or x0.');
  if (sheets.every(({ rows }) => rows.length === 0)) throw new Error('The table has a header but no rows.');
  return { sheets, notes: [...notes, ...sheets.flatMap((sheet) => sheet.notes)] };
}

/** Finds each row's photos. A row with several is applied to those that are here, and waits for the rest. */
async function locate({ images }: Match<'images'>, sheets: Sheet[], table: Origin) {
  const names = sheets.flatMap(({ rows }) => rows.flatMap((row) => row.images));
  const find = await photoFinder(images, names, table);
  const rows: Rows = { ready: [], waiting: [], partial: new Set() };
  const unread: UnusedRow[] = [];
  const absent = new Map<TableRow, string[]>();
  for (const { name: sheet, rows: own } of sheets) {
    for (const row of own) {
      try {
        const found = row.images.map((name) => find(name, 'photoKey' in row ? row.photoKey : '').at(0)?.image);
        const here = found.filter((image) => image !== undefined);
        if ('problem' in row) {
          for (const image of here) rows.partial.add(image);
          throw new Error(row.problem);
        }
        if (found.length === 0 && !row.individual) throw new Error('it names neither a photo nor an individual');
        const located = { ...row, sheet, photos: here.map((image) => ({ image, photo: photoName(images, image) })) };
        rows[here.length > 0 || found.length === 0 ? 'ready' : 'waiting'].push(located);
        if (here.length < found.length)
          absent.set(
            located,
            row.images.filter((_, i) => found[i] === undefined),
          );
      } catch (error) {
        unread.push({
          sheet,
          line: row.line,
          name: row.name,
          outcome: 'left out',
          reason: asSentence(messageOf(error)),
        });
      }
    }
  }
  return { rows, unread, absent };
}

function notesOn({ kept, replacing, notes, precedence }: Plan): string[] {
  const rows = ({ size }: { size: number }) => `${size.toLocaleString('en')} ${size === 1 ? 'row' : 'rows'}`;
  const values = [...new Set([...kept.values()].flatMap((own) => [...own]))].join(', ');
  const buttons = '“Import a catalogue table…” or “Import boxes…”';
  const remedy = precedence.arrival === 'chosen' ? '' : ` To take the table’s values, choose it with ${buttons}.`;
  return [
    ...(kept.size > 0 ? [`What you had was kept against ${rows(kept)} (${values}).${remedy}`] : []),
    ...notes,
    ...(replacing.size > 0
      ? [`Values that the project had were replaced by ${rows(replacing)}. Undo brings them back.`]
      : []),
  ];
}

async function applySheets(parts: TableParts, sheets: Sheet[], table: Origin, delivery: Delivery) {
  const { rows, unread, absent } = await locate(parts, sheets, table);
  const { plan, failed } = await applyRows(parts, rows, delivery);
  if (plan.draft.changes.some(({ kind }) => kind === 'crops')) {
    keepDetails(parts);
    // The finder has boxes to learn from now, and may have little left to find.
    if (parts.jobs.has('find')) await findAgain(parts);
  }

  function whyUnused(row: TableRow): Pick<UnusedRow, 'outcome' | 'reason'> | undefined {
    if (failed.has(row)) return { outcome: 'left out', reason: asSentence(failed.get(row)!) };
    if (absent.has(row)) {
      const reason =
        row.photos.length > 0
          ? `No photo is called “${absent.get(row)!.join('” or “')}”. Its others were used.`
          : 'No photo has that name.';
      return { outcome: 'waiting', reason };
    }
    if (plan.used.has(row)) return undefined;
    const kept = plan.kept.get(row);
    return {
      outcome: 'unchanged',
      reason: kept ? `What you had was kept: ${[...kept].join(', ')}.` : 'It says nothing new.',
    };
  }
  const located = [...rows.ready, ...rows.waiting];
  const unused = located.flatMap((row) => {
    const why = whyUnused(row);
    return why ? { sheet: row.sheet, line: row.line, name: row.name, ...why } : [];
  });
  const inOrder = [...unread, ...unused].sort((a, b) => a.sheet.localeCompare(b.sheet) || a.line - b.line);
  const applied = rows.ready.filter((row) => !failed.has(row));
  return {
    photos: new Set(applied.flatMap(({ photos }) => photos.map(({ image }) => image))).size,
    isUsable: applied.length > 0,
    notes: notesOn(plan),
    rows: { total: located.length + unread.length, unused: inOrder },
    missing: [...absent].flatMap(([row, names]) => (failed.has(row) ? [] : names)),
  };
}

/** A dropped table gives whatever it has: boxes, individuals, facts and the curator's columns. It is never the truth. */
export async function takeTable(parts: TableParts, attachment: Attachment, step?: string): Promise<Applied> {
  const [file] = attachment.files;
  const { sheets, notes } = await readSheets(file);
  const arrival: Arrival = mayOverrule(attachment) ? 'dropped alone' : 'along';
  const delivery = { arrival, step, hasWaited: attachment.among !== undefined };
  const done = await applySheets(parts, sheets, { source: attachment.source, path: file.path }, delivery);
  return {
    problems: [...done.notes, ...notes],
    rows: done.rows,
    joinedBy: [...new Set(sheets.flatMap(({ joinedBy }) => joinedBy ?? []))],
    missing: done.missing.map((name) => [name, '']),
  };
}

async function importChosen(parts: TableParts, file: TableFile, needsBoxes: boolean): Promise<TableReport> {
  const { sheets, notes } = await readSheets(file);
  if (needsBoxes && !sheets.some(({ hasBoxes }) => hasBoxes))
    throw new Error('The table needs a header row with the columns image, x0, y0, x1, y1.');
  const done = await applySheets(parts, sheets, { source: '', path: file.path }, { arrival: 'chosen' });
  return reportOf(done.photos, done.rows.unused, done.isUsable, [...done.notes, ...notes]);
}

export const importCatalogue = (parts: TableParts, file: TableFile) => importChosen(parts, file, false);

export const importBoxes = (parts: TableParts, file: TableFile) => importChosen(parts, file, true);
