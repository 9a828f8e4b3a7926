import type { Remote } from 'comlink';
import { least } from 'd3-array';
import { THREADS } from './image-pool.ts';
import { spawn, type Spawned } from './spawn.ts';

/**
 * Workers for one job, each of which is first `setUp`. That resolves to whether several would help. Each call goes to the
 * idlest, and while all are busy more join, one at a time, up to one for each core.
 */
export async function hireCrew<Api>(name: Parameters<typeof spawn>[0], setUp: (api: Remote<Api>) => Promise<boolean>) {
  const hired: Spawned<Api>[] = [];
  const ready: { pending: number; worker: Spawned<Api> }[] = [];
  let isStopped = false;

  async function hire(): Promise<boolean> {
    const worker = spawn<Api>(name);
    hired.push(worker);
    try {
      const takesMore = await worker.call(setUp);
      ready.push({ pending: 0, worker });
      return takesMore;
    } catch (error) {
      worker.stop();
      throw error;
    }
  }
  const size = (await hire()) ? THREADS : 1;

  function call<Result>(work: (api: Remote<Api>) => Promise<Result>): Promise<Result> {
    const member = least(ready, ({ pending }) => pending)!;
    const mayGrow = !isStopped && hired.length === ready.length && hired.length < size;
    // If one cannot start, as for want of memory, the others do the job.
    if (member.pending > 0 && mayGrow) hire().catch(() => undefined);
    member.pending++;
    return member.worker.call(work).finally(() => member.pending--);
  }

  function stop(): void {
    isStopped = true;
    for (const worker of hired) worker.stop();
  }
  return { call, stop, size };
}
