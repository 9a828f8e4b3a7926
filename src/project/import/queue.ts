import { nanoid } from 'nanoid';
import type { Origin, PendingImport } from '../../storage/schema.ts';

export { IMAGE } from '../core/image-files.ts';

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
  isResumed?: boolean;
}

export interface ImportQueue {
  /** The drop that is being handed over. */
  gathering: Dropped[];
  waiting: Source[];
  /** Files of the latest drop that the project had under the same path or id. */
  alreadyThere: number;
}

export const emptyQueue = (): ImportQueue => ({ gathering: [], waiting: [], alreadyThere: 0 });

/** A file of a source, wherever in it it lies. Reading one that cannot be used throws the reason. */
export interface Incoming extends Origin {
  size: number;
  /** Its id is a table's, and not an instrument's. */
  isFromTable?: boolean;
  read: () => Promise<Uint8Array<ArrayBuffer>>;
  /** The file without its bytes in memory, for what is read in pieces. */
  open?: () => Promise<Blob>;
}

/** What the person chose in the preview: the encodings of tables and zips, by `fileKey`, and joins, by `joinKey`. */
export type ImportOptions = Record<string, string | undefined>;

export const fileKey = ({ source, path }: Origin): string => `${source}\n${path}`;
export const joinKey = (file: Origin): string => `${fileKey(file)}\njoin`;

const SYSTEM_PATH =
  /(^|\/)(\.[^/]*|~\$[^/]*|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information|(eh)?thumbs\.db|desktop\.ini|Icon\r|_SUCCESS|compute_vignette\.txt)(\/|$)/i;

export const isSystem = (path: string): boolean => SYSTEM_PATH.test(path);
export const isZip = (path: string): boolean => /\.zip$/i.test(path);
export const isData = (path: string): boolean => /\.(([ct]sv|txt)(\.gz)?|xlsx|npy|h5|hdf5?|parquet)$/i.test(path);

/** macOS writes decomposed names, and some tools start every path with `./` or `/`. */
export const tidy = (path: string): string => path.normalize('NFC').replace(/^(\.{0,2}\/)+/, '');

/** With its slash, or empty. */
export const folderPath = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The dropped item that a path starts with. */
export const topOf = (path: string): string => path.split('/', 1)[0];

/**
 * Paths count from inside a folder or zip that was dropped alone, or with only tables beside it; otherwise they keep
 * the dropped item's name.
 */
export function sourcesOf(dropped: Dropped[], options: ImportOptions = {}): Source[] {
  const items = dropped.filter(({ path }) => path.includes('/') || !isData(path));
  const alone = items.every(({ path }) => topOf(path) === topOf(items[0].path));
  const name = alone && items.length > 0 ? tidy(topOf(items[0].path)) : '';
  const files = dropped
    .map(({ path, file }) => ({ path: tidy(alone ? path.slice(path.indexOf('/') + 1) : path), file }))
    .filter(({ path }) => !isSystem(path));

  const progress = (source: string, total: number, prefix = '') => ({
    id: nanoid(),
    source,
    done: 0,
    total,
    prefix,
    options,
  });
  const loose = files.filter(({ path, file }) => !file || !isZip(path));
  const zips = files.flatMap(({ path, file }) => {
    if (!file || !isZip(path)) return [];
    if (path === name) return { content: file, progress: progress(path, 0) };
    // A source is a sample, so its name does not depend on what else was dropped.
    return { content: file, progress: progress(name ? `${name}/${path}` : path, 0, `${path}/`) };
  });
  const folder = items[0]?.path.includes('/') ? name : '';
  return loose.length > 0 ? [{ content: loose, progress: progress(folder, loose.length) }, ...zips] : zips;
}
