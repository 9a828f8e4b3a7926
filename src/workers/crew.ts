import type { Remote } from 'comlink';
import { least } from 'd3-array';
import { THREADS } from './image-pool.ts';
import { spawn, type Spawned } from './spawn.ts';

/**
 * Up to a worker for each core, for one job. `setUp` takes them one at a time, since it may send each a large copy, and
 * resolves to whether another would help. Each call then goes to the idlest.
 */
export async function hireCrew<Api>(name: Parameters<typeof spawn>[0], setUp: (api: Remote<Api>) => Promise<boolean>) {
  const members: { pending: number; worker: Spawned<Api> }[] = [];
  const stop = () => members.forEach(({ worker }) => worker.stop());
  try {
    while (members.length < THREADS) {
      const worker = spawn<Api>(name);
      members.push({ pending: 0, worker });
      if (!(await worker.call(setUp))) break;
    }
  } catch (error) {
    stop();
    throw error;
  }

  function call<Result>(work: (api: Remote<Api>) => Promise<Result>): Promise<Result> {
    const member = least(members, ({ pending }) => pending)!;
    member.pending++;
    return member.worker.call(work).finally(() => member.pending--);
  }
  return { call, stop };
}
