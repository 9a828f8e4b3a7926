import { batchNorm, fixedNorm, momentsOf } from './batch-norm.ts';
import type { Blueprint, Layers } from './blueprint.ts';
import type { Tensor } from './graph.ts';
import type { Objective } from './objectives.ts';
import { pairwise } from './operators.ts';
import type { Writer } from './program.ts';
import type { Tape, Value } from './tape.ts';

// The computations of training. A layer's tensors are named like "stem kernel", and their moving averages like
// "average stem kernel".

type Read = Parameters<Writer>[1];

export const averaged = (name: string): string => `average ${name}`;
export const adamMoments = (name: string): [string, string] => [`first ${name}`, `second ${name}`];

/** Decay rates of Adam's moving averages of the gradient and of its square. */
export const BETA1 = 0.9;
export const BETA2 = 0.999;
const EPSILON = 1e-14;

function averageLayers(tape: Tape, read: Read): Layers {
  const part = (layer: string, name: string) => read(averaged(`${layer} ${name}`));
  return {
    kernel: (layer) => part(layer, 'kernel'),
    normalise(layer, map) {
      const moments = { mean: part(layer, 'mean'), variance: part(layer, 'variance') };
      return fixedNorm(tape, map, part(layer, 'gain'), part(layer, 'bias'), moments);
    },
  };
}

/** The network as it came, with a row for each image. Its weights are constants, so the runtime transforms them once. */
export function runningPass(blueprint: Blueprint): Writer {
  return (tape, read) => {
    const constant = ({ shape, values }: Tensor) => tape.constant(shape, values);
    const rows = blueprint.forward(tape, read('image'), {
      kernel: (layer) => constant(blueprint.weightsOf(layer).kernel),
      normalise: (layer, map) => pairwise(tape, 'Add', map, constant(blueprint.weightsOf(layer).bias)),
    });
    return { rows };
  };
}

/** The moments of each convolution's results, in the network as it came. */
export function measuringPass(blueprint: Blueprint): Writer {
  return (tape, read) => {
    const moments: Record<string, Value> = {};
    blueprint.forward(tape, read('image'), {
      kernel: (layer) => read(`${layer} kernel`),
      normalise(layer, map) {
        const { mean, variance } = momentsOf(tape, map);
        moments[`${layer} mean`] = mean;
        moments[`${layer} variance`] = variance;
        return pairwise(tape, 'Add', map, read(`${layer} bias`));
      },
    });
    return moments;
  };
}

/** The loss of the moving average, which is the network that is kept. */
export function checkingPass(blueprint: Blueprint, objective: Objective): Writer {
  return (tape, read) => {
    const embed = (images: Value) => blueprint.forward(tape, images, averageLayers(tape, read));
    const readAverage = (name: string) => read(objective.parameters?.[name] ? averaged(name) : name);
    return { loss: objective.loss({ tape, read: readAverage, embed, embedByAverage: embed, isChecking: true }).loss };
  };
}

/** Both passes over one batch: the loss, its gradient for each parameter, and the batch's moments. */
export function differentiate(blueprint: Blueprint, objective: Objective, tape: Tape, read: Read) {
  const moments: Record<string, Value> = {};
  const layers: Layers = {
    kernel: (layer) => read(`${layer} kernel`, true),
    normalise(layer, map) {
      const { mean, variance, normalised } = batchNorm(
        tape,
        map,
        read(`${layer} gain`, true),
        read(`${layer} bias`, true),
      );
      moments[`${layer} mean`] = mean;
      moments[`${layer} variance`] = variance;
      return normalised;
    },
  };
  const { loss, memory } = objective.loss({
    tape,
    read: (name) => read(name, !!objective.parameters?.[name]),
    embed: (images) => blueprint.forward(tape, images, layers),
    embedByAverage: (images) => blueprint.forward(tape, images, averageLayers(tape, read)),
    isChecking: false,
  });
  return { loss, memory, moments, gradients: tape.gradients(loss) };
}

/** One step of Adam with decoupled weight decay, from the scalars `stepSize`, `decay` and `averagingRate`. */
export function trainingPass(blueprint: Blueprint, objective: Objective, parameters: string[]): Writer {
  return (tape, read) => {
    const { loss, memory, moments, gradients } = differentiate(blueprint, objective, tape, read);
    const operator = (name: string) => (a: Value, b: Value | number) => pairwise(tape, name, a, b);
    const [plus, minus, times, over] = ['Add', 'Sub', 'Mul', 'Div'].map(operator);
    const next: Record<string, Value> = { loss, ...memory };
    function average(name: string, latest: Value): void {
      const earlier = read(averaged(name));
      next[averaged(name)] = plus(earlier, times(minus(latest, earlier), read('averagingRate')));
    }

    for (const name of parameters) {
      const parameter = read(name);
      const gradient = gradients.get(parameter)!;
      // The moments are kept as decaying sums, and the step size makes means of them.
      const [first, second] = adamMoments(name);
      next[first] = plus(times(read(first), BETA1), gradient);
      next[second] = plus(times(read(second), BETA2), times(gradient, gradient));
      const direction = over(next[first], tape.node('Sqrt', [plus(next[second], EPSILON)], parameter.shape));
      // Gains and biases do not decay.
      const decayed = parameter.shape.length > 1 ? times(parameter, read('decay')) : parameter;
      next[name] = minus(decayed, times(direction, read('stepSize')));
      average(name, next[name]);
    }
    for (const [name, moment] of Object.entries(moments)) average(name, moment);
    return next;
  };
}
