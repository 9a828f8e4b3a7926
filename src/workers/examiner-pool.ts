import { transfer } from 'comlink';
import type { Tools } from '../matching/searchers.ts';
import type { Neighbours } from '../math/neighbours.ts';
import { hireCrew } from './crew.ts';
import type { ExaminerWorker } from './examiner.worker.ts';

const moved = (found: Neighbours) => transfer(found, [found.rows.buffer, found.distances.buffer]);

/** Workers that live for one search, so that its index leaves memory with them. */
export const examinerPool: Tools['examiners'] = async (...parts) => {
  const { call, stop } = await hireCrew<ExaminerWorker>('examiner', (api) => api.load(...parts).then(() => true));
  return {
    examine: (asked, found) => call((api) => api.examine(asked, moved(found))),
    examinePose: (asked, frames, found) => call((api) => api.examinePose(asked, frames, moved(found))),
    search: (...rest) => call((api) => api.search(...rest)),
    stop,
  };
};
