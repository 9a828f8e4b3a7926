import { withResident, type Compute } from '../math/compute.ts';
import { milliseconds, uniform } from './timings.ts';

/** A path that is open. Closing it frees its device or its workers. */
export interface OpenPath {
  compute: Compute;
  close: () => void;
}

/** Each is told what to call if its device or a worker goes. */
export type Paths = Record<Compute['path'], (onLost: () => void) => Promise<OpenPath>>;

/** Once may be a laptop's sleep. A device that is lost again will go on being lost. */
const MOST_LOSSES = 2;

/** One k-means assignment, large enough that the arithmetic outweighs the round trip. */
export function timeAssigning(compute: Compute): Promise<number> {
  const centroids = uniform(1000, 32);
  return withResident(compute, uniform(32_768, 32), (resident) => milliseconds(() => resident.assign(centroids)));
}

/** Gives the quicker of the paths that work, unless one is forced, and opens another whenever that is lost. */
export function computeChooser(paths: Paths, forced?: Compute['path'], time = timeAssigning): () => Promise<Compute> {
  let chosen: Promise<Compute> | undefined;
  let losses = 0;

  async function open(path: Compute['path']): Promise<OpenPath> {
    let isClosed = false;
    const { compute, close } = await paths[path](() => {
      if (isClosed) return;
      if (path === 'gpu') losses++;
      chosen = undefined;
    });
    function closeQuietly() {
      isClosed = true;
      close();
    }
    return { compute, close: closeQuietly };
  }

  async function choose(): Promise<Compute> {
    if (forced) return (await open(forced)).compute;
    const cpu = await open('cpu');
    let gpu: OpenPath | undefined;
    try {
      if (losses >= MOST_LOSSES) throw new Error('The graphics card kept stopping.');
      gpu = await open('gpu');
      const [onGpu, onCpu] = [await time(gpu.compute), await time(cpu.compute)];
      if (onGpu > onCpu) throw new Error(`The graphics card took ${(onGpu / onCpu).toFixed(1)} times as long.`);
      cpu.close();
      return gpu.compute;
    } catch (error) {
      gpu?.close();
      return { ...cpu.compute, whyNotGpu: (error as Error).message };
    }
  }
  return () => (chosen ??= choose());
}
