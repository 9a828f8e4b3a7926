import type { InferenceSession as Session } from 'onnxruntime-web';

export type Provider = 'webgpu' | 'wasm';

let mostThreads = 8;

/** It must come before this worker's first session. */
export function limitThreads(most: number): void {
  mostThreads = Math.min(mostThreads, most);
}

/** The build with WebGPU can run on the processor too, but is far slower to compile and takes more memory. */
export async function openSession(model: Uint8Array, provider: Provider, options: Session.SessionOptions = {}) {
  const { env, InferenceSession, Tensor } = await (provider === 'wasm'
    ? import('onnxruntime-web/wasm')
    : import('onnxruntime-web/webgpu'));
  env.wasm.numThreads = globalThis.crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, mostThreads) : 1;
  env.webgpu.powerPreference = 'high-performance';
  return {
    session: await InferenceSession.create(model, { executionProviders: [provider], logSeverityLevel: 4, ...options }),
    Tensor,
  };
}
