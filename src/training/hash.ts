import { sha256 } from 'hash-wasm';

/** Names a trained network by its ONNX file. */
export async function hashOfNetwork(file: Blob): Promise<string> {
  return (await sha256(new Uint8Array(await file.arrayBuffer()))).slice(0, 16);
}
