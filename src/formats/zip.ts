import { BlobReader, ERR_ENCRYPTED, Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-native.js';

export interface ZipEntry {
  path: string;
  size: number;
  /** Its place among the zip's entries, folders included, and how many there are. */
  position: number;
  total: number;
  read(): Promise<Uint8Array<ArrayBuffer>>;
}

const BLOCK = 1 << 20;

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
    if (length > BLOCK / 4) return this.blob.readUint8Array(start, length);
    let block = this.blocks.find((known) => known.start <= start && start + length <= known.start + BLOCK);
    if (!block) {
      block = { start, bytes: this.blob.readUint8Array(start, BLOCK) };
      this.blocks = [block, ...this.blocks.slice(0, 3)];
    }
    return (await block.bytes).slice(start - block.start, start - block.start + length);
  }
}

/** The files in a zip or Zip64, each unpacked and checked only when read. */
export async function* zipEntries(zip: Blob): AsyncGenerator<ZipEntry> {
  const reader = new ZipReader(new BlockReader(zip), { useWebWorkers: false, checkSignature: true });
  let total = 0;
  let position = 0;
  for await (const entry of reader.getEntriesGenerator({ onprogress: (_, count) => void (total = count) })) {
    position++;
    if (entry.directory) continue;
    const read = () =>
      entry.arrayBuffer().then(
        (buffer) => new Uint8Array(buffer),
        (cause: Error) => {
          const locked = cause.message === ERR_ENCRYPTED;
          throw new Error(locked ? 'Protected by a password; unpack the zip first' : 'Damaged in the zip', { cause });
        },
      );
    // Some Windows tools write backslashes.
    yield { path: entry.filename.replaceAll('\\', '/'), size: entry.uncompressedSize, position, total, read };
  }
}
