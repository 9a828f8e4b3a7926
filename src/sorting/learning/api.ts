import type { Matrix } from '../../math/matrix.ts';
import type { Simd } from '../../math/simd.ts';
import { Learner, type Feedback } from './learner.ts';
import { trainLayers, type Lesson } from './training.ts';

/** All training, as a worker offers it. */
export function learningApi(simd: Simd) {
  let learner: Learner;
  return {
    trainLayers: (lesson: Lesson, onProgress: (share: number) => void) => trainLayers(simd, lesson, onProgress),
    start: (images: number, columns: number, seed: number) => void (learner = new Learner(simd, images, columns, seed)),
    setInputs: (images: Uint32Array, inputs: Matrix) => learner.setInputs(images, inputs),
    learn: (feedback: Feedback, order: Uint32Array) => learner.learn(feedback, order),
  };
}

export type LearningApi = ReturnType<typeof learningApi>;
