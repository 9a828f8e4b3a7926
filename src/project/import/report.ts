import { writeCsv, type Cell } from '../../formats/csv.ts';
import { originOf } from '../../storage/import-store.ts';
import type { FileReport, Origin, PendingImport, ReportDetails, Skipped } from '../../storage/schema.ts';
import { OUTCOMES } from './accounting.ts';
import type { Importing } from './parts.ts';
import { fileKey } from './queue.ts';

const SHOWN_MISSING = 1000;
const SHOWN_ROWS = 200;

export interface ImportReport {
  skipped: Skipped[];
  /** One for each table, set of features and tree. */
  files: FileReport[];
  alreadyThere: number;
  /** Imports that a reload cut short, and that need their files again. */
  interrupted: PendingImport[];
  /** Files whose reading was cut short, perhaps by a crash that they caused. */
  suspects: Origin[];
  /** How many images the decisions speak of that are not here. */
  awaited: number;
  /** Tables, features and trees with objects that have no image here, and the first of those. */
  unmatched: { key: [source: string, path: string]; objects: number; ids: string[] }[];
}

export async function interruptedImports({ imports, importQueue }: Importing<'imports' | 'importQueue'>) {
  const waiting = importQueue.waiting.map(({ progress }) => progress.id);
  return (await imports.pending()).filter(({ id }) => !waiting.includes(id));
}

export async function importReport(
  parts: Importing<'imports' | 'importQueue' | 'importTarget' | 'jobs'>,
): Promise<ImportReport> {
  const { imports, importQueue, importTarget, jobs } = parts;
  const isImporting = jobs.has('import');
  // A file that is being read at this moment would seem a suspect too.
  const suspects = isImporting ? [] : await imports.suspects();
  const heldSources = suspects.map(({ source }) => source);
  const unmatched = (await imports.attachments()).flatMap((attachment): ImportReport['unmatched'] => {
    if (!attachment.missing) return [];
    const { source, path } = originOf(attachment);
    const ids = attachment.missing.slice(0, SHOWN_MISSING).map(([id]) => id);
    return [{ key: [source, path], objects: attachment.missing.length, ids }];
  });
  return {
    skipped: await imports.skipped(),
    files: await imports.reports(),
    alreadyThere: importQueue.alreadyThere,
    interrupted: (await interruptedImports(parts)).filter(({ source }) => !heldSources.includes(source)),
    suspects,
    awaited: isImporting ? 0 : importTarget.countAwaited(),
    unmatched,
  };
}

/** The first of what a file's report lists. Rows that were left out come first, since they need the person most. */
export async function reportDetails({ imports }: Importing<'imports'>, file: Origin): Promise<ReportDetails> {
  const { problems = [], unused = [] } = (await imports.reportDetails(file)) ?? {};
  const firstRows = OUTCOMES.toReversed().flatMap((outcome) =>
    unused.filter((row) => row.outcome === outcome).slice(0, SHOWN_ROWS),
  );
  return { problems: problems.slice(0, SHOWN_ROWS), unused: firstRows.slice(0, SHOWN_ROWS) };
}

async function* reportRows({ imports }: Importing<'imports'>): AsyncGenerator<Cell[][]> {
  const reports = await imports.reports();
  for (const { source, path, counts } of reports) {
    const { problems = [], unused = [] } = (await imports.reportDetails({ source, path })) ?? {};
    const total = counts && OUTCOMES.map((outcome) => `${counts[outcome]} ${outcome}`).join(', ');
    if (total) yield [[source, path, '', '', '', 'total', total]];
    yield problems.map((problem) => [source, path, '', '', '', 'note', problem]);
    yield unused.map(({ sheet, line, name, outcome, reason }) => [source, path, sheet, line, name, outcome, reason]);
  }
  const counted = new Set(reports.filter(({ counts }) => counts).map(fileKey));
  for (const attachment of await imports.attachments()) {
    const { source, path } = originOf(attachment);
    if (counted.has(fileKey({ source, path }))) continue;
    yield (attachment.missing ?? []).map(([id]) => [source, path, '', '', id, 'waiting', 'Its image is not here.']);
  }
  const reported = new Set(reports.map(fileKey));
  const skipped = (await imports.skipped()).filter((file) => !reported.has(fileKey(file)));
  yield skipped.map(({ source, path, reason }) => [source, path, '', '', '', 'skipped', reason]);
}

/** Every row and file that was not used, with the reason. */
export function exportImportReport(parts: Importing<'imports'>): Promise<Blob> {
  return writeCsv(['source', 'file', 'sheet', 'row', 'names', 'outcome', 'reason'], reportRows(parts), 'spreadsheet');
}
