import { simd } from '../compute/cpu/simd.ts';
import { edgeSearcher } from '../matching/edge-search.ts';
import { Examiner } from '../matching/examiner.ts';
import type { Searcher, Tools } from '../matching/searchers.ts';
import { answer } from './spawn.ts';

let examiner: Examiner;
let byEdge: Searcher;

const api = {
  load(...parts: Parameters<Tools['examiners']>) {
    examiner = new Examiner(simd, ...parts);
  },
  examine: (...rest: Parameters<Examiner['examine']>) => examiner.examine(...rest),
  search: (...rest: Parameters<Examiner['search']>) => examiner.search(...rest),
  loadEdges(...parts: Parameters<Tools['edgeSearchers']>) {
    byEdge = edgeSearcher(simd, ...parts);
  },
  searchEdges: (crops: number[]) => byEdge.search(crops),
};

export type ExaminerWorker = typeof api;
answer(api);
