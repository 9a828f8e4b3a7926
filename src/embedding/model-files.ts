import { crc32 } from 'hash-wasm';

/** No other way of running the model would help. */
export class ModelFileError extends Error {}

async function fetchBytes(url: URL, cache?: RequestCache): Promise<Uint8Array> {
  try {
    const response = await fetch(url, { cache });
    if (!response.ok) throw new Error(response.statusText);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw new ModelFileError('The model could not be loaded. Check the connection, then try again.', { cause });
  }
}

async function forget(url: URL): Promise<void> {
  if (!('caches' in globalThis)) return;
  for (const name of await caches.keys()) {
    const cache = await caches.open(name);
    await cache.delete(url, { ignoreSearch: true });
  }
}

/** A model file that has its checksum. A stored copy that is damaged, or from another release, is fetched anew. */
export async function fetchModel(file: string, folder: string): Promise<Uint8Array> {
  const listed = new TextDecoder().decode(await fetchBytes(new URL('checksums.json', folder)));
  const url = new URL(file, folder);
  const checksum = (JSON.parse(listed) as Record<string, string>)[file];
  for (const cache of [undefined, 'reload'] as const) {
    const bytes = await fetchBytes(url, cache);
    if ((await crc32(bytes)) === checksum) return bytes;
    await forget(url);
  }
  throw new ModelFileError(
    `The model file ${file} is damaged on the server. Install Baleen again, or tell whoever hosts it.`,
  );
}
