import type { Provider } from '../embedding/runtime.ts';
import type { Blueprint } from './blueprint.ts';
import { fold, MOMENTS, PARAMETERS, unfold, type Unfolded } from './folding.ts';
import type { Tensor } from './graph.ts';
import type { Objective } from './objectives.ts';
import { adamMoments, averaged, BETA1, BETA2, checkingPass, measuringPass, trainingPass } from './passes.ts';
import { allFetched, compile, fetched, release, type Holdings, type Program } from './program.ts';

/** The tensors of one batch, by name. Every batch of a training has the same shapes. */
export type Batch = Record<string, Tensor>;

/** All that a training has learned after that many steps. */
export interface TrainerState {
  steps: number;
  tensors: Record<string, Tensor>;
}

const WEIGHT_DECAY = 0.05;
/** The moving average follows about the latest hundred steps, and fewer at first. */
const LEAST_AVERAGING_RATE = 0.01;
const WARM_UP_SHARE = 0.1;

const scalar = (value: number): Tensor => ({ shape: [], values: Float32Array.of(value) });

/** One cycle: it rises over the first tenth of the steps, then falls to nothing. */
export function learningRateAt(step: number, steps: number, peak: number): number {
  const rising = (step + 1) / (WARM_UP_SHARE * steps);
  const falling = (1 - step / steps) / (1 - WARM_UP_SHARE);
  return peak * Math.min(1, rising, falling);
}

/** Where a training starts: the network as it came, with a batch norm for each convolution that changes nothing yet. */
export async function initialState(
  blueprint: Blueprint,
  objective: Objective,
  batch: Batch,
  provider: Provider,
): Promise<TrainerState> {
  const folded = { ...batch };
  for (const layer of blueprint.layers) {
    const { kernel, bias } = blueprint.weightsOf(layer);
    folded[`${layer} kernel`] = kernel;
    folded[`${layer} bias`] = bias;
  }
  const measuring = await compile(measuringPass(blueprint), folded, provider);
  const moments = await allFetched(await measuring.run(folded));
  await measuring.release();

  const tensors = { ...objective.memory };
  const parameters = { ...objective.parameters };
  for (const layer of blueprint.layers) {
    const convolution = { kernel: folded[`${layer} kernel`], bias: folded[`${layer} bias`] };
    const unfolded = unfold(convolution, moments[`${layer} mean`], moments[`${layer} variance`]);
    for (const part of PARAMETERS) parameters[`${layer} ${part}`] = unfolded[part];
    for (const part of MOMENTS) tensors[averaged(`${layer} ${part}`)] = unfolded[part];
  }
  for (const [name, tensor] of Object.entries(parameters)) {
    tensors[name] = tensor;
    tensors[averaged(name)] = tensor;
    for (const moment of adamMoments(name))
      tensors[moment] = { shape: tensor.shape, values: new Float32Array(tensor.values.length) };
  }
  return { steps: 0, tensors };
}

/** Trains a convolutional network that comes as ONNX, and gives it back as ONNX. Make one call at a time. */
export class NetworkTrainer {
  private readonly tensors: Holdings;
  private steps: number;
  private training?: Program;
  private checking?: Program;

  constructor(
    private readonly blueprint: Blueprint,
    private readonly objective: Objective,
    private readonly provider: Provider,
    { steps, tensors }: TrainerState,
  ) {
    this.steps = steps;
    this.tensors = { ...tensors };
  }

  /** Resolves to the batch's loss. */
  async step(batch: Batch, learningRate: number): Promise<number> {
    const { blueprint, objective, provider, tensors } = this;
    const steps = this.steps + 1;
    const firstWeight = (1 - BETA1 ** steps) / (1 - BETA1);
    const secondWeight = (1 - BETA2 ** steps) / (1 - BETA2);
    const inputs = {
      ...tensors,
      ...batch,
      stepSize: scalar((learningRate * Math.sqrt(secondWeight)) / firstWeight),
      decay: scalar(1 - learningRate * WEIGHT_DECAY),
      averagingRate: scalar(Math.max(LEAST_AVERAGING_RATE, 9 / (9 + steps))),
    };
    const parameters = Object.keys(tensors).filter((name) => averaged(name) in tensors);
    this.training ??= await compile(trainingPass(blueprint, objective, parameters), inputs, provider);
    const { loss, ...next } = await this.training.run(inputs);
    for (const name of Object.keys(next)) release(tensors[name]);
    Object.assign(tensors, next);
    this.steps = steps;
    const [value] = (await fetched(loss)).values;
    if (!Number.isFinite(value)) throw new Error('Training gave values that are not numbers.');
    return value;
  }

  /** The loss of the network that `encode` would give. It learns nothing from the batch. */
  async check(batch: Batch): Promise<number> {
    const inputs = { ...this.tensors, ...batch };
    this.checking ??= await compile(checkingPass(this.blueprint, this.objective), inputs, this.provider);
    const { loss } = await this.checking.run(inputs);
    return (await fetched(loss)).values[0];
  }

  async state(): Promise<TrainerState> {
    return { steps: this.steps, tensors: await allFetched(this.tensors) };
  }

  /** The moving average of the network. */
  async encode(): Promise<Uint8Array<ArrayBuffer>> {
    const { tensors } = await this.state();
    return this.blueprint.encode((layer) => {
      const parts = [...PARAMETERS, ...MOMENTS].map((part) => [part, tensors[averaged(`${layer} ${part}`)]]);
      return fold(Object.fromEntries(parts) as Unfolded);
    });
  }
}
