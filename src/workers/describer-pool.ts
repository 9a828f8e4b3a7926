import { transfer } from 'comlink';
import type { ModelOptions } from '../embedding/model.ts';
import type { Describer } from '../project/core/machine.ts';
import { hireCrew } from './crew.ts';
import type { ModelWorker } from './model.worker.ts';

/** The network is too small for its threads to share well, so on a processor each core gets a worker of its own. */
export async function describerPool(network: Blob, options: ModelOptions): Promise<Describer> {
  const { call, stop } = await hireCrew<ModelWorker>(
    'model',
    async (api) => (await api.openDescriber(network, options)) === 'wasm',
  );
  return { describe: (patches) => call((api) => api.describe(transfer(patches, [patches.values.buffer]))), stop };
}
