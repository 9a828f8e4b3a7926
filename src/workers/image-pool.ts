import type { Remote } from 'comlink';
import { least } from 'd3-array';
import pLimit from 'p-limit';
import type { ImageWorker } from './image.worker.ts';
import { spawn, type Spawned } from './spawn.ts';

const MOST_WORKERS = 4;
/** Small images go many at a time, since decoding them is mostly waiting. Large ones go singly, to bound memory. */
const SMALL_PIXELS = 1e6;
const SMALL_AT_ONCE = 16;
/** Two of these at once could exhaust a laptop. */
const HUGE_PIXELS = 30e6;

export type ImagePool = <T>(pixels: number, work: (worker: Remote<ImageWorker>) => Promise<T>) => Promise<T>;

export function imagePool(): ImagePool {
  const size = Math.min(navigator.hardwareConcurrency, MOST_WORKERS);
  const lanes = { small: pLimit(size * SMALL_AT_ONCE), large: pLimit(size), huge: pLimit(1) };
  const members: { load: number; worker?: Spawned<ImageWorker> }[] = Array.from({ length: size }, () => ({ load: 0 }));

  return (pixels, work) =>
    lanes[pixels <= SMALL_PIXELS ? 'small' : pixels <= HUGE_PIXELS ? 'large' : 'huge'](async () => {
      const member = least(members, ({ load }) => load)!;
      member.worker ??= spawn(new Worker(new URL('./image.worker.ts', import.meta.url), { type: 'module' }));
      member.load += pixels;
      try {
        return await member.worker.call(work);
      } finally {
        member.load -= pixels;
      }
    });
}
