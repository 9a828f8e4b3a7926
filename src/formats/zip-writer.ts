import { makeZip } from 'client-zip';

export interface ZipInput {
  name: string;
  input: Blob | Uint8Array | string;
}

/** Streams the files, uncompressed, into a Blob, which the browser keeps on disk once it is large. */
export async function writeZip(files: AsyncIterable<ZipInput> | Iterable<ZipInput>): Promise<Blob> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  // Whatever stops the stream, Chromium's `blob` says only "Failed to fetch". The pipe has the cause.
  let cause: unknown;
  makeZip(files)
    .pipeTo(writable)
    .catch((error: unknown) => (cause = error));
  try {
    return await new Response(readable, { headers: { 'Content-Type': 'application/zip' } }).blob();
  } catch (error) {
    throw cause ?? error;
  }
}
