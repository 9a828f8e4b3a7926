import pLimit from 'p-limit';
import { readPages, type Header } from '../../images/header.ts';
import type { Origin } from '../../storage/schema.ts';
import { messageOf } from '../core/jobs.ts';
import { openHasher } from './hashing.ts';
import type { Incoming } from './queue.ts';

export const BUNDLE_IMAGES = 256;
export const BUNDLE_BYTES = 16e6;
const LARGEST_FILE_BYTES = 256e6;
const READS_AT_ONCE = 16;

/** One page of a file. The pages of a stack share its bytes. */
export interface Read extends Origin {
  bytes: Uint8Array<ArrayBuffer>;
  /** Of the bytes. If there is an id, also of that, and of both. */
  hash: bigint;
  idHash?: bigint;
  twinHash?: bigint;
  isFromTable?: boolean;
  header: Header;
  read: Incoming['read'];
}

export type Reading = Read | (Origin & { reason: string });

/** The first page goes by the file's own path, id and hash, as a file of one page does. The others add their number. */
const ofPage = (name: string, page: number) => (page === 0 ? name : `${name}#${page + 1}`);

/** A reading for each page of each file, or else for the file that cannot be used. */
export async function readFiles(files: Incoming[]): Promise<Reading[]> {
  const { hashOf, idHashOf, twinHashOf } = await openHasher();

  async function pagesOf(file: Incoming): Promise<Reading[]> {
    const { source, size, read, isFromTable } = file;
    if (size > LARGEST_FILE_BYTES) throw new Error(`Over the limit of ${LARGEST_FILE_BYTES / 1e6} MB for one file`);
    const bytes = await read();
    const pages = readPages(bytes);
    const fileHash = hashOf(bytes);
    return pages.map((header, page) => {
      const path = ofPage(file.path, page);
      if (header instanceof Error) return { source, path, reason: header.message };
      const id = file.id && ofPage(file.id, page);
      const hash = page === 0 ? fileHash : hashOf(ofPage(`page of ${fileHash}`, page));
      const idHash = id ? idHashOf(id) : undefined;
      const twinHash = id ? twinHashOf(id, hash) : undefined;
      return { source, path, id, bytes, header, read, hash, idHash, twinHash, isFromTable };
    });
  }

  const readings = await pLimit(READS_AT_ONCE).map(files, (file) =>
    pagesOf(file).catch((error: unknown) => [{ source: file.source, path: file.path, reason: messageOf(error) }]),
  );
  return readings.flat();
}

/** Splits readings into bundles, since one file may hold thousands of pages. There is always at least one. */
export function inBundles(readings: Reading[]): Reading[][] {
  const bundles: Reading[][] = [];
  let bundle: Reading[] = [];
  let bytes = 0;
  for (const reading of readings) {
    if (bundle.length >= BUNDLE_IMAGES || bytes >= BUNDLE_BYTES) {
      bundles.push(bundle);
      bundle = [];
      bytes = 0;
    }
    bundle.push(reading);
    // A converted image takes about a byte a pixel. The others were counted by their files.
    if ('header' in reading && reading.header.foreign) bytes += reading.header.width * reading.header.height;
  }
  return [...bundles, bundle];
}
