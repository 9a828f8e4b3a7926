import { readHeader, type Header } from '../../images/header.ts';
import type { Batch, ImageStore, NewImage } from '../../storage/image-store.ts';
import { messageOf } from '../core/jobs.ts';
import type { Importing } from './parts.ts';
import type { Read, Reading } from './reading.ts';
import { stretchesOf } from './stretching.ts';

type Decoding = Importing<'machine' | 'settings' | 'importTarget'>;
type Decoded = NewImage | { reason: string };

/** Bytes that a browser can show. */
async function showable({ machine, settings }: Decoding, bytes: Read['bytes'], header: Header) {
  return header.foreign ? machine.convert(bytes, header, stretchesOf(settings)) : bytes;
}

async function decode(parts: Decoding, key: bigint, reading: Read): Promise<Decoded> {
  const { machine, importTarget } = parts;
  try {
    const bytes = await showable(parts, reading.bytes, reading.header);
    const header = bytes === reading.bytes ? reading.header : readHeader(bytes);
    const inspection = await machine.inspect(bytes, header, !!importTarget.linkOriginal);
    if ('reason' in inspection) return inspection;
    return { ...reading, ...inspection, key, bytes, facts: await importTarget.readFacts?.(reading.bytes) };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

/** An object is its id where it has one, and otherwise its bytes. Bytes that came earlier without an id stay that image. */
function keyOf(images: ImageStore, { hash, idHash }: Read): bigint {
  if (idHash && images.find(idHash) !== undefined) return idHash;
  if (images.find(hash) !== undefined) return hash;
  return idHash ?? images.keyOfBytes(hash) ?? hash;
}

/** Decodes, all at once, the first file of each key that the project does not have. */
async function decodeNew(parts: Decoding & Importing<'images'>, readings: Reading[]): Promise<Map<bigint, Decoded>> {
  const decoding = new Map<bigint, Promise<[bigint, Decoded]>>();
  for (const reading of readings) {
    if ('reason' in reading) continue;
    const key = keyOf(parts.images, reading);
    const { read, header } = reading;
    parts.importTarget.linkOriginal?.(key, async () => showable(parts, await read(), header));
    if (decoding.has(key) || parts.images.find(key) !== undefined) continue;
    decoding.set(
      key,
      decode(parts, key, reading).then((decoded) => [key, decoded]),
    );
  }
  return new Map(await Promise.all(decoding.values()));
}

/** Sorts what was read into new images, further paths to known ones, and files that cannot be used. */
export async function triage(parts: Decoding & Importing<'images' | 'importQueue'>, readings: Reading[]) {
  const { images, importQueue } = parts;
  const found: Omit<Batch, 'progress'> = { images: [], copies: [], skipped: [] };
  const skip = ({ source, path }: Reading, reason: string) => found.skipped.push({ source, path, reason });
  const decoded = await decodeNew(parts, readings);
  const placed = new Set<bigint>();

  async function place(reading: Read): Promise<unknown> {
    const { source, path, id } = reading;
    const key = keyOf(images, reading);
    const fresh = decoded.get(key);
    if (fresh && 'reason' in fresh) return skip(reading, fresh.reason);
    if (fresh && !placed.has(key)) {
      placed.add(key);
      return found.images.push(fresh);
    }
    const first = fresh ?? (await images.origin(images.find(key)!));
    if (id && first.id === id) {
      importQueue.alreadyThere++;
      const hasOtherBytes = !fresh && images.hashOf(images.find(key)!) !== reading.hash;
      if (hasOtherBytes) skip(reading, `The project has another image of the object ${id}, and keeps that one`);
    } else if (first.path === path || (await images.hasCopy(key, path))) {
      importQueue.alreadyThere++;
    } else {
      found.copies.push({ source, path, key, ...(id && { id }) });
      skip(reading, `Duplicate of ${first.path}`);
    }
  }

  for (const reading of readings) {
    if ('reason' in reading) skip(reading, reading.reason);
    else await place(reading);
  }
  return found;
}
