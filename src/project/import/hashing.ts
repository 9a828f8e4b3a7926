import { createSHA256 } from 'hash-wasm';

/** The 64-bit hashes that serve as images' keys. They are stored and exchanged, so none may ever change. */
export async function openHasher() {
  const sha256 = await createSHA256();
  const hashOf = (data: Uint8Array | string) => BigInt(`0x${sha256.init().update(data).digest().slice(0, 16)}`);
  return {
    hashOf,
    idHashOf: (id: string) => hashOf(`object_id ${id}`),
    /** Tells apart twins: objects with the same bytes and different ids. */
    twinHashOf: (id: string, hash: bigint) => hashOf(`twin of ${hash} with object_id ${id}`),
  };
}
