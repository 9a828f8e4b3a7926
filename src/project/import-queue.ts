import { nanoid } from 'nanoid';
import { zipEntries } from '../formats/zip.ts';
import type { Origin, PendingImport } from '../storage/schema.ts';

/** A file as a person gave it, with its path from the dropped item on: `folder/inner/a.jpg`, or just `a.jpg`. */
export interface Dropped {
  path: string;
  /** Missing where the browser was refused the file, or the folder. */
  file: Blob | undefined;
}

/** One zip, or all the loose files of one drop. */
export interface Source {
  progress: PendingImport;
  content: Blob | Dropped[];
}

export interface ImportQueue {
  /** The drop that is being handed over. */
  gathering: Dropped[];
  waiting: Source[];
  tables: Dropped[];
  /** Files of the latest drop that the project had under the same path. */
  alreadyThere: number;
}

export interface Incoming extends Origin {
  size: number;
  /** How much of the source is done once this file is, and out of how much. */
  position: number;
  total: number;
  read: () => Promise<Uint8Array<ArrayBuffer>>;
}

const SYSTEM_PATH =
  /(^|\/)(\.[^/]*|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information|(eh)?thumbs\.db|desktop\.ini|Icon\r)(\/|$)/i;

export const isZip = (path: string): boolean => /\.zip$/i.test(path);

/** macOS writes decomposed names, and some tools start every path with `./` or `/`. */
const tidy = (path: string) => path.normalize('NFC').replace(/^(\.{0,2}\/)+/, '');

const top = (path: string) => path.split('/', 1)[0];

/** Paths count from inside a folder or zip that was dropped alone; otherwise they keep the dropped item's name. */
export function sourcesOf(dropped: Dropped[]): Source[] {
  const alone = dropped.every(({ path }) => top(path) === top(dropped[0].path));
  const name = alone && dropped.length > 0 ? tidy(top(dropped[0].path)) : '';
  const files = dropped
    .map(({ path, file }) => ({ path: tidy(alone ? path.slice(path.indexOf('/') + 1) : path), file }))
    .filter(({ path }) => !SYSTEM_PATH.test(path));
  const progress = (source: string, total: number, prefix = '') => ({ id: nanoid(), source, done: 0, total, prefix });

  const loose = files.filter(({ path, file }) => !file || !isZip(path));
  const zips = files.flatMap(({ path, file }) =>
    file && isZip(path) ? [{ content: file, progress: progress(path, 0, path === name ? '' : `${path}/`) }] : [],
  );
  const folder = loose[0]?.path === name ? '' : name;
  return loose.length > 0 ? [{ content: loose, progress: progress(folder, loose.length) }, ...zips] : zips;
}

async function readFile(file: Blob | undefined): Promise<Uint8Array<ArrayBuffer>> {
  const buffer = await file?.arrayBuffer().catch(() => undefined);
  if (!buffer) throw new Error('Could not be opened: it was moved, changed or locked');
  return new Uint8Array(buffer);
}

/** The files of a source that are still to be imported. */
export async function* remainingFiles({ content, progress }: Source): AsyncGenerator<Incoming> {
  const { source, done, prefix } = progress;
  if (Array.isArray(content)) {
    for (let position = done + 1; position <= content.length; position++) {
      const { path, file } = content[position - 1];
      yield { source, path, size: file?.size ?? 0, position, total: content.length, read: () => readFile(file) };
    }
    return;
  }

  try {
    for await (const entry of zipEntries(content)) {
      const path = tidy(entry.path);
      if (entry.position > done && !SYSTEM_PATH.test(path)) yield { ...entry, source, path: prefix + path };
    }
  } catch (cause) {
    const read = () => Promise.reject(new Error('Not a zip, or damaged or cut short', { cause }));
    yield { source, path: source, size: 0, position: done, total: done, read };
  }
}
