import { simd } from '../compute/cpu/simd.ts';
import { Examiner } from '../matching/examiner.ts';
import type { Tools } from '../matching/searchers.ts';
import { answer } from './spawn.ts';

let examiner: Examiner;

const api = {
  load(...parts: Parameters<Tools['examiners']>) {
    examiner = new Examiner(simd, ...parts);
  },
  examine: (...rest: Parameters<Examiner['examine']>) => examiner.examine(...rest),
  examinePose: (...rest: Parameters<Examiner['examinePose']>) => examiner.examinePose(...rest),
  search: (...rest: Parameters<Examiner['search']>) => examiner.search(...rest),
};

export type ExaminerWorker = typeof api;
answer(api);
