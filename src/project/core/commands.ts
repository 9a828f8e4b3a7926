import type { Backup, Settings, Stamp } from '../../storage/schema.ts';
import type { JobKind } from './jobs.ts';
import type { Core } from './parts.ts';
import { describePublication, publicationOf } from './publication.ts';
import type { CommonSettings } from './settings.ts';
import { thumbnails } from './thumbnails.ts';

interface Journalled {
  settings: CommonSettings;
  journal: { stamps: Pick<Stamp, 'time' | 'at'>[]; returnTo(time: number): Promise<boolean> };
}

export interface BackupStatus {
  latest?: Backup;
  /** Since when there has been work that the latest backup lacks. */
  unsavedSince?: number;
}

async function backupStatus({
  latestBackup,
  settings,
  journal,
}: Journalled & Core<'latestBackup'>): Promise<BackupStatus> {
  const latest = await latestBackup.get();
  // What a lesson came with is safe in its file.
  const { lesson = 0, revised = 0 } = settings.current;
  const savedAt = latest?.at ?? 0;
  const unsaved = journal.stamps.find(({ time, at }) => time > lesson && at > savedAt);
  return { latest, unsavedSince: unsaved?.at ?? (revised > savedAt ? revised : undefined) };
}

export const coreCommands = {
  thumbnails,
  backupStatus,
  publication: publicationOf,
  describePublication,
  resetLesson: ({ journal, settings }: Journalled) => journal.returnTo(settings.current.lesson ?? Infinity),
  configure: (
    { settings }: Pick<Journalled, 'settings'>,
    change: Partial<Pick<Settings, 'name' | 'seed' | 'person'>>,
  ) => settings.revise(change),
  computePath: async ({ machine }: Core<'machine'>) => (await machine.compute()).path,
  jobStatuses: ({ jobs }: Core<'jobs'>) => jobs.statuses,
  pause: ({ jobs }: Core<'jobs'>, kind: JobKind) => jobs.pause(kind),
  resume: ({ jobs }: Core<'jobs'>, kind: JobKind) => jobs.resume(kind),
  cancel: ({ jobs }: Core<'jobs'>, kind: 'train' | 'doubt' | 'teach' | 'predict' | 'compare' | 'export') =>
    jobs.stop(kind),
  finished: ({ jobs }: Core<'jobs'>, ...kinds: JobKind[]) => jobs.finished(...kinds),
};
