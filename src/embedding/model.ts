import { inHalfPrecision } from './half-precision.ts';
import { givesKnownAnswer, givesKnownMeans } from './known-answer.ts';
import { fetchModel, ModelFileError } from './model-files.ts';
import { openNetwork, type Averager, type Network } from './network.ts';
import { openOwnNetwork } from './own-network.ts';
import type { Look, NetworkFile } from './recipes.ts';
import type { Provider } from './runtime.ts';

export interface ModelOptions {
  /** The URL of the folder that holds the ONNX files. */
  models: string;
  forced?: 'gpu' | 'cpu';
}

const adapter = () => (navigator as Partial<Navigator>).gpu?.requestAdapter({ powerPreference: 'high-performance' });

/** A software adapter runs models some fifty times slower than WebAssembly does. */
async function hasRealGpu(): Promise<boolean> {
  const found = await adapter();
  return !!found && !found.info.isFallbackAdapter;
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

async function checked<Opened extends Averager>(network: Opened, givesAnswer: Promise<boolean>): Promise<Opened> {
  if (await givesAnswer) return network;
  await network.release();
  throw new Error('it gave a wrong answer to a known question');
}

async function openFile(file: string, check: string, provider: Provider, { models }: ModelOptions): Promise<Network> {
  const network = await openNetwork(await fetchModel(file, models), provider);
  return checked(network, givesKnownAnswer(network, check, isQuantised(file) ? 'integers' : 'floats'));
}

/** Nothing, if the graphics card has no 16-bit floats or computes wrongly in them. */
async function openInHalves(file: string, check: string, { models }: ModelOptions): Promise<Network | undefined> {
  if (!(await adapter())?.features.has('shader-f16')) return;
  const model = await fetchModel(file, models);
  try {
    const network = await openNetwork(inHalfPrecision(model), 'webgpu');
    return await checked(network, givesKnownAnswer(network, check, 'halves'));
  } catch {
    return undefined;
  }
}

/** What a graphics card runs in place of a quantised network, and the output with a known answer. */
const UNQUANTISED: Partial<Record<NetworkFile, [NetworkFile, string]>> = {
  'dinov2-int8.onnx': ['dinov2.onnx', 'summary12'],
};

/** Opens the network on the first provider that gives the known answer at the output `check`. */
export async function loadNetwork(file: NetworkFile, check: string, options: ModelOptions) {
  const unquantised = UNQUANTISED[file];
  if (unquantised && options.forced !== 'cpu' && (await hasRealGpu())) {
    // That file is larger, and may not be stored for working offline. The processor's file then serves.
    const network = await openFile(...unquantised, 'webgpu', options).catch(() => undefined);
    if (network) return { network, provider: 'webgpu' as const };
  }
  const allowed: ModelOptions = isQuantised(file) ? { ...options, forced: 'cpu' } : options;
  return onFirstProvider(allowed, (provider) => openFile(file, check, provider, options));
}

/** The same, for the network of one of a recipe's looks. */
export function loadModel(
  { network: file, onCpu, outputs }: Look,
  options: ModelOptions,
  openInIntegers: (model: Uint8Array) => Averager,
) {
  const check = outputs.at(-1);
  return onFirstProvider<Averager>(options, async (provider) => {
    if (provider === 'webgpu') {
      // A look that can bear the processor's integers can bear 16-bit floats, which are more exact.
      const halved = onCpu === 'integers' ? await openInHalves(file, check, options) : undefined;
      return halved ?? openFile(file, check, provider, options);
    }
    if (onCpu !== 'integers') return openFile(onCpu ?? file, check, provider, options);
    const network = openInIntegers(await fetchModel(file, options.models));
    return checked(network, givesKnownMeans(network, check));
  });
}

export async function loadOwnModel(file: Blob, side: number, options: ModelOptions) {
  const model = new Uint8Array(await file.arrayBuffer());
  return onFirstProvider(options, (provider) => openOwnNetwork(model, provider, side));
}

/** For a network with no known answer: the first provider on which a network that has one gives it. */
export async function trustedProvider(options: ModelOptions): Promise<Provider> {
  if (!(await triesGpu(options))) return 'wasm';
  const { network, provider } = await loadNetwork('resnet18-stage3.onnx', 'mean3', options);
  await network.release();
  return provider;
}

export async function loadTrainedModel(file: Blob, options: ModelOptions) {
  const provider = await trustedProvider(options);
  return { network: await openNetwork(new Uint8Array(await file.arrayBuffer()), provider), provider };
}
