import { deleteDB, openDB } from 'idb';
import type { Part } from './migrations.ts';

// A restore fills its databases over many transactions. An empty database marks it as unfinished until the last, so
// that one which a reload cut short is never taken for a project.

export interface Unfinished {
  id: string;
  /** The databases that the restore fills. */
  parts: Part[];
}

const nameOf = ({ id, parts }: Unfinished) => `baleen-restoring/${id}/${parts.join('+')}`;

export async function markUnfinished(restore: Unfinished): Promise<void> {
  (await openDB(nameOf(restore))).close();
}

export const markFinished = (restore: Unfinished): Promise<void> => deleteDB(nameOf(restore));

export async function listUnfinished(): Promise<Unfinished[]> {
  return (await indexedDB.databases()).flatMap(({ name }) => {
    const [, id, parts] = name?.match(/^baleen-restoring\/(.+)\/(.+)$/) ?? [];
    return id ? { id, parts: parts.split('+') as Part[] } : [];
  });
}
