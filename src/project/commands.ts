import type { TableFile } from '../formats/table-rows.ts';
import type { SortSettings } from '../storage/schema.ts';
import { forgetAttachment } from './import/attaching.ts';
import {
  discardFiles,
  forgetImport,
  gatherFiles,
  importFiles,
  importReport,
  leaveOutSuspect,
  retrySuspect,
  surveyFiles,
} from './import/importing.ts';
import { undecodedTable } from './import/undecoded.ts';
import type { JobKind } from './core/jobs.ts';
import { matchCommands } from './match/commands.ts';
import type { Project } from './project.ts';
import { backupStatus } from './library/project-list.ts';
import { sortCommands } from './sort/commands.ts';
import { exportAnswers, mergeAnswers } from './core/team.ts';
import { thumbnails } from './core/thumbnails.ts';

const shared = {
  ...{ gatherFiles, surveyFiles, discardFiles, importFiles, importReport, forgetImport, forgetAttachment },
  ...{ exportAnswers, mergeAnswers, thumbnails, backupStatus },
  retrySuspect,
  leaveOutSuspect,
  undecodedTable: (_: Project, source: string, file: TableFile) => undecodedTable(source, file),
  resetLesson: ({ journal, settings }: Project) => journal.returnTo(settings.lesson ?? Infinity),
  configure: (
    project: Project,
    change: Partial<Pick<SortSettings, 'name' | 'seed' | 'dimensions' | 'clickLearning' | 'countColumns'>>,
  ) => project.configure(change),
  computePath: async ({ machine }: Project) => (await machine.compute()).path,
  pause: ({ jobs }: Project, kind: JobKind) => jobs.pause(kind),
  resume: ({ jobs }: Project, kind: JobKind) => jobs.resume(kind),
  cancel: ({ jobs }: Project, kind: 'train' | 'compare' | 'export') => jobs.stop(kind),
  finished: ({ jobs }: Project, ...kinds: JobKind[]) => jobs.finished(...kinds),
};

/** Everything that a screen, a test or a benchmark can ask of an open project. */
const commands = { sort: { ...shared, ...sortCommands }, match: { ...shared, ...matchCommands } };

export type Kind = keyof typeof commands;

type Bound<Table> = {
  [Name in keyof Table]: Table[Name] extends (project: never, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Promise<Awaited<Result>>
    : never;
};

/** The commands as seen from another thread: bound to the open project, and asynchronous. */
export type Commands<Of extends Kind = Kind> = {
  sort: Bound<typeof commands.sort>;
  match: Bound<typeof commands.match>;
}[Of];

export function runCommand(project: Project, name: string, rest: unknown[]): unknown {
  const table = commands[project.settings.kind] as unknown as Record<
    string,
    (project: Project, ...rest: unknown[]) => unknown
  >;
  if (!Object.hasOwn(table, name)) throw new Error(`A ${project.settings.kind} project cannot do “${name}”.`);
  return table[name](project, ...rest);
}
