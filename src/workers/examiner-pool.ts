import { transfer } from 'comlink';
import { eachOf, type Tools } from '../matching/searchers.ts';
import type { Neighbours } from '../math/neighbours.ts';
import { hireCrew } from './crew.ts';
import type { ExaminerWorker } from './examiner.worker.ts';

const moved = (found: Neighbours) => transfer(found, [found.rows.buffer, found.distances.buffer]);

/** Workers that live for one search, so that its index leaves memory with them. */
export const examinerPool: Tools['examiners'] = async (...parts) => {
  const { call, stop } = await hireCrew<ExaminerWorker>('examiner', (api) => api.load(...parts).then(() => true));
  return {
    examine: (asked, found, asking) => call((api) => api.examine(asked, moved(found), asking)),
    search: (...rest) => call((api) => api.search(...rest)),
    stop,
  };
};

export const edgeSearcherPool: Tools['edgeSearchers'] = async (...parts) => {
  const { call, stop } = await hireCrew<ExaminerWorker>('examiner', (api) => api.loadEdges(...parts).then(() => true));
  return { search: eachOf(async (crop) => (await call((api) => api.searchEdges([crop])))[0]), release: stop };
};
