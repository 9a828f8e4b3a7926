import type { TableFile } from '../../formats/table-rows.ts';
import { stopWaiting } from './attaching.ts';
import { discardFiles, gatherFiles, importFiles, leaveOutSuspect, retrySuspect, surveyFiles } from './importing.ts';
import type { Importing } from './parts.ts';
import { exportImportReport, importReport, reportDetails } from './report.ts';
import { undecodedTable } from './undecoded.ts';

export const importCommands = {
  gatherFiles,
  surveyFiles,
  discardFiles,
  importFiles,
  importReport,
  reportDetails,
  exportImportReport,
  dismissReports: ({ imports }: Importing<'imports'>) => imports.dismissReports(),
  retrySuspect,
  leaveOutSuspect,
  undecodedTable: (_: unknown, source: string, file: TableFile) => undecodedTable(source, file),
  forgetImport: ({ imports }: Importing<'imports'>, id: string) => imports.end(id),
  forgetAttachment: stopWaiting,
};
