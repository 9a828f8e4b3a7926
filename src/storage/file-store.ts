import { group, range } from 'd3-array';
import type { Database } from './database.ts';
import type { KeyIndex } from './key-index.ts';
import { noteRenaming, renamedRows } from './metadata.ts';
import { objectId, plainId, qualify, renamings } from './object-ids.ts';
import type { BundleIndex, Copy, Origin } from './schema.ts';

export interface StoredFile extends Origin, Pick<Copy, 'among'> {
  image: number;
}

const BUNDLES_AT_ONCE = 32;

export const copyKey = ({ key, path }: Copy): [string, string] => [key.toString(16), path];

/** Orders files as they came. A copy came after the images that it was among. */
const arrivalOf = ({ image, among }: StoredFile) => (among === undefined ? image : among - 0.5);

/** The paths and ids of a project's images. Each path is an object, and has an id that no other has. */
export class FileStore {
  private lastOrigins?: { bundle: number; origins: Promise<Origin[] | undefined> };
  private copiedKeys?: Set<string>;
  /** Absent while two files may have one id. */
  private unique?: Promise<void>;
  private changing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database<'images'>,
    private readonly bundles: readonly { index: BundleIndex; start: number }[],
    private readonly keys: KeyIndex,
    private readonly bundleOf: (image: number) => number,
  ) {}

  private keyOf(image: number): bigint {
    const { index, start } = this.bundles[this.bundleOf(image)];
    return index.keys[image - start];
  }

  /** To be called once new images or copies are stored. */
  noteAdded(copies: Copy[]): void {
    this.unique = undefined;
    for (const { key } of copies) this.copiedKeys?.add(key.toString(16));
  }

  async origin(image: number): Promise<Origin> {
    const bundle = this.bundleOf(image);
    if (this.lastOrigins?.bundle !== bundle)
      this.lastOrigins = { bundle, origins: this.database.read.get('origins', bundle) };
    return (await this.lastOrigins.origins)![image - this.bundles[bundle].start];
  }

  async filesOf(image: number): Promise<Origin[]> {
    const { read } = this.database;
    // Few images have copies, and asking storage about each would slow a repeated drop.
    this.copiedKeys ??= new Set((await read.getAllKeys('copies')).map(([key]) => key));
    const key = this.keyOf(image).toString(16);
    const copies = this.copiedKeys.has(key) ? await read.getAll('copies', IDBKeyRange.bound([key], [key, []])) : [];
    return [await this.origin(image), ...copies];
  }

  /** A bundle at a time, with the copies last. */
  async *files(): AsyncGenerator<StoredFile[]> {
    for (let next = 0; next < this.bundles.length;) {
      const numbers = range(next, Math.min(this.bundles.length, next + BUNDLES_AT_ONCE));
      for (const origins of await this.database.getMany('origins', numbers)) {
        const { start } = this.bundles[next++];
        yield (origins ?? []).map(({ source, path, id, qualifiedId }, slot) => {
          return { source, path, id, qualifiedId, image: start + slot };
        });
      }
    }
    yield (await this.database.read.getAll('copies')).map((copy) => ({ ...copy, image: this.keys.find(copy.key)! }));
  }

  /** Changes to ids read what they then write, so they take turns. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.changing.then(change);
    this.changing = done.catch(() => undefined);
    return done;
  }

  /** This waits until ids are asked for, so that importing images never has to hold all of them. */
  makeIdsUnique(): Promise<void> {
    this.unique ??= this.inTurn(() => this.settleIds(new Map())).catch((error: unknown) => {
      this.unique = undefined;
      throw error;
    });
    return this.unique;
  }

  async giveIds(ids: Map<StoredFile, string>): Promise<void> {
    if (ids.size === 0) return;
    const given = new Map(Array.from(ids, ([{ image, path }, id]) => [`${image} ${path}`, id]));
    // Metadata is moved by id, so the ids that it moves from have to be unique.
    await this.makeIdsUnique();
    await this.inTurn(() => this.settleIds(given));
  }

  /** Gives files the ids in `given`, by image and path, and qualifies every id that is then shared. */
  private async settleIds(given: Map<string, string>): Promise<void> {
    const withGivenId = (file: StoredFile): StoredFile => {
      const id = given.size > 0 && given.get(`${file.image} ${file.path}`);
      return id ? { ...file, id, qualifiedId: undefined } : file;
    };
    const taken = new Set<string>();
    const shared = new Set<string>();
    for await (const files of this.files()) {
      for (const file of files.map(withGivenId)) {
        if (file.qualifiedId) shared.add(plainId(file));
        if (taken.has(objectId(file))) shared.add(objectId(file));
        taken.add(objectId(file));
      }
    }
    if (given.size === 0 && shared.size === 0) return;

    const changed = new Map<StoredFile, StoredFile & { key: bigint }>();
    const qualified = new Set<string>();
    for await (const files of this.files()) {
      for (const file of files) {
        const next = withGivenId(file);
        if (next.qualifiedId) qualified.add(next.qualifiedId);
        else if (next !== file || shared.has(plainId(next)))
          changed.set(file, { ...next, key: this.keyOf(file.image) });
      }
    }
    const sharing = [...changed.values()].filter((file) => shared.has(plainId(file)));
    for (const [file, id] of qualify(sharing, taken)) file.qualifiedId = id;
    const newIds = renamings(changed, arrivalOf);
    // A qualified id stays with its object, and so does the metadata under it.
    for (const id of qualified) newIds.delete(id);
    if (changed.size > 0) await this.store([...changed.values()], newIds);
  }

  /** Files and their metadata change their ids in one transaction. */
  private async store(files: (StoredFile & { key: bigint })[], newIds: Map<string, string>): Promise<void> {
    const bundles = new Map<number, Origin[]>();
    const copies: Copy[] = [];
    for (const [bundle, own] of group(files, ({ image }) => this.bundleOf(image))) {
      const origins = (await this.database.read.get('origins', bundle))!;
      for (const { image, ...file } of own) {
        const origin = origins[image - this.bundles[bundle].start];
        if (origin.path !== file.path) copies.push(file);
        else Object.assign(origin, { id: file.id, qualifiedId: file.qualifiedId });
      }
      bundles.set(bundle, origins);
    }
    const rows = await renamedRows(this.database, newIds);
    await this.database.write(['origins', 'copies', 'rows'], (writing) => [
      ...Array.from(bundles, ([bundle, origins]) => writing.objectStore('origins').put(origins, bundle)),
      ...copies.map((copy) => writing.objectStore('copies').put(copy, copyKey(copy))),
      ...Array.from(rows, ([chunk, ids]) => writing.objectStore('rows').put(ids, chunk)),
    ]);
    this.lastOrigins = undefined;
    noteRenaming(this.database);
  }
}
