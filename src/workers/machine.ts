import { transfer } from 'comlink';
import { canvasIsFaithful } from '../images/decode.ts';
import { sizeOf } from '../math/box.ts';
import type { Compute } from '../math/compute.ts';
import type { Machine, Source } from '../project/machine.ts';
import { examinerPool } from './examiner-pool.ts';
import { imagePool, THREADS } from './image-pool.ts';
import type { ModelWorker } from './model.worker.ts';
import { openCompute } from './open-compute.ts';
import { spawn } from './spawn.ts';

export interface MachineOptions {
  /** The URL of the folder that holds the ONNX files. */
  models: string;
  forced?: 'gpu' | 'cpu';
}

const pixelsOf = ({ covers }: Source) => sizeOf(covers).width * sizeOf(covers).height;

export function workerMachine({ models, forced }: MachineOptions): Machine {
  const pool = imagePool();
  let compute: Promise<Compute> | undefined;
  return {
    compute: () => (compute ??= openCompute(forced)),
    inspect: (bytes, header, previews) =>
      pool(header.width * header.height, async (worker) => await worker.inspect(bytes, header, previews)),
    background: ({ blob, width, height }) => pool(width * height, (worker) => worker.background(blob)),
    prepare: ({ blob, width, height }, recipe) => pool(width * height, (worker) => worker.prepare(blob, recipe)),
    sift: (source, ...rest) => pool(pixelsOf(source), (worker) => worker.sift(source, ...rest)),
    view: (source, ...rest) => pool(pixelsOf(source), (worker) => worker.view(source, ...rest)),
    cutOut: ({ blob, width, height }, part) => pool(width * height, (worker) => worker.cutOut(blob, part)),
    examiners: examinerPool,
    threads: THREADS,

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
          maps: (...rest) => worker.call((api) => api.maps(...rest)),
          stop: () => worker.stop(),
        };
      } catch (error) {
        worker.stop();
        throw error;
      }
    },
  };
}
