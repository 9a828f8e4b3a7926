import { sum } from 'd3-array';
import { zipEntries, type ZipEntry } from '../../formats/zip.ts';
import type { Origin } from '../../storage/schema.ts';
import { messageOf } from '../jobs.ts';
import { isSystem, isZip, tidy, type Incoming, type Source } from './queue.ts';

export const MOST_OBJECTS = 3_000_000;
const DEEPEST_ZIP = 3;
/** A file inside a zip is unpacked in memory. */
const LARGEST_PACKED_FILE = 2e9;
/** Images hardly compress and tables about tenfold, so a zip past both of these is a trap or a mistake. */
const [MOST_EXPANSION, FREE_EXPANSION_BYTES] = [200, 2e9];

export const unusable = ({ source, path }: Origin, reason: string): Incoming => ({
  source,
  path,
  size: 0,
  read: () => Promise.reject(new Error(reason)),
});

export async function blobOf({ file, size, read }: Incoming): Promise<Blob> {
  if (!file && size > LARGEST_PACKED_FILE) throw new Error('Over the limit of 2 GB inside a zip; unpack the zip first');
  return file ?? new Blob([await read()]);
}

async function readFile(file: Blob | undefined): Promise<Uint8Array<ArrayBuffer>> {
  const buffer = await file?.arrayBuffer().catch(() => undefined);
  if (!buffer) throw new Error('Could not be opened: it was moved, changed or locked');
  return new Uint8Array(buffer);
}

class OverLimit extends Error {}

/** What is left for a dropped zip and all those inside it. */
interface Allowance {
  bytes: number;
  files: number;
}

/** A drop is listed to show what it holds, and then again to import it. */
const listed = new WeakMap<Blob, ZipEntry[]>();

async function listZip(zip: Incoming, prefix: string, depth: number, left: Allowance): Promise<Incoming[]> {
  if (depth > DEEPEST_ZIP) return [unusable(zip, `Zips may lie only ${DEEPEST_ZIP} deep; unpack the outer one first`)];
  let entries: ZipEntry[];
  try {
    const blob = await blobOf(zip);
    entries =
      listed.get(blob) ??
      (await zipEntries(blob, (count) => {
        if (count > left.files)
          throw new OverLimit(`Over the limit of ${MOST_OBJECTS / 1e6} million objects a project`);
      }).catch((cause: unknown) => {
        throw cause instanceof OverLimit ? cause : new Error('Not a zip, or damaged or cut short', { cause });
      }));
    listed.set(blob, entries);
  } catch (error) {
    if (error instanceof OverLimit) throw error;
    return [unusable(zip, messageOf(error))];
  }
  left.files -= entries.length;
  if ((left.bytes -= sum(entries, ({ size }) => size)) < 0)
    throw new OverLimit(`It unpacks to over 2 GB, and more than ${MOST_EXPANSION} times its own size`);

  const files: Incoming[] = [];
  for (const { path: inner, size, read } of entries) {
    const file = { source: zip.source, path: prefix + tidy(inner), size, read };
    if (isSystem(file.path)) continue;
    if (!isZip(file.path)) files.push(file);
    else for (const nested of await listZip(file, `${file.path}/`, depth + 1, left)) files.push(nested);
  }
  return files;
}

/** Every file of a source, with those of inner zips in their place. */
export async function listFiles({ content, progress: { source, prefix } }: Source): Promise<Incoming[]> {
  const incoming = (path: string, file?: Blob) => ({
    source,
    path,
    file,
    size: file?.size ?? 0,
    read: () => readFile(file),
  });
  if (Array.isArray(content)) return content.map(({ path, file }) => incoming(path, file));
  const zip = incoming(source, content);
  // Folders are entries too, so there is room for as many again.
  const left = { bytes: Math.max(FREE_EXPANSION_BYTES, MOST_EXPANSION * content.size), files: 2 * MOST_OBJECTS };
  return listZip(zip, prefix, 1, left).catch((error: unknown) => [unusable(zip, messageOf(error))]);
}
