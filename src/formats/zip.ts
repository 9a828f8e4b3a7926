import { BlobReader, Reader, ZipReader, type FileEntry } from '@zip.js/zip.js/lib/zip-core-native.js';
import { inflateSync } from 'fflate';
import { createCRC32, type IHasher } from 'hash-wasm';

export interface ZipEntry {
  path: string;
  /** The bytes of a name that is not plain ASCII, where the zip does not state their encoding. */
  unmarkedName?: Uint8Array;
  size: number;
  compressedSize: number;
  read(): Promise<Uint8Array<ArrayBuffer>>;
  /** For a file that may not fit in memory. */
  stream(): ReadableStream<Uint8Array<ArrayBuffer>>;
}

const BLOCK = 1 << 20;
const SMALL_READ = BLOCK / 4;
const SMALL_UNPACKED = 16 * BLOCK;

/** Each read of a Blob is a round trip to another process, so small neighbouring reads share one. */
class BlockReader extends Reader<Blob> {
  private readonly blob: BlobReader;
  private blocks: { start: number; bytes: Uint8Array | Promise<Uint8Array> }[] = [];

  constructor(blob: Blob) {
    super(blob);
    this.blob = new BlobReader(blob);
    this.size = blob.size;
  }

  override async readUint8Array(start: number, length: number): Promise<Uint8Array> {
    if (length > SMALL_READ) return this.blob.readUint8Array(start, length);
    let block = this.blocks.find((known) => known.start <= start && start + length <= known.start + BLOCK);
    if (!block) {
      block = { start, bytes: this.blob.readUint8Array(start, BLOCK) };
      this.blocks = [block, ...this.blocks.slice(0, 3)];
    }
    return (await block.bytes).slice(start - block.start, start - block.start + length);
  }
}

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_BYTES = 30;

function damaged(cause: unknown): never {
  throw new Error('Damaged in the zip', { cause });
}

/**
 * zip.js spends a millisecond an entry on setting up streams, thirty times what a small image takes to inflate. A million
 * of its entries would not fit in memory either, so this keeps only a few numbers.
 */
class SmallEntry implements ZipEntry {
  readonly size: number;
  readonly compressedSize: number;
  private readonly offset: number;
  private readonly isStored: boolean;
  private readonly checksum?: number;

  constructor(
    private readonly zip: BlockReader,
    private readonly crc32: IHasher,
    entry: FileEntry,
    readonly path: string,
    readonly unmarkedName?: Uint8Array,
  ) {
    this.size = entry.uncompressedSize;
    this.compressedSize = entry.compressedSize;
    this.offset = entry.offset;
    this.isStored = entry.compressionMethod === STORED;
    this.checksum = entry.signature;
  }

  static suits({ encrypted, compressedSize, uncompressedSize, compressionMethod }: FileEntry): boolean {
    const isSmall = compressedSize <= SMALL_READ && uncompressedSize <= SMALL_UNPACKED;
    return isSmall && !encrypted && [STORED, DEFLATED].includes(compressionMethod);
  }

  async read(): Promise<Uint8Array<ArrayBuffer>> {
    try {
      const header = new DataView((await this.zip.readUint8Array(this.offset, LOCAL_HEADER_BYTES)).buffer);
      // The data follow the name and the extra field, whose lengths are at bytes 26 and 28.
      const start = this.offset + LOCAL_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
      const compressed = await this.zip.readUint8Array(start, this.compressedSize);
      const bytes = this.isStored ? compressed : inflateSync(compressed, { out: new Uint8Array(this.size) });
      if (parseInt(this.crc32.init().update(bytes).digest(), 16) !== this.checksum) throw new Error('Wrong checksum');
      return bytes as Uint8Array<ArrayBuffer>;
    } catch (cause) {
      damaged(cause);
    }
  }

  stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    return new ReadableStream({
      start: async (controller) => {
        controller.enqueue(await this.read());
        controller.close();
      },
    });
  }
}

class LargeEntry implements ZipEntry {
  readonly size: number;
  readonly compressedSize: number;

  constructor(
    private readonly entry: FileEntry,
    readonly path: string,
    readonly unmarkedName?: Uint8Array,
  ) {
    this.size = entry.uncompressedSize;
    this.compressedSize = entry.compressedSize;
  }

  private checkUnlocked(): void {
    if (this.entry.encrypted) throw new Error('Protected by a password; unpack the zip first');
  }

  async read(): Promise<Uint8Array<ArrayBuffer>> {
    this.checkUnlocked();
    return new Uint8Array(await this.entry.arrayBuffer().catch(damaged));
  }

  stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    this.checkUnlocked();
    const { readable, writable } = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>();
    // The stream ends only once the checksum has passed.
    this.entry
      .getData(writable, { preventClose: true })
      .then(
        () => writable.close(),
        (cause: unknown) => writable.abort(cause),
      )
      .catch(() => undefined);
    return readable;
  }
}

/** Unpacks into a Blob, which the browser keeps on disk once it is large. */
export function unpack(entry: ZipEntry): Promise<Blob> {
  return new Response(entry.stream()).blob().catch(damaged);
}

function unmarkedNameOf({ rawFilename, bitFlag, extraFieldUnicodePath }: FileEntry): Uint8Array | undefined {
  const isMarked = bitFlag?.languageEncodingFlag || extraFieldUnicodePath?.valid;
  return isMarked || rawFilename.every((byte) => byte < 128) ? undefined : rawFilename.slice();
}

/** Some Windows tools write backslashes. */
export const withSlashes = (path: string): string => path.replaceAll('\\', '/');

let hasher: Promise<IHasher> | undefined;

/** The files in a zip or Zip64, each unpacked and checked only when read. `onCount` hears first how many there are. */
export async function zipEntries(file: Blob, onCount?: (count: number) => void): Promise<ZipEntry[]> {
  const zip = new BlockReader(file);
  hasher ??= createCRC32();
  const crc32 = await hasher;
  const reader = new ZipReader(zip, { useWebWorkers: false, checkSignature: true });
  const entries: ZipEntry[] = [];
  let count = 0;
  function onprogress(_: number, total: number): undefined {
    count = total;
  }
  for await (const entry of reader.getEntriesGenerator({ onprogress })) {
    if (entries.length === 1) onCount?.(count);
    if (entry.directory) continue;
    const path = withSlashes(entry.filename);
    const name = unmarkedNameOf(entry);
    entries.push(
      SmallEntry.suits(entry) ? new SmallEntry(zip, crc32, entry, path, name) : new LargeEntry(entry, path, name),
    );
  }
  return entries;
}
