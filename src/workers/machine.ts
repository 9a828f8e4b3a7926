import { transfer } from 'comlink';
import { canvasIsFaithful } from '../images/decode.ts';
import type { Compute } from '../math/compute.ts';
import type { Machine } from '../project/machine.ts';
import { imagePool } from './image-pool.ts';
import type { ModelWorker } from './model.worker.ts';
import { openCompute } from './open-compute.ts';
import { spawn } from './spawn.ts';

export interface MachineOptions {
  /** The URL of the folder that holds the ONNX files. */
  models: string;
  forced?: 'gpu' | 'cpu';
}

export function workerMachine({ models, forced }: MachineOptions): Machine {
  const pool = imagePool();
  let compute: Promise<Compute> | undefined;
  return {
    compute: () => (compute ??= openCompute(forced)),
    inspect: (bytes, header) =>
      pool(header.width * header.height, async (worker) => await worker.inspect(bytes, header)),
    background: ({ blob, width, height }) => pool(width * height, (worker) => worker.background(blob)),
    prepare: ({ blob, width, height }, recipe) => pool(width * height, (worker) => worker.prepare(blob, recipe)),

    // A new worker each time, because after a lost GPU device only a new one recovers.
    async openModel(recipe) {
      if (!canvasIsFaithful()) {
        throw new Error('This browser scrambles images to resist fingerprinting. Allow canvas data for this site.');
      }
      const worker = spawn<ModelWorker>(new Worker(new URL('./model.worker.ts', import.meta.url), { type: 'module' }));
      try {
        return {
          provider: await worker.call((api) => api.open(recipe, models, forced)),
          embed(images) {
            const buffers = images.flatMap(({ views }) => views.map(({ buffer }) => buffer));
            return worker.call((api) => api.embed(transfer(images, buffers)));
          },
          stop: () => worker.stop(),
        };
      } catch (error) {
        worker.stop();
        throw error;
      }
    },
  };
}
