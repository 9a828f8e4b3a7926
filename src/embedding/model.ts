import { givesKnownAnswer } from './known-answer.ts';
import { fetchModel, ModelFileError } from './model-files.ts';
import { openNetwork, type Network } from './network.ts';
import { openOwnNetwork } from './own-network.ts';
import type { Look } from './recipes.ts';
import type { Provider } from './runtime.ts';

export interface ModelOptions {
  /** The URL of the folder that holds the ONNX files. */
  models: string;
  forced?: 'gpu' | 'cpu';
}

/** A software adapter runs models some fifty times slower than WebAssembly does. */
async function hasRealGpu(): Promise<boolean> {
  const adapter = await (navigator as Partial<Navigator>).gpu?.requestAdapter({ powerPreference: 'high-performance' });
  return !!adapter && !adapter.info.isFallbackAdapter;
}

const triesGpu = async ({ forced }: ModelOptions) => (forced ? forced === 'gpu' : hasRealGpu());

async function onFirstProvider<T>(options: ModelOptions, open: (provider: Provider) => Promise<T>) {
  const providers: Provider[] = [];
  const { forced } = options;
  if (await triesGpu(options)) providers.push('webgpu');
  if (forced !== 'gpu') providers.push('wasm');

  let cause: unknown;
  for (const provider of providers) {
    try {
      return { network: await open(provider), provider };
    } catch (error) {
      if (error instanceof ModelFileError) throw error;
      cause = error;
    }
  }
  const why = cause instanceof Error ? cause.message : String(cause);
  throw new Error(`The model does not run${forced === 'gpu' ? ' on WebGPU' : ''} here: ${why}.`, { cause });
}

/** Quantised networks are twice as fast on a processor, and go wrong on some graphics drivers. */
const isQuantised = (file: string) => file.includes('-int8');

/** Opens the network on the first provider that gives the known answer. */
export async function loadModel(
  { network: usual, onCpu = usual, outputs }: Pick<Look, 'network' | 'onCpu' | 'outputs'>,
  options: ModelOptions,
): Promise<{ network: Network; provider: Provider }> {
  return onFirstProvider(isQuantised(usual) ? { ...options, forced: 'cpu' } : options, async (provider) => {
    const file = provider === 'wasm' ? onCpu : usual;
    const network = await openNetwork(await fetchModel(file, options.models), provider);
    if (await givesKnownAnswer(network, outputs.at(-1), isQuantised(file))) return network;
    await network.release();
    throw new Error('it gave a wrong answer to a known question');
  });
}

export async function loadOwnModel(file: Blob, side: number, options: ModelOptions) {
  const model = new Uint8Array(await file.arrayBuffer());
  return onFirstProvider(options, (provider) => openOwnNetwork(model, provider, side));
}

/** For a network with no known answer: the first provider on which a network that has one gives it. */
export async function trustedProvider(options: ModelOptions): Promise<Provider> {
  if (!(await triesGpu(options))) return 'wasm';
  const { network, provider } = await loadModel({ network: 'resnet18-stage3.onnx', outputs: ['mean3'] }, options);
  await network.release();
  return provider;
}

export async function loadTrainedModel(file: Blob, options: ModelOptions) {
  const provider = await trustedProvider(options);
  return { network: await openNetwork(new Uint8Array(await file.arrayBuffer()), provider), provider };
}
