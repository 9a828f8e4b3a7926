import { group, range } from 'd3-array';
import type { Database } from './database.ts';
import { KeyIndex } from './key-index.ts';
import type { Copy, Keys, Origin, PackIndex, PendingImport, Skipped } from './schema.ts';

export interface NewImage extends Origin {
  key: bigint;
  hash: bigint;
  width: number;
  height: number;
  bytes: Uint8Array<ArrayBuffer>;
  /** Absent where the image is small enough to be its own. */
  thumbnail?: Uint8Array<ArrayBuffer>;
  /** Stored in place of `bytes`. */
  preview?: Uint8Array<ArrayBuffer>;
}

/** What one step of an import found. */
export interface Batch {
  images: NewImage[];
  copies: Copy[];
  skipped: Skipped[];
  progress: PendingImport;
}

export interface ImportedFile extends Origin {
  image: number;
  width: number;
  height: number;
}

export interface Picture {
  blob: Blob;
  width: number;
  height: number;
}

const PACKS_AT_ONCE = 32;

const copyKey = (key: bigint, path: string): [string, string] => [key.toString(16), path];

/** Slices one image, or its thumbnail, out of its pack. */
export function pictureIn(pack: Blob, { ends, widths, heights }: PackIndex, slot: number, thumbnail: boolean): Picture {
  const [start, middle, end] = [slot === 0 ? 0 : ends[2 * slot - 1], ends[2 * slot], ends[2 * slot + 1]];
  const blob = thumbnail && end > middle ? pack.slice(middle, end) : pack.slice(start, middle);
  return { blob, width: widths[slot], height: heights[slot] };
}

/** A project's images. In memory an image is its position in import order; bytes and paths stay on disk. */
export class ImageStore {
  private readonly keys = new KeyIndex();
  private packOf = new Uint32Array(1024);
  private readonly packs: { index: PackIndex; start: number; blob?: () => Promise<Blob | undefined> }[] = [];
  private hashes?: KeyIndex;
  private lastBytes?: { pack: number; bytes: Promise<ArrayBuffer> };
  private lastOrigins?: { pack: number; origins: Promise<Origin[] | undefined> };

  private constructor(private readonly database: Database<'images'>) {}

  static async open(database: Database<'images'>): Promise<ImageStore> {
    const store = new ImageStore(database);
    for (const index of await database.read.getAll('index')) store.remember(index);
    return store;
  }

  private remember(index: PackIndex): void {
    const start = this.count;
    this.keys.add(index.keys);
    if (this.count > this.packOf.length) {
      const { packOf } = this;
      (this.packOf = new Uint32Array(2 * this.count)).set(packOf);
    }
    this.packOf.fill(this.packs.length, start, this.count);
    this.packs.push({ index, start });
    this.hashes?.add(index.hashes ?? index.keys);
  }

  get count(): number {
    return this.keys.count;
  }

  find(key: bigint): number | undefined {
    return this.keys.find(key);
  }

  keysOf(images: Uint32Array): Keys {
    return this.keys.keysOf(images);
  }

  /** Keys that are not in the project are left out. */
  positionsOf(keys: Keys): Uint32Array<ArrayBuffer> {
    return this.keys.positionsOf(keys);
  }

  /** An order that is random, since keys are hashes, and the same whatever the files' names and order were. */
  inKeyOrder(wanted?: (image: number) => boolean): Uint32Array<ArrayBuffer> {
    return this.keys.inOrder(wanted);
  }

  /** The hash of its file, which is its key too unless it came with an id. */
  hashOf(image: number): bigint {
    const { index, start } = this.packs[this.packOf[image]];
    return (index.hashes ?? index.keys)[image - start];
  }

  /** The key of some image with that hash. */
  keyOfBytes(hash: bigint): bigint | undefined {
    if (!this.hashes) {
      this.hashes = new KeyIndex();
      for (const { index } of this.packs) this.hashes.add(index.hashes ?? index.keys);
    }
    const image = this.hashes.find(hash);
    return image === undefined ? undefined : this.describe(image).key;
  }

  sourceOf(image: number): string {
    return this.packs[this.packOf[image]].index.source;
  }

  longerSide(image: number): number {
    const { index, start } = this.packs[this.packOf[image]];
    return Math.max(index.widths[image - start], index.heights[image - start]);
  }

  describe(image: number): { key: bigint; width: number; height: number; isPreview: boolean } {
    const { index, start } = this.packs[this.packOf[image]];
    const slot = image - start;
    return {
      key: index.keys[slot],
      width: index.widths[slot],
      height: index.heights[slot],
      isPreview: index.previews[slot] === 1,
    };
  }

  private async packBlob(number: number): Promise<Blob> {
    if (!this.packs[number].blob) {
      // All at once, since a page of a large project draws on as many packs as it has images.
      const missing = [...this.packs.keys()].filter((other) => !this.packs[other].blob);
      const blobs = this.database.getMany('packs', missing);
      missing.forEach((other, i) => (this.packs[other].blob = async () => (await blobs)[i]));
      // A cut connection comes back, so the next call asks again.
      blobs.catch(() => missing.forEach((other) => delete this.packs[other].blob));
    }
    const blob = await this.packs[number].blob!();
    if (!blob) throw new Error('The browser has lost some of this project’s images.');
    return blob;
  }

  async picture(image: number, thumbnail = false): Promise<Picture> {
    const { index, start } = this.packs[this.packOf[image]];
    return pictureIn(await this.packBlob(this.packOf[image]), index, image - start, thumbnail);
  }

  /** For reading many images in import order: a whole pack comes at once. */
  async bytes(image: number): Promise<Uint8Array<ArrayBuffer>> {
    const pack = this.packOf[image];
    if (this.lastBytes?.pack !== pack)
      this.lastBytes = { pack, bytes: this.packBlob(pack).then((blob) => blob.arrayBuffer()) };
    const { index, start } = this.packs[pack];
    return new Uint8Array(await this.lastBytes.bytes).subarray(
      index.ends[2 * (image - start) - 1] ?? 0,
      index.ends[2 * (image - start)],
    );
  }

  /** Where the image was first found. */
  async origin(image: number): Promise<Origin> {
    const pack = this.packOf[image];
    if (this.lastOrigins?.pack !== pack) this.lastOrigins = { pack, origins: this.database.read.get('origins', pack) };
    return (await this.lastOrigins.origins)![image - this.packs[pack].start];
  }

  async hasCopy(key: bigint, path: string): Promise<boolean> {
    return (await this.database.read.count('copies', copyKey(key, path))) > 0;
  }

  /** Every path that was imported, a pack at a time, with the copies last. */
  async *files(): AsyncGenerator<ImportedFile[]> {
    const describe = ({ source, path, id }: Origin, image: number) => {
      const { width, height } = this.describe(image);
      return { source, path, id, image, width, height };
    };
    for (let next = 0; next < this.packs.length;) {
      const numbers = range(next, Math.min(this.packs.length, next + PACKS_AT_ONCE));
      for (const origins of await this.database.getMany('origins', numbers)) {
        const { start } = this.packs[next++];
        yield (origins ?? []).map((origin, slot) => describe(origin, start + slot));
      }
    }
    yield (await this.database.read.getAll('copies')).map((copy) => describe(copy, this.find(copy.key)!));
  }

  async allFiles(): Promise<ImportedFile[]> {
    const packs = [];
    for await (const files of this.files()) packs.push(files);
    return packs.flat();
  }

  /** For files that came before the table that names them. */
  async giveIds(ids: Map<ImportedFile, string>): Promise<void> {
    for (const [pack, named] of group(ids, ([{ image }]) => this.packOf[image])) {
      const origins = (await this.database.read.get('origins', pack))!;
      const copies = named.flatMap(([{ image, source, path }, id]) => {
        const origin = origins[image - this.packs[pack].start];
        if (origin.path !== path) return { source, path, id, key: this.describe(image).key };
        origin.id = id;
        return [];
      });
      await this.database.write(['origins', 'copies'], (writing) => [
        writing.objectStore('origins').put(origins, pack),
        ...copies.map((copy) => writing.objectStore('copies').put(copy, copyKey(copy.key, copy.path))),
      ]);
      this.lastOrigins = undefined;
    }
  }

  /** The pack, its index and the import's progress commit together, which is what makes an import resumable. */
  async add({ images, copies, skipped, progress }: Batch): Promise<void> {
    const parts = images.flatMap(({ bytes, preview, thumbnail }) => [preview ?? bytes, thumbnail ?? new Uint8Array()]);
    let end = 0;
    const index: PackIndex = {
      keys: BigUint64Array.from(images, ({ key }) => key),
      widths: Uint32Array.from(images, ({ width }) => width),
      heights: Uint32Array.from(images, ({ height }) => height),
      ends: Uint32Array.from(parts, ({ length }) => (end += length)),
      previews: Uint8Array.from(images, ({ preview }) => +!!preview),
      source: progress.source,
      ...(images.some(({ id }) => id) && { hashes: BigUint64Array.from(images, ({ hash }) => hash) }),
    };
    const origins = images.map(({ source, path, id, facts }) => ({
      source,
      path,
      ...(id && { id }),
      ...(facts && { facts }),
    }));
    const number = this.packs.length;

    await this.database.write(['packs', 'index', 'origins', 'copies', 'skipped', 'imports'], (writing) => [
      ...(images.length > 0
        ? [
            writing.objectStore('packs').add(new Blob(parts), number),
            writing.objectStore('index').add(index, number),
            writing.objectStore('origins').add(origins, number),
          ]
        : []),
      ...images.map(({ source, path }) => writing.objectStore('skipped').delete([source, path])),
      ...copies.map((copy) => writing.objectStore('copies').put(copy, copyKey(copy.key, copy.path))),
      ...skipped.map((file) => writing.objectStore('skipped').put(file, [file.source, file.path])),
      writing.objectStore('imports').put(progress, progress.id),
    ]);
    if (images.length > 0) this.remember(index);
  }
}
