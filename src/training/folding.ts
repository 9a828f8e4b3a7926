import { BATCH_NORM_EPSILON } from './batch-norm.ts';
import type { Convolution } from './blueprint.ts';
import type { Tensor } from './graph.ts';

// A network is stored with each batch norm folded into its convolution, and is trained with the two apart.

export const MOMENTS = ['mean', 'variance'] as const;
export const PARAMETERS = ['kernel', 'gain', 'bias'] as const;

export type Unfolded = Record<(typeof MOMENTS)[number] | (typeof PARAMETERS)[number], Tensor>;

/** Batch norm undoes a filter's scale, so with one size for all, every filter learns at the same pace. */
const FILTER_SIZE = 0.1;
/** A dead filter is not blown up without end. */
const SMALLEST_FILTER = 1e-4;

const byChannel = ({ shape, values }: Tensor, change: (value: number, channel: number) => number): Tensor => ({
  shape,
  values: values.map((value, at) => change(value, at % shape.at(-1))),
});

/** Takes the moments of the convolution's results without their bias. On such images it then gives what it gave before. */
export function unfold({ kernel, bias }: Convolution, mean: Tensor, variance: Tensor): Unfolded {
  const channels = bias.values.length;
  const taps = kernel.values.length / channels;
  const squares = new Float64Array(channels);
  kernel.values.forEach((weight, at) => (squares[at % channels] += weight * weight));
  const scales = squares.map((total) => FILTER_SIZE / Math.max(SMALLEST_FILTER, Math.sqrt(total / taps)));
  const scaledVariance = byChannel(variance, (value, channel) => value * scales[channel] ** 2);
  return {
    kernel: byChannel(kernel, (weight, channel) => weight * scales[channel]),
    gain: byChannel(scaledVariance, (value, channel) => Math.sqrt(value + BATCH_NORM_EPSILON) / scales[channel]),
    bias: byChannel(bias, (value, channel) => value + mean.values[channel]),
    mean: byChannel(mean, (value, channel) => value * scales[channel]),
    variance: scaledVariance,
  };
}

export function fold({ kernel, gain, bias, mean, variance }: Unfolded): Convolution {
  const scales = gain.values.map((value, channel) => value / Math.sqrt(variance.values[channel] + BATCH_NORM_EPSILON));
  return {
    kernel: byChannel(kernel, (weight, channel) => weight * scales[channel]),
    bias: byChannel(bias, (value, channel) => value - mean.values[channel] * scales[channel]),
  };
}
