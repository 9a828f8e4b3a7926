import { deleteDB } from 'idb';
import type { Part } from './migrations.ts';
import { listUnfinished } from './unfinished.ts';

// There is no list of projects to lose: each is found by the name of its database.

export const databaseName = (project: string, part: Part): string => `baleen/${project}/${part}`;

export const NEWER_FORMAT = 'A newer Baleen saved this project. Update Baleen to open it; nothing was changed.';

export async function storedProjects(): Promise<string[]> {
  const names = (await indexedDB.databases()).map(({ name }) => name);
  const unfinished = (await listUnfinished()).map(({ id }) => id);
  const ids = names.flatMap((name) => name?.match(/^baleen\/(.+)\/decisions$/)?.[1] ?? []);
  return ids.filter((id) => !unfinished.includes(id));
}

/** Decisions go last: they are what lists a project, so an interrupted deletion leaves nothing hidden. */
export async function deleteDatabases(project: string, parts: Part[] = ['images', 'decisions']): Promise<void> {
  for (const part of parts) await deleteDB(databaseName(project, part));
}
