import { transfer, type Remote } from 'comlink';
import { buffersOf } from '../embedding/prepare.ts';
import type { Provider } from '../embedding/runtime.ts';
import { canvasIsFaithful } from '../images/decode.ts';
import type { Model } from '../project/core/machine.ts';
import { hireCrew } from './crew.ts';
import { THREADS } from './image-pool.ts';
import type { ModelWorker } from './model.worker.ts';

/**
 * New workers each time, because after a lost GPU device only a new one recovers. On a processor several share the
 * cores, since the threads of one runtime all wait whenever one of them gives way to an image worker. A model that
 * `isAlone` has one worker with all the threads, which answers a single question sooner.
 */
export async function modelPool(
  open: (api: Remote<ModelWorker>) => Promise<Provider>,
  isAlone: boolean,
): Promise<Model> {
  if (!canvasIsFaithful()) {
    throw new Error('This browser scrambles images to resist fingerprinting. Allow canvas data for this site.');
  }
  const providers: Provider[] = [];
  const { call, stop, size } = await hireCrew<ModelWorker>('model', async (api) => {
    if (!isAlone) await api.limitThreads(Math.floor(navigator.hardwareConcurrency / THREADS));
    providers.push(await open(api));
    return !isAlone && providers[0] === 'wasm';
  });
  return {
    provider: providers[0],
    workers: size,
    embed: (images) => call((api) => api.embed(transfer(images, images.flatMap(buffersOf)))),
    time: async (batch) => (await call((api) => api.time(batch))) / size,
    maps: (...rest) => call((api) => api.maps(...rest)),
    stop,
  };
}
