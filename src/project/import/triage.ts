import { readHeader, type Header } from '../../images/header.ts';
import type { Batch, NewImage } from '../../storage/image-store.ts';
import type { StoredFile } from '../../storage/file-store.ts';
import { messageOf } from '../core/jobs.ts';
import { isSamePlace, type Identifier, type Identity } from './identity.ts';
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

/** Decodes, all at once, the first file of each key that the project does not have. */
async function decodeNew(parts: Decoding & Importing<'images'>, identities: Map<Read, Identity>) {
  const decoding = new Map<bigint, Promise<[bigint, Decoded]>>();
  for (const [reading, { key }] of identities) {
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

/** What the bundles of one source share. */
export interface Intake {
  identifier: Identifier;
  /** Files that the project had without an id, and that came with one this time. */
  newIds: Map<StoredFile, string>;
  /** Hears of each file that the project has from a folder or zip of another name. */
  onElsewhere(source: string, holder: string): void;
  /** Hears of each file that brought no new image, with the path that the project has it under. */
  onKnown(source: string, key: bigint, path: string): void;
}

/** Sorts what was read into new images, further paths to known ones, and files that cannot be used. */
export async function triage(
  parts: Decoding & Importing<'images' | 'importQueue'>,
  readings: Reading[],
  intake: Intake,
) {
  const { images, importQueue } = parts;
  const found: Omit<Batch, 'progress'> = { images: [], copies: [], skipped: [] };
  const skip = ({ source, path }: Reading, reason: string) => found.skipped.push({ source, path, reason });
  for (const reading of readings) if ('reason' in reading) skip(reading, reading.reason);
  const identities = await intake.identifier.identify(readings.filter((reading) => 'header' in reading));
  const placed = new Set<bigint>();
  const decoded = await decodeNew(parts, identities);

  for (const [reading, { key, known, original }] of identities) {
    const { source, path, id, hash } = reading;
    const fresh = decoded.get(key);
    if (fresh && 'reason' in fresh) {
      skip(reading, fresh.reason);
    } else if (fresh && !placed.has(key)) {
      placed.add(key);
      found.images.push(fresh);
    } else if (known) {
      importQueue.alreadyThere++;
      intake.onKnown(source, key, known.path);
      if (known.source !== source && !isSamePlace(known, reading)) intake.onElsewhere(source, known.source);
      const image = images.find(key);
      if (image === undefined) continue;
      if (id && id !== known.id) intake.newIds.set({ ...known, image }, id);
      if (images.hashOf(image) !== hash)
        skip(reading, `The project has another image of the object ${id}, and keeps that one`);
    } else if (original) {
      found.copies.push({ source, path, key });
      intake.onKnown(source, key, path);
      skip(reading, `Duplicate of ${original.path}`);
    }
  }
  return found;
}
