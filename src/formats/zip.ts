import { BlobReader, Reader, ZipReader, type FileEntry } from '@zip.js/zip.js/lib/zip-core-native.js';
import { inflateSync } from 'fflate';
import { createCRC32, type IHasher } from 'hash-wasm';

export interface ZipEntry {
  path: string;
  size: number;
  read: () => Promise<Uint8Array<ArrayBuffer>>;
}

const BLOCK = 1 << 20;
const SMALL_READ = BLOCK / 4;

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

type Placed = Pick<FileEntry, 'offset' | 'compressedSize' | 'uncompressedSize' | 'compressionMethod' | 'signature'>;

function damaged(cause: unknown): never {
  throw new Error('Damaged in the zip', { cause });
}

/** zip.js spends a millisecond an entry on setting up streams, thirty times what a small image takes to inflate. */
async function readSmall(zip: BlockReader, entry: Placed, crc32: IHasher): Promise<Uint8Array<ArrayBuffer>> {
  const header = new DataView((await zip.readUint8Array(entry.offset, LOCAL_HEADER_BYTES)).buffer);
  const start = entry.offset + LOCAL_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = await zip.readUint8Array(start, entry.compressedSize);
  const bytes =
    entry.compressionMethod === STORED ? packed : inflateSync(packed, { out: new Uint8Array(entry.uncompressedSize) });
  if (parseInt(crc32.init().update(bytes).digest(), 16) !== entry.signature) throw new Error('Wrong checksum');
  return bytes as Uint8Array<ArrayBuffer>;
}

/** Holds only five numbers of a small entry, since a million of zip.js's own would not fit in memory. */
const smallReader = (zip: BlockReader, entry: Placed, crc32: IHasher) => () =>
  readSmall(zip, entry, crc32).catch(damaged);

const largeReader = (entry: FileEntry) => async () => {
  if (entry.encrypted) throw new Error('Protected by a password; unpack the zip first');
  return new Uint8Array(await entry.arrayBuffer().catch(damaged));
};

let hasher: Promise<IHasher> | undefined;

/** The files in a zip or Zip64, each unpacked and checked only when read. `onCount` hears first how many there are. */
export async function zipEntries(file: Blob, onCount?: (count: number) => void): Promise<ZipEntry[]> {
  const zip = new BlockReader(file);
  const crc32 = await (hasher ??= createCRC32());
  const reader = new ZipReader(zip, { useWebWorkers: false, checkSignature: true });
  const entries: ZipEntry[] = [];
  let count = 0;
  for await (const entry of reader.getEntriesGenerator({ onprogress: (_, total) => void (count = total) })) {
    if (entries.length === 1) onCount?.(count);
    if (entry.directory) continue;
    const { offset, compressedSize, uncompressedSize, compressionMethod, signature } = entry;
    const small = !entry.encrypted && compressedSize <= SMALL_READ && [STORED, DEFLATED].includes(compressionMethod);
    const placed = { offset, compressedSize, uncompressedSize, compressionMethod, signature };
    // Some Windows tools write backslashes.
    const path = entry.filename.replaceAll('\\', '/');
    entries.push({ path, size: uncompressedSize, read: small ? smallReader(zip, placed, crc32) : largeReader(entry) });
  }
  return entries;
}
