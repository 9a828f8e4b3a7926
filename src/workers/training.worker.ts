import { trustedProvider, type ModelOptions } from '../embedding/model.ts';
import { trainingApi } from '../training/api.ts';
import { answer } from './spawn.ts';

let options: ModelOptions;

const api = {
  ...trainingApi(() => trustedProvider(options)),
  configure: (given: ModelOptions) => void (options = given),
};

export type TrainingWorker = typeof api;
answer(api);
