import { env } from 'onnxruntime-web/webgpu';
import { givesKnownAnswer } from './known-answer.ts';
import { openNetwork, type Network, type Provider } from './network.ts';
import type { Recipe } from './recipes.ts';

const MOST_THREADS = 8;

async function fetchModel(url: URL): Promise<Uint8Array> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error('The model could not be loaded. Check the connection, then try again.');
  return new Uint8Array(await response.arrayBuffer());
}

/** A software adapter runs models some fifty times slower than WebAssembly does. */
async function hasRealGpu(): Promise<boolean> {
  const adapter = await (navigator as Partial<Navigator>).gpu?.requestAdapter({ powerPreference: 'high-performance' });
  return !!adapter && !adapter.info.isFallbackAdapter;
}

/** Opens the recipe's network on the first provider that gives the known answer. */
export async function loadModel(
  recipe: Recipe,
  models: string,
  forced?: 'gpu' | 'cpu',
): Promise<{ network: Network; provider: Provider }> {
  env.wasm.numThreads = crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
  env.webgpu.powerPreference = 'high-performance';
  const providers: Provider[] = [];
  if (forced ? forced === 'gpu' : await hasRealGpu()) providers.push('webgpu');
  if (forced !== 'gpu') providers.push('wasm');

  const model = await fetchModel(new URL(recipe.network, models));
  let cause: unknown = 'it gave a wrong answer to a known question';
  for (const provider of providers) {
    try {
      const network = await openNetwork(model, provider);
      if (await givesKnownAnswer(network, Math.max(...recipe.stages))) return { network, provider };
      await network.release();
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`The model does not run${forced === 'gpu' ? ' on WebGPU' : ''} here: ${String(cause)}`, { cause });
}
