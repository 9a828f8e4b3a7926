import type { Database } from '../../storage/database.ts';
import type { Origin, PendingImport } from '../../storage/schema.ts';
import { fileKey } from './queue.ts';

// A tab that runs out of memory is killed without a word. So a note is stored before a file that could do that is read,
// and removed after. A note that is still there when the project opens holds that file back until the person asks.

type Images = Database<'images'>;

const noteId = (file: Origin) => `reading ${fileKey(file)}`;

export const isNote = ({ suspect }: PendingImport): boolean => suspect !== undefined;

export function clearSuspicion(database: Images, files: Origin[]): Promise<void> {
  return database.write(['imports'], (writing) =>
    files.map((file) => writing.objectStore('imports').delete(noteId(file))),
  );
}

export async function guarded<Result>(database: Images, file: Origin, read: () => Promise<Result>): Promise<Result> {
  const note = { id: noteId(file), source: file.source, suspect: file.path, done: 0, total: 0, prefix: '' };
  await database.write(['imports'], (writing) => [writing.objectStore('imports').put(note, note.id)]);
  return read().finally(() => clearSuspicion(database, [file]));
}

export async function listSuspects(database: Images): Promise<Origin[]> {
  const notes = (await database.read.getAll('imports')).filter(isNote);
  return notes.map(({ source, suspect }) => ({ source, path: suspect! }));
}
