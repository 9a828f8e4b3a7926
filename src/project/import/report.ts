import { originOf } from '../../storage/import-store.ts';
import type { Origin, PendingImport, Skipped } from '../../storage/schema.ts';
import type { Importing } from './parts.ts';

const SHOWN_MISSING = 1000;

export interface ImportReport {
  skipped: Skipped[];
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
    alreadyThere: importQueue.alreadyThere,
    interrupted: (await interruptedImports(parts)).filter(({ source }) => !heldSources.includes(source)),
    suspects,
    awaited: isImporting ? 0 : importTarget.countAwaited(),
    unmatched,
  };
}
