import { group, sum } from 'd3-array';
import { decoderFor } from '../../formats/encodings.ts';
import { unpack, withSlashes, zipEntries, type ZipEntry } from '../../formats/zip.ts';
import type { Origin } from '../../storage/schema.ts';
import { messageOf } from '../core/jobs.ts';
import {
  fileKey,
  IMAGE,
  isSystem,
  isZip,
  tidy,
  topOf,
  type ImportOptions,
  type Incoming,
  type Source,
} from './queue.ts';

export const MOST_OBJECTS = 3_000_000;
const DEEPEST_ZIP = 3;
/** A table or a zip inside a zip is unpacked into the browser's temporary storage. */
const LARGEST_PACKED_FILE = 2e9;
/** Images hardly compress and tables about tenfold, so whatever grows this much is a trap or a mistake. */
const MOST_EXPANSION = 200;
/** Below these sizes, of a whole zip and of one file in it, any growth does no harm. */
const HARMLESS_ZIP_BYTES = 2e9;
const HARMLESS_FILE_BYTES = 256e6;

const unnamed = (files: number) =>
  `The names of ${files} of its files are not UTF-8, so those were left out. Drop it again and choose the encoding`;

export const unusable = ({ source, path }: Origin, reason: string): Incoming => ({
  source,
  path,
  size: 0,
  read: () => Promise.reject(new Error(reason)),
});

export const blobOf = async ({ open, read }: Incoming): Promise<Blob> => (open ? open() : new Blob([await read()]));

async function readFile(file: Blob | undefined): Promise<Uint8Array<ArrayBuffer>> {
  const buffer = await file?.arrayBuffer().catch(() => undefined);
  if (!buffer) throw new Error('Could not be opened: it was moved, changed or locked');
  return new Uint8Array(buffer);
}

async function unpackWithinLimits(entry: ZipEntry): Promise<Blob> {
  if (entry.size > LARGEST_PACKED_FILE) throw new Error('Over the limit of 2 GB inside a zip; unpack the zip first');
  if (entry.size > Math.max(HARMLESS_FILE_BYTES, MOST_EXPANSION * entry.compressedSize))
    throw new Error(`Over the limit for a file in a zip: it unpacks to more than ${MOST_EXPANSION} times its size`);
  return unpack(entry);
}

class OverLimit extends Error {}

/** Hears of each zip whose names are not UTF-8. */
export type OnUnmarkedNames = (zip: Origin, names: Uint8Array[]) => void;

/** A dropped zip and all those inside it. */
interface Walk {
  bytesLeft: number;
  filesLeft: number;
  options: ImportOptions;
  onUnmarkedNames?: OnUnmarkedNames;
}

/** A drop is listed to show what it holds, and then again to import it. */
const listed = new WeakMap<Blob, ZipEntry[]>();

async function entriesOf(zip: Incoming, walk: Walk): Promise<ZipEntry[]> {
  const blob = await blobOf(zip);
  function checkCount(count: number) {
    if (count > walk.filesLeft)
      throw new OverLimit(`Over the limit of ${MOST_OBJECTS / 1e6} million objects a project`);
  }
  const entries =
    listed.get(blob) ??
    (await zipEntries(blob, checkCount).catch((cause: unknown) => {
      throw cause instanceof OverLimit ? cause : new Error('Not a zip, or damaged or cut short', { cause });
    }));
  listed.set(blob, entries);
  return entries;
}

function nameIn(encoding: string | undefined, bytes: Uint8Array): string | undefined {
  try {
    return encoding && withSlashes(decoderFor(encoding, { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

/** The encoding of the names that the zip does not mark. One program wrote them all, so one choice serves. */
function namesEncodingOf(zip: Origin, entries: ZipEntry[], walk: Walk): string | undefined {
  const names = entries.flatMap(({ unmarkedName, path }) => (unmarkedName && !isSystem(path) ? [unmarkedName] : []));
  if (names.every((name) => nameIn('utf-8', name))) return 'utf-8';
  walk.onUnmarkedNames?.(zip, names);
  return walk.options[fileKey(zip)];
}

async function listZip(zip: Incoming, prefix: string, depth: number, walk: Walk): Promise<Incoming[]> {
  if (depth > DEEPEST_ZIP) return [unusable(zip, `Zips may lie only ${DEEPEST_ZIP} deep; unpack the outer one first`)];
  let entries: ZipEntry[];
  try {
    entries = await entriesOf(zip, walk);
  } catch (error) {
    if (error instanceof OverLimit) throw error;
    return [unusable(zip, messageOf(error))];
  }
  walk.filesLeft -= entries.length;
  walk.bytesLeft -= sum(entries, ({ size }) => size);
  if (walk.bytesLeft < 0)
    throw new OverLimit(`It unpacks to over 2 GB, and more than ${MOST_EXPANSION} times its own size`);

  const encoding = namesEncodingOf(zip, entries, walk);
  const files: Incoming[] = [];
  let unnamedFiles = 0;
  for (const entry of entries) {
    const name = entry.unmarkedName ? nameIn(encoding, entry.unmarkedName) : entry.path;
    const path = prefix + tidy(name ?? entry.path);
    if (isSystem(path)) continue;
    const file: Incoming = { source: zip.source, path, size: entry.size, read: () => entry.read() };
    // A million images would each hold one more function for nothing.
    if (!IMAGE.test(path)) file.open = () => unpackWithinLimits(entry);
    if (!name) unnamedFiles++;
    else if (!isZip(path)) files.push(file);
    else for (const nested of await listZip(file, `${path}/`, depth + 1, walk)) files.push(nested);
  }
  if (unnamedFiles > 0) files.push(unusable(zip, unnamed(unnamedFiles)));
  return files;
}

/** Every file of a source, with those of inner zips in their place. */
export async function listFiles({ content, progress }: Source, onUnmarkedNames?: OnUnmarkedNames) {
  const { source, prefix, options = {} } = progress;
  const incoming = (source: string, path: string, file?: Blob): Incoming => ({
    source,
    path,
    size: file?.size ?? 0,
    read: () => readFile(file),
    open: file && (() => Promise.resolve(file)),
  });
  if (Array.isArray(content)) {
    // Of several folders that were dropped together, each is a source.
    const folders = group(content, ({ path }) => source || (path.includes('/') ? topOf(path) : ''));
    return [...folders].flatMap(([folder, files]) => files.map(({ path, file }) => incoming(folder, path, file)));
  }
  const zip = incoming(source, prefix.slice(0, -1) || source, content);
  const walk = {
    bytesLeft: Math.max(HARMLESS_ZIP_BYTES, MOST_EXPANSION * content.size),
    // Folders are entries too, so there is room for as many again.
    filesLeft: 2 * MOST_OBJECTS,
    options,
    onUnmarkedNames,
  };
  return listZip(zip, prefix, 1, walk).catch((error: unknown) => [unusable(zip, messageOf(error))]);
}
