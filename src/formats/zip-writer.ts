import { downloadZip } from 'client-zip';

export interface ZipInput {
  name: string;
  input: Blob | Uint8Array | string;
}

/** Streams the files, uncompressed, into a Blob, which the browser keeps on disk once it is large. */
export async function writeZip(files: AsyncIterable<ZipInput> | Iterable<ZipInput>): Promise<Blob> {
  // Whatever stops the stream, Chromium says only "Failed to fetch", so the cause is kept here.
  let cause: unknown;
  async function* watched() {
    try {
      yield* files;
    } catch (error) {
      cause = error;
      throw error;
    }
  }
  try {
    return await downloadZip(watched()).blob();
  } catch (error) {
    throw cause ?? error;
  }
}
