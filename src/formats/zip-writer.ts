import { downloadZip } from 'client-zip';

export interface ZipInput {
  name: string;
  input: Blob | Uint8Array | string;
}

/** Streams the files, uncompressed, into a Blob, which the browser keeps on disk once it is large. */
export function writeZip(files: AsyncIterable<ZipInput> | Iterable<ZipInput>): Promise<Blob> {
  return downloadZip(files).blob();
}
