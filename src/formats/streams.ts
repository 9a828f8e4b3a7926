/** A stream's chunks, for `for await`, which Safari does not offer on streams. Leaving early cancels the stream. */
export async function* chunksOf<Chunk>(stream: ReadableStream<Chunk>): AsyncGenerator<Chunk> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

const COMPARED_BYTES = 16e6;

export async function haveSameBytes(a: Blob, b: Blob): Promise<boolean> {
  if (a.size !== b.size) return false;
  for (let start = 0; start < a.size; start += COMPARED_BYTES) {
    const pieceOf = async (blob: Blob) => new Uint8Array(await blob.slice(start, start + COMPARED_BYTES).arrayBuffer());
    const [first, second] = await Promise.all([pieceOf(a), pieceOf(b)]);
    if (first.some((byte, i) => byte !== second[i])) return false;
  }
  return true;
}
