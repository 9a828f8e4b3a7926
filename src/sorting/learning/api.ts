import type { Compute } from '../../math/compute.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { layOut } from '../map.ts';
import { Learner, type Feedback } from './learner.ts';
import { trainLayers, type Lesson } from './training.ts';

/** All training, as a worker offers it. Learning from clicks waits for `turn` between its steps. */
export function learningApi(simd: Simd, compute: Compute, turn?: () => Promise<void>) {
  let learner: Learner;
  return {
    trainLayers: (lesson: Lesson, onProgress: (share: number) => void) => trainLayers(simd, lesson, onProgress),
    layOut,
    start: (images: number, columns: number, seed: number) =>
      void (learner = new Learner(simd, compute, images, columns, seed)),
    setInputs: (images: Uint32Array, inputs: Matrix) => learner.inputs.set(images, inputs),
    async learn(feedback: Feedback, order: Uint32Array) {
      for (const steps = learner.learn(feedback, order); ; await turn?.()) {
        const { done, value } = await steps.next();
        if (done) return value;
      }
    },
  };
}

export type LearningApi = ReturnType<typeof learningApi>;
