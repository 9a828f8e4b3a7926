import type { TableFile } from '../../formats/table-rows.ts';
import { discardFiles, gatherFiles, importFiles, leaveOutSuspect, retrySuspect, surveyFiles } from './importing.ts';
import type { Importing } from './parts.ts';
import { importReport } from './report.ts';
import { undecodedTable } from './undecoded.ts';

export const importCommands = {
  gatherFiles,
  surveyFiles,
  discardFiles,
  importFiles,
  importReport,
  retrySuspect,
  leaveOutSuspect,
  undecodedTable: (_: unknown, source: string, file: TableFile) => undecodedTable(source, file),
  forgetImport: ({ imports }: Importing<'imports'>, id: string) => imports.end(id),
  forgetAttachment: ({ imports }: Importing<'imports'>, [source, path]: [string, string]) =>
    imports.forgetAttachment({ source, path }),
};
