import { inProcessCompute } from '../compute/cpu/in-process.ts';
import { simd } from '../compute/cpu/simd.ts';
import { learningApi } from '../sorting/learning/api.ts';
import { answer } from './spawn.ts';

/** About what saving a decision and drawing the next page take. */
const MAKING_WAY_MS = 90;

const { port1, port2 } = new MessageChannel();
let resumeAt = 0;

/** Lets messages in without a timer, which a hidden tab would slow. Only a person at work ever causes the wait. */
async function turn(): Promise<void> {
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
  if (performance.now() < resumeAt) await new Promise((resolve) => setTimeout(resolve, resumeAt - performance.now()));
}

const api = {
  ...learningApi(simd, inProcessCompute(), turn),
  makeWay: () => void (resumeAt = performance.now() + MAKING_WAY_MS),
};

export type LearningWorker = typeof api;
answer(api);
