import { transfer } from 'comlink';
import { least } from 'd3-array';
import type { ModelOptions } from '../embedding/model.ts';
import type { Describer } from '../project/core/machine.ts';
import { THREADS } from './image-pool.ts';
import type { ModelWorker } from './model.worker.ts';
import { spawn, type Spawned } from './spawn.ts';

/** The network is too small for its threads to share well, so on a processor each core gets a worker of its own. */
export async function describerPool(network: Blob, options: ModelOptions): Promise<Describer> {
  const members: { pending: number; worker: Spawned<ModelWorker> }[] = [];
  const stop = () => members.forEach(({ worker }) => worker.stop());
  try {
    while (members.length < THREADS) {
      const worker = spawn<ModelWorker>('model');
      members.push({ pending: 0, worker });
      if ((await worker.call((api) => api.openDescriber(network, options))) === 'webgpu') break;
    }
  } catch (error) {
    stop();
    throw error;
  }
  return {
    describe(patches) {
      const member = least(members, ({ pending }) => pending)!;
      member.pending++;
      const described = member.worker.call((api) => api.describe(transfer(patches, [patches.values.buffer])));
      return described.finally(() => member.pending--);
    },
    stop,
  };
}
