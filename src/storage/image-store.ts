import type { Database } from './database.ts';
import type { Copy, Keys, Origin, PackIndex, PendingImport, Skipped } from './schema.ts';

export interface NewImage extends Origin {
  key: bigint;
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

const copyKey = (key: bigint, path: string): [string, string] => [key.toString(16), path];

/** Slices one image, or its thumbnail, out of its pack. */
export function pictureIn(pack: Blob, { ends, widths, heights }: PackIndex, slot: number, thumbnail: boolean): Picture {
  const [start, middle, end] = [slot === 0 ? 0 : ends[2 * slot - 1], ends[2 * slot], ends[2 * slot + 1]];
  const blob = thumbnail && end > middle ? pack.slice(middle, end) : pack.slice(start, middle);
  return { blob, width: widths[slot], height: heights[slot] };
}

/** A project's images. In memory an image is its position in import order; bytes and paths stay on disk. */
export class ImageStore {
  private readonly keys: bigint[] = [];
  private readonly positions = new Map<bigint, number>();
  private readonly packOf: number[] = [];
  private readonly packs: { index: PackIndex; start: number; blob?: Promise<Blob | undefined> }[] = [];
  private lastOrigins?: { pack: number; origins: Promise<Origin[] | undefined> };

  private constructor(private readonly database: Database<'images'>) {}

  static async open(database: Database<'images'>): Promise<ImageStore> {
    const store = new ImageStore(database);
    for (const index of await database.read.getAll('index')) store.remember(index);
    return store;
  }

  private remember(index: PackIndex): void {
    const start = this.count;
    for (const key of index.keys) {
      this.positions.set(key, this.keys.push(key) - 1);
      this.packOf.push(this.packs.length);
    }
    this.packs.push({ index, start });
  }

  get count(): number {
    return this.keys.length;
  }

  find(key: bigint): number | undefined {
    return this.positions.get(key);
  }

  keysOf(images: Uint32Array): Keys {
    const keys = new BigUint64Array(images.length);
    images.forEach((image, i) => (keys[i] = this.keys[image]));
    return keys;
  }

  /** Keys that are not in the project are left out. */
  positionsOf(keys: Keys): Uint32Array<ArrayBuffer> {
    const images = new Uint32Array(keys.length);
    let found = 0;
    for (const key of keys) {
      const image = this.find(key);
      if (image !== undefined) images[found++] = image;
    }
    return images.subarray(0, found);
  }

  /** An order that is random, since keys are hashes, and the same whatever the files' names and order were. */
  inKeyOrder(wanted: (image: number) => boolean = () => true): Uint32Array<ArrayBuffer> {
    return this.positionsOf(BigUint64Array.from(this.keys.filter((_, image) => wanted(image))).sort());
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

  async picture(image: number, thumbnail = false): Promise<Picture> {
    const number = this.packOf[image];
    const pack = this.packs[number];
    const blob = await (pack.blob ??= this.database.read.get('packs', number));
    if (!blob) throw new Error('The browser has lost some of this project’s images.');
    return pictureIn(blob, pack.index, image - pack.start, thumbnail);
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
    const describe = ({ source, path }: Origin, image: number) => {
      const { width, height } = this.describe(image);
      return { source, path, image, width, height };
    };
    for (const [number, { start }] of this.packs.entries()) {
      const origins = (await this.database.read.get('origins', number)) ?? [];
      yield origins.map((origin, slot) => describe(origin, start + slot));
    }
    yield (await this.database.read.getAll('copies')).map((copy) => describe(copy, this.find(copy.key)!));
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
    };
    const origins = images.map(({ source, path }) => ({ source, path }));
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
