import type { Compute } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { layOut } from '../map.ts';
import { trainFolds, trainOnAll, type FoldTraining } from './cross-validation.ts';
import { Learner, type Feedback } from './learner.ts';
import { trainLayers, type HeadTraining } from './training.ts';

/**
 * The commands of the learning worker. `learn` awaits `turn` between its steps, so that the worker can pause it while
 * more urgent work needs the processor.
 */
export function learningApi(simd: Simd, compute: Compute, turn?: () => Promise<void>) {
  let learner: Learner;
  return {
    trainLayers: (training: HeadTraining, onProgress: (share: number) => void) =>
      trainLayers(simd, training, onProgress),
    trainFolds: (training: FoldTraining, onProgress: (share: number) => void) => trainFolds(simd, training, onProgress),
    trainOnAll: (training: FoldTraining, onProgress: (share: number) => void) => trainOnAll(simd, training, onProgress),
    layOut,
    start(images: number, columns: number, seed: number) {
      learner = new Learner(simd, compute, images, columns, seed);
    },
    setInputs: (images: Uint32Array, inputs: Matrix) => learner.inputs.set(images, inputs),
    async learn(feedback: Feedback, order: Uint32Array) {
      const steps = learner.learn(feedback, order);
      while (true) {
        const { done, value } = await steps.next();
        if (done) return value;
        await turn?.();
      }
    },
  };
}

export type LearningApi = ReturnType<typeof learningApi>;
