import { transfer, type Remote } from 'comlink';
import { least } from 'd3-array';
import type { SearchResult } from '../matching/examiner.ts';
import type { Tools } from '../matching/searchers.ts';
import type { ExaminerWorker } from './examiner.worker.ts';
import { THREADS } from './image-pool.ts';
import { spawn } from './spawn.ts';

/** Workers that live for one search, so that its index leaves memory with them. */
export const examinerPool: Tools['examiners'] = async (...parts) => {
  const members = Array.from({ length: THREADS }, () => ({
    pending: 0,
    worker: spawn<ExaminerWorker>('examiner'),
  }));
  const stop = () => members.forEach(({ worker }) => worker.stop());

  function onIdlest(work: (api: Remote<ExaminerWorker>) => Promise<SearchResult>): Promise<SearchResult> {
    const member = least(members, ({ pending }) => pending)!;
    member.pending++;
    return member.worker.call(work).finally(() => member.pending--);
  }

  try {
    // One at a time, since each message is a copy of the index.
    for (const { worker } of members) await worker.call((api) => api.load(...parts));
  } catch (error) {
    stop();
    throw error;
  }
  return {
    examine: (asked, found) =>
      onIdlest((api) => api.examine(asked, transfer(found, [found.rows.buffer, found.distances.buffer]))),
    search: (...rest) => onIdlest((api) => api.search(...rest)),
    stop,
  };
};
