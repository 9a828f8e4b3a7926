import type { Provider } from '../embedding/runtime.ts';
import { seededRandom } from '../math/random.ts';
import { Blueprint } from './blueprint.ts';
import { objectiveOf, type Task } from './objectives.ts';
import { initialState, NetworkTrainer, type Batch, type TrainerState } from './trainer.ts';

/** What is to be trained, and toward what. */
export interface Course {
  /** As ONNX. */
  network: Uint8Array;
  output: string;
  task: Task;
  seed: number;
}

/** The commands of the training worker. */
export function trainingApi(chooseProvider: () => Promise<Provider>) {
  let trainer: NetworkTrainer;
  return {
    /** From a checkpoint, or else from the network as it is, with its batch norms measured on that batch. */
    async start({ network, output, task, seed }: Course, from: { state: TrainerState } | { batch: Batch }) {
      const provider = await chooseProvider();
      const blueprint = new Blueprint(network, output);
      const objective = objectiveOf(task, seededRandom(seed));
      const state = 'state' in from ? from.state : await initialState(blueprint, objective, from.batch, provider);
      trainer = new NetworkTrainer(blueprint, objective, provider, state);
    },
    step: (batch: Batch, learningRate: number) => trainer.step(batch, learningRate),
    check: (batch: Batch) => trainer.check(batch),
    state: () => trainer.state(),
    encode: () => trainer.encode(),
  };
}

export type TrainingApi = ReturnType<typeof trainingApi>;
