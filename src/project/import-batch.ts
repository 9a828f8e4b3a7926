import { createSHA256 } from 'hash-wasm';
import pLimit from 'p-limit';
import { readHeader, type Header } from '../images/header.ts';
import type { Batch, NewImage } from '../storage/image-store.ts';
import type { Origin } from '../storage/schema.ts';
import { isZip, type Incoming } from './import-queue.ts';
import { messageOf } from './jobs.ts';
import type { Project } from './project.ts';

export const LARGEST_FILE_BYTES = 256e6;
const READS_AT_ONCE = 16;

/** A file's bytes and key, or why it has none. */
export type Reading = Origin &
  ({ bytes: Uint8Array<ArrayBuffer>; key: bigint; header: Header; read: Incoming['read'] } | { reason: string });

export async function readFiles(files: Incoming[]): Promise<Reading[]> {
  const sha256 = await createSHA256();
  return pLimit(READS_AT_ONCE).map(files, async (file) => {
    const { source, path, size } = file;
    try {
      if (size > LARGEST_FILE_BYTES) throw new Error(`Over the limit of ${LARGEST_FILE_BYTES / 1e6} MB for one file`);
      const bytes = await file.read();
      if (isZip(path)) throw new Error('A zip inside a zip; unpack the outer one first');
      const header = readHeader(bytes);
      const key = BigInt(`0x${sha256.init().update(bytes).digest().slice(0, 16)}`);
      return { source, path, bytes, key, header, read: file.read };
    } catch (error) {
      return { source, path, reason: messageOf(error) };
    }
  });
}

/** Sorts what was read into new images, further paths to known ones, and files that cannot be used. */
export async function sift(project: Project, readings: Reading[]) {
  const { images, machine, importQueue } = project;
  const batch: Omit<Batch, 'progress'> = { images: [], copies: [], skipped: [] };
  const fresh = new Map<bigint, Promise<NewImage | { reason: string }>>();
  for (const reading of readings) {
    if ('reason' in reading) continue;
    project.linkOriginal?.(reading.key, reading.read);
    if (fresh.has(reading.key) || images.find(reading.key) !== undefined) continue;
    const inspection = machine.inspect(reading.bytes, reading.header, !!project.linkOriginal);
    fresh.set(
      reading.key,
      inspection.then((result) => ('reason' in result ? result : { ...reading, ...result })),
    );
  }
  await Promise.all(fresh.values());

  const placed = new Set<bigint>();
  for (const reading of readings) {
    const { source, path } = reading;
    const first =
      'reason' in reading ? reading : await (fresh.get(reading.key) ?? images.origin(images.find(reading.key)!));
    if ('reason' in first) {
      batch.skipped.push({ source, path, reason: first.reason });
    } else if ('key' in reading) {
      const { key } = reading;
      if (fresh.has(key) && !placed.has(key)) {
        placed.add(key);
        batch.images.push(first as NewImage);
      } else if (first.path === path || (await images.hasCopy(key, path))) {
        importQueue.alreadyThere++;
      } else {
        batch.copies.push({ source, path, key });
        batch.skipped.push({ source, path, reason: `Duplicate of ${first.path}` });
      }
    }
  }
  return batch;
}
