import type { Remote } from 'comlink';
import { least } from 'd3-array';
import pLimit from 'p-limit';
import { HUGE_PIXELS } from '../images/header.ts';
import type { ImageWorker } from './image.worker.ts';
import { spawn, type Spawned } from './spawn.ts';

/** Each worker may hold a large photo, or a collection's index, so more would cost too much memory. */
export const THREADS = Math.min(navigator.hardwareConcurrency, 4);
/** Tiny images take little memory, and it takes many decoders to keep a graphics card busy. */
const TINY_THREADS = Math.min(navigator.hardwareConcurrency, 12);
const TINY_PIXELS = 512 * 512;
/** Small images go many at a time, since decoding them is mostly waiting. Large ones go singly, to bound memory. */
const SMALL_PIXELS = 1e6;
const SMALL_AT_ONCE = 16;

export type ImagePool = <T>(pixels: number, work: (worker: Remote<ImageWorker>) => Promise<T>) => Promise<T>;

export function imagePool(): ImagePool {
  const lanes = { small: pLimit(TINY_THREADS * SMALL_AT_ONCE), large: pLimit(THREADS), huge: pLimit(1) };
  const members: { load: number; worker?: Spawned<ImageWorker> }[] = Array.from({ length: TINY_THREADS }, () => ({
    load: 0,
  }));

  return (pixels, work) =>
    lanes[pixels <= SMALL_PIXELS ? 'small' : pixels <= HUGE_PIXELS ? 'large' : 'huge'](async () => {
      const member = least(pixels <= TINY_PIXELS ? members : members.slice(0, THREADS), ({ load }) => load)!;
      member.worker ??= spawn('image', () => delete member.worker);
      member.load += pixels;
      try {
        return await member.worker.call(work);
      } finally {
        member.load -= pixels;
      }
    });
}
