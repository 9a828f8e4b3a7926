import { cumsum } from 'd3-array';
import { BundleBlobs } from './bundle-blobs.ts';
import type { Database } from './database.ts';
import { copyKey, FileStore, type StoredFile } from './file-store.ts';
import { KeyIndex } from './key-index.ts';
import type { Copy, Keys, Origin, BundleIndex, PendingImport, Skipped } from './schema.ts';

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

export interface ImportedFile extends StoredFile {
  width: number;
  height: number;
}

/** Whether a source of a drop held the file, new or not. With an empty name, whether any did. */
export type WasDropped = (file: ImportedFile, source: string) => boolean;

export interface Picture {
  blob: Blob;
  width: number;
  height: number;
}

/** Slices one image, or its thumbnail, out of its bundle. */
export function pictureIn(
  bundle: Blob,
  { ends, widths, heights }: BundleIndex,
  slot: number,
  thumbnail: boolean,
): Picture {
  const start = slot === 0 ? 0 : ends[2 * slot - 1];
  const middle = ends[2 * slot];
  const end = ends[2 * slot + 1];
  const blob = thumbnail && end > middle ? bundle.slice(middle, end) : bundle.slice(start, middle);
  return { blob, width: widths[slot], height: heights[slot] };
}

/** A project's images. In memory an image is its position in import order; bytes and paths stay on disk. */
export class ImageStore {
  private readonly keys = new KeyIndex();
  private bundleOf = new Uint32Array(1024);
  private readonly bundles: { index: BundleIndex; start: number }[] = [];
  private hashes?: KeyIndex;
  private lastBytes?: { bundle: number; bytes: Promise<ArrayBuffer> };
  private readonly fileStore: FileStore;
  private readonly blobs: BundleBlobs;
  /** By source, for the import that is under way. */
  readonly dropped = new Map<string, WasDropped>();

  /** Changes whenever a path is added. */
  additions = 0;

  private constructor(private readonly database: Database<'images'>) {
    this.fileStore = new FileStore(database, this.bundles, this.keys, (image) => this.bundleOf[image]);
    this.blobs = new BundleBlobs(database, this.bundles);
  }

  static async open(database: Database<'images'>): Promise<ImageStore> {
    const store = new ImageStore(database);
    for (const index of await database.read.getAll('index')) store.remember(index);
    return store;
  }

  private remember(index: BundleIndex): void {
    const start = this.count;
    this.keys.add(index.keys);
    if (this.count > this.bundleOf.length) {
      const grown = new Uint32Array(2 * this.count);
      grown.set(this.bundleOf);
      this.bundleOf = grown;
    }
    this.bundleOf.fill(this.bundles.length, start, this.count);
    this.bundles.push({ index, start });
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

  /** The hash of its file, which as a rule is its key too. */
  hashOf(image: number): bigint {
    const { index, start } = this.bundles[this.bundleOf[image]];
    return (index.hashes ?? index.keys)[image - start];
  }

  /** The keys of the images with that hash, oldest first. */
  keysOfBytes(hash: bigint): bigint[] {
    if (!this.hashes) {
      this.hashes = new KeyIndex();
      for (const { index } of this.bundles) this.hashes.add(index.hashes ?? index.keys);
    }
    return this.hashes.findAll(hash).map((image) => this.describe(image).key);
  }

  sourceOf(image: number): string {
    return this.bundles[this.bundleOf[image]].index.source;
  }

  /** The folders and zips that brought images. */
  get sources(): string[] {
    return [...new Set(this.bundles.map(({ index }) => index.source))];
  }

  longerSide(image: number): number {
    const { index, start } = this.bundles[this.bundleOf[image]];
    return Math.max(index.widths[image - start], index.heights[image - start]);
  }

  describe(image: number): { key: bigint; width: number; height: number; isPreview: boolean } {
    const { index, start } = this.bundles[this.bundleOf[image]];
    const slot = image - start;
    return {
      key: index.keys[slot],
      width: index.widths[slot],
      height: index.heights[slot],
      isPreview: index.previews[slot] === 1,
    };
  }

  async picture(image: number, thumbnail = false): Promise<Picture> {
    const { index, start } = this.bundles[this.bundleOf[image]];
    return pictureIn(await this.blobs.get(this.bundleOf[image]), index, image - start, thumbnail);
  }

  /** For reading many images in import order: a whole bundle comes at once. */
  async bytes(image: number): Promise<Uint8Array<ArrayBuffer>> {
    const bundle = this.bundleOf[image];
    if (this.lastBytes?.bundle !== bundle)
      this.lastBytes = { bundle, bytes: this.blobs.get(bundle).then((blob) => blob.arrayBuffer()) };
    const { index, start } = this.bundles[bundle];
    return new Uint8Array(await this.lastBytes.bytes).subarray(
      index.ends[2 * (image - start) - 1] ?? 0,
      index.ends[2 * (image - start)],
    );
  }

  /** Where the image was first found. */
  origin(image: number): Promise<Origin> {
    return this.fileStore.origin(image);
  }

  /** Its origin, and then its copies. */
  filesOf(image: number): Promise<Origin[]> {
    return this.fileStore.filesOf(image);
  }

  /** Every path that was imported, a bundle at a time, with the copies last. No two have the same `objectId`. */
  async *files(): AsyncGenerator<ImportedFile[]> {
    await this.fileStore.makeIdsUnique();
    for await (const files of this.fileStore.files()) {
      yield files.map(({ source, path, id, qualifiedId, image }) => {
        const { width, height } = this.describe(image);
        return { source, path, id, qualifiedId, image, width, height };
      });
    }
  }

  /** The same paths without their ids, which take long to make unique. */
  paths(): AsyncGenerator<Pick<StoredFile, 'image' | 'path'>[]> {
    return this.fileStore.files();
  }

  async allFiles(): Promise<ImportedFile[]> {
    const bundles = [];
    for await (const files of this.files()) bundles.push(files);
    return bundles.flat();
  }

  /** For files that came before the table that names them. Their metadata follows them. */
  giveIds(ids: Map<StoredFile, string>): Promise<void> {
    return this.fileStore.giveIds(ids);
  }

  /** The bundle, its index and the import's progress commit together, which is what makes an import resumable. */
  async add({ images, copies, skipped, progress }: Batch): Promise<void> {
    const parts = images.flatMap(({ bytes, preview, thumbnail }) => [preview ?? bytes, thumbnail ?? new Uint8Array()]);
    const index: BundleIndex = {
      keys: BigUint64Array.from(images, ({ key }) => key),
      widths: Uint32Array.from(images, ({ width }) => width),
      heights: Uint32Array.from(images, ({ height }) => height),
      ends: Uint32Array.from(cumsum(parts, ({ length }) => length)),
      previews: Uint8Array.from(images, ({ preview }) => (preview ? 1 : 0)),
      source: images.at(0)?.source ?? progress.source,
      ...(images.some(({ key, hash }) => key !== hash) && { hashes: BigUint64Array.from(images, ({ hash }) => hash) }),
    };
    const origins = images.map(({ source, path, id, facts }) => ({
      source,
      path,
      ...(id && { id }),
      ...(facts && { facts }),
    }));
    const number = this.bundles.length;
    const among = this.count + images.length;

    await this.database.write(['packs', 'index', 'origins', 'copies', 'skipped', 'imports'], (writing) => [
      ...(images.length > 0
        ? [
            writing.objectStore('packs').add(new Blob(parts), number),
            writing.objectStore('index').add(index, number),
            writing.objectStore('origins').add(origins, number),
          ]
        : []),
      ...images.map(({ source, path }) => writing.objectStore('skipped').delete([source, path])),
      ...copies.map((copy) => writing.objectStore('copies').put({ ...copy, among }, copyKey(copy))),
      ...skipped.map((file) => writing.objectStore('skipped').put(file, [file.source, file.path])),
      writing.objectStore('imports').put(progress, progress.id),
    ]);
    if (images.length > 0) this.remember(index);
    if (images.length + copies.length > 0) this.fileStore.noteAdded(copies);
    this.additions += images.length + copies.length;
  }
}
