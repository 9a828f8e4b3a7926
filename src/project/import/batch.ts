import { createSHA256 } from 'hash-wasm';
import pLimit from 'p-limit';
import type { Stretch } from '../../images/convert.ts';
import { readHeader, type Header } from '../../images/header.ts';
import type { Batch, NewImage } from '../../storage/image-store.ts';
import type { Origin } from '../../storage/schema.ts';
import { messageOf } from '../jobs.ts';
import type { Project } from '../project.ts';
import type { Incoming } from './queue.ts';

export const LARGEST_FILE_BYTES = 256e6;
const READS_AT_ONCE = 16;

interface Read extends Origin {
  bytes: Uint8Array<ArrayBuffer>;
  /** Of the bytes, and of the id if there is one. */
  hash: bigint;
  idHash?: bigint;
  header: Header;
  read: Incoming['read'];
}

export type Reading = Read | (Origin & { reason: string });

export async function readFiles(files: Incoming[]): Promise<Reading[]> {
  const sha256 = await createSHA256();
  const hashOf = (data: Uint8Array | string) => BigInt(`0x${sha256.init().update(data).digest().slice(0, 16)}`);
  return pLimit(READS_AT_ONCE).map(files, async ({ source, path, id, size, read }) => {
    try {
      if (size > LARGEST_FILE_BYTES) throw new Error(`Over the limit of ${LARGEST_FILE_BYTES / 1e6} MB for one file`);
      const bytes = await read();
      const header = readHeader(bytes);
      return {
        source,
        path,
        id,
        bytes,
        header,
        read,
        hash: hashOf(bytes),
        idHash: id ? hashOf(`object_id ${id}`) : undefined,
      };
    } catch (error) {
      return { source, path, reason: messageOf(error) };
    }
  });
}

const STRETCH_SAMPLE = 48;

/** One stretch serves the whole project, so that grey values stay comparable. The first deep images set it. */
export async function findStretch(project: Project, files: Incoming[], readings: Reading[]): Promise<void> {
  const isDeep = (reading: Reading): reading is Read =>
    'header' in reading && !!reading.header.foreign && reading.header.type !== 'image/heic';
  const rangeOf = ({ bytes, header }: Read) => project.machine.rangeOf(bytes, header).catch(() => undefined);
  if (project.settings.stretch) return;
  const first = (await Promise.all(readings.filter(isDeep).map(rangeOf))).filter((range) => !!range);
  if (first.length === 0) return;
  const step = Math.ceil(files.length / STRETCH_SAMPLE);
  const ranges: Stretch[] = first;
  for (const file of files.filter((_, i) => i % step === 0))
    for (const reading of (await readFiles([file])).filter(isDeep)) ranges.push((await rangeOf(reading)) ?? first[0]);
  await project.configure({
    stretch: [Math.min(...ranges.map(([low]) => low)), Math.max(...ranges.map(([, high]) => high))],
  });
}

/** Bytes that a browser can show. */
async function showable({ machine, settings }: Project, bytes: Read['bytes'], header: Header) {
  return header.foreign ? machine.convert(bytes, header, settings.stretch) : bytes;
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
