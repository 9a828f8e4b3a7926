import { readHeader, type Header } from '../../images/header.ts';
import type { Batch, NewImage } from '../../storage/image-store.ts';
import { messageOf } from '../core/jobs.ts';
import type { Project } from '../project.ts';
import type { Read, Reading } from './reading.ts';
import { stretchesOf } from './stretching.ts';

/** Bytes that a browser can show. */
async function showable(project: Project, bytes: Read['bytes'], header: Header) {
  return header.foreign ? project.machine.convert(bytes, header, stretchesOf(project)) : bytes;
}

async function inspect(project: Project, key: bigint, reading: Read): Promise<NewImage | { reason: string }> {
  try {
    const bytes = await showable(project, reading.bytes, reading.header);
    const header = bytes === reading.bytes ? reading.header : readHeader(bytes);
    const result = await project.machine.inspect(bytes, header, !!project.linkOriginal);
    return 'reason' in result
      ? result
      : { ...reading, key, bytes, ...result, facts: await project.readFacts?.(reading.bytes) };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

/** An object is its id where it has one, and otherwise its bytes. Bytes that came earlier without an id stay that image. */
function keyOf({ images }: Project, { hash, idHash }: Read): bigint {
  if (idHash && images.find(idHash) !== undefined) return idHash;
  if (images.find(hash) !== undefined) return hash;
  return idHash ?? images.keyOfBytes(hash) ?? hash;
}

/** Sorts what was read into new images, further paths to known ones, and files that cannot be used. */
export async function sift(project: Project, readings: Reading[]) {
  const { images, importQueue } = project;
  const batch: Omit<Batch, 'progress'> = { images: [], copies: [], skipped: [] };
  const fresh = new Map<bigint, Promise<NewImage | { reason: string }>>();
  const keys = readings.map((reading) => {
    if ('reason' in reading) return 0n;
    const [key, { read, header }] = [keyOf(project, reading), reading];
    project.linkOriginal?.(key, async () => showable(project, await read(), header));
    if (!fresh.has(key) && images.find(key) === undefined) fresh.set(key, inspect(project, key, reading));
    return key;
  });
  await Promise.all(fresh.values());

  const placed = new Set<bigint>();
  for (const [i, reading] of readings.entries()) {
    const [key, { source, path, id }] = [keys[i], reading];
    const first = 'reason' in reading ? reading : await (fresh.get(key) ?? images.origin(images.find(key)!));
    if ('reason' in first) {
      batch.skipped.push({ source, path, reason: first.reason });
    } else if (fresh.has(key) && !placed.has(key)) {
      placed.add(key);
      batch.images.push(first as NewImage);
    } else if (id && first.id === id) {
      importQueue.alreadyThere++;
      if (!fresh.has(key) && 'hash' in reading && images.hashOf(images.find(key)!) !== reading.hash)
        batch.skipped.push({
          source,
          path,
          reason: `The project has another image of the object ${id}, and keeps that one`,
        });
    } else if (first.path === path || (await images.hasCopy(key, path))) {
      importQueue.alreadyThere++;
    } else {
      batch.copies.push({ source, path, key, ...(id && { id }) });
      batch.skipped.push({ source, path, reason: `Duplicate of ${first.path}` });
    }
  }
  return batch;
}
