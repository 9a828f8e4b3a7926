import { BlobWriter, Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js';

/** A zip's bytes, from contents by path. */
export async function zipOf(files, options = {}) {
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false, ...options });
  for (const [path, content] of Object.entries(files)) {
    await writer.add(path, new Uint8ArrayReader(new Uint8Array(Buffer.from(content))));
  }
  return Buffer.from(await (await writer.close()).arrayBuffer());
}
