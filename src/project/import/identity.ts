import { group } from 'd3-array';
import { isRounded } from '../../formats/object-table.ts';
import { fullPath, innerPath } from '../../storage/object-ids.ts';
import type { Origin } from '../../storage/schema.ts';
import { IFCB_OBJECT } from './instruments.ts';
import type { Importing } from './parts.ts';
import type { Read } from './reading.ts';

// Which object a file is: one that the project has, a further path to one of its images, or a new one.

/** A zip and the folder that it unpacks to are one place. */
const placeOf = (file: Origin) => `/${fullPath(file).replaceAll(/\.zip\//gi, '/')}`;

/** Whether two paths lead to one file, as they do when a folder is dropped once alone and once inside another. */
export function isSamePlace(a: Origin, b: Origin): boolean {
  return placeOf(a).endsWith(placeOf(b)) || placeOf(b).endsWith(placeOf(a));
}

/** A file that the project has, or that comes earlier in the drop. */
export interface Known extends Origin {
  key: bigint;
}

export interface Identity {
  key: bigint;
  /** The object that this file is, if it is not a new one. */
  known?: Known;
  /** The first file of the image, if the new object shares one. */
  original?: Known;
}

/** An instrument's id names one object everywhere, however its image was cut out and saved. */
const hasUniversalId = ({ id, isFromTable }: Read) => !!id && (!isFromTable || IFCB_OBJECT.test(id));

const nameOf = ({ path }: Origin) => path.slice(path.lastIndexOf('/') + 1);

/** The files that have one content. There may be thousands, as with blank frames, so they are indexed. */
class Alike {
  readonly first?: Known;
  readonly byName: Map<string, Known[]>;
  readonly byId: Map<string | undefined, Known>;

  constructor(files: Known[]) {
    this.first = files.at(0);
    this.byName = group(files, nameOf);
    this.byId = new Map(files.map((file) => [file.id, file]));
  }

  add(file: Known): void {
    this.byName.set(nameOf(file), [...(this.byName.get(nameOf(file)) ?? []), file]);
    this.byId.set(file.id, file);
  }
}

/**
 * Identifies the files of a drop, a bundle at a time. An image's key is the hash of its bytes, so that decisions find the
 * same pixels whatever tables came with them, and in whatever order.
 */
export class Identifier {
  /** By hash, for the contents that several files have. */
  private readonly repeated = new Map<bigint, Alike>();
  /** The bundle's new images, which are not stored yet. */
  private readonly newByHash = new Map<bigint, Known>();
  private readonly newByKey = new Map<bigint, Known>();
  private readonly awaited: Set<bigint>;

  constructor(private readonly parts: Importing<'images' | 'importTarget'>) {
    this.awaited = parts.importTarget.awaitedKeys?.() ?? new Set();
  }

  /** The bundle before has to be stored by now. */
  async identify(readings: Read[]): Promise<Map<Read, Identity>> {
    this.newByHash.clear();
    this.newByKey.clear();
    const identities = new Map<Read, Identity>();
    for (const reading of readings) identities.set(reading, await this.identityOf(reading));
    return identities;
  }

  private async storedFiles(key: bigint): Promise<Known[]> {
    const { images } = this.parts;
    const image = images.find(key);
    return image === undefined ? [] : (await images.filesOf(image)).map((file) => ({ ...file, key }));
  }

  private async filesWith(hash: bigint): Promise<Alike | undefined> {
    if (this.repeated.has(hash)) return this.repeated.get(hash);
    const files: Known[][] = [];
    for (const key of this.parts.images.keysOfBytes(hash)) files.push(await this.storedFiles(key));
    const all = files.flat().concat(this.newByHash.get(hash) ?? []);
    if (all.length === 0) return;
    const alike = new Alike(all);
    if (all.length > 1) this.repeated.set(hash, alike);
    return alike;
  }

  /** Of two files with the same bytes. In Match, a photo's other paths say which animals it shows, so they are kept. */
  private isSameFile(known: Origin, reading: Read): boolean {
    if (known.path === reading.path) return true;
    return this.parts.importTarget.takesIds && (isSamePlace(known, reading) || innerPath(known) === innerPath(reading));
  }

  private async knownAs(reading: Read, alike?: Alike): Promise<Known | undefined> {
    const { id, idHash } = reading;
    const same = alike?.byName.get(nameOf(reading))?.filter((file) => this.isSameFile(file, reading)) ?? [];
    if (!idHash) return same.find(({ path }) => path === reading.path) ?? same.at(0);
    const known = alike?.byId.get(id) ?? same.find((file) => !file.id || isRounded(file.id));
    if (known || !hasUniversalId(reading)) return known;
    return this.newByKey.get(idHash) ?? (await this.storedFiles(idHash)).at(0);
  }

  private newKey(reading: Read): bigint {
    const { hash, idHash, twinHash } = reading;
    if (!idHash || !twinHash) return hash;
    const isFree = (key: bigint) => this.parts.images.find(key) === undefined && !this.newByKey.has(key);
    // Older projects keyed an image by its id alone, and their decisions may be waiting for it.
    const wanted = [twinHash, idHash].filter((key) => this.awaited.has(key));
    const usual = hasUniversalId(reading) && !this.awaited.has(hash) ? idHash : hash;
    return [...wanted, usual].find(isFree) ?? twinHash;
  }

  private async identityOf(reading: Read): Promise<Identity> {
    const { source, path, id, hash } = reading;
    const alike = await this.filesWith(hash);
    const known = await this.knownAs(reading, alike);
    if (known) return { key: known.key, known };

    // An object with an id has an image of its own, so that it can have a label of its own.
    const original = id ? undefined : alike?.first;
    const file = { source, path, id, key: original?.key ?? this.newKey(reading) };
    if (!original) this.newByKey.set(file.key, file);
    if (alike) {
      alike.add(file);
      this.repeated.set(hash, alike);
    } else {
      this.newByHash.set(hash, file);
    }
    return { key: file.key, original };
  }
}
