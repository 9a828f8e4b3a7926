import { quantiseWeights } from './quantise.ts';
import { Graph, type Shapes, type Tensor } from '../src/training/graph.ts';
import RANGES from './resnet18-ranges.json';
import type { Weights } from './weights.ts';

const BATCH_NORM_EPSILON = 1e-5;

/**
 * ResNet18 (He et al. 2016) cut after `stages` stages. For each stage n it gives the map, `stage<n>`, and the mean
 * of each of its channels, `mean<n>`. With `quantised`, every map is quantised to 256 levels across its range from
 * calibrate.py, and the runtime then convolves in integers.
 */
export function resnet18(weights: Weights, stages: number, quantised: boolean): Uint8Array {
  const graph = new Graph();
  const mapScales = new Map<string, number>();

  /** Gives a map its name. In a quantised network, also quantises it over the range that is listed as `rangeOf`. */
  function nameMap(map: string, name: string, rangeOf = name): string {
    if (!quantised) return graph.node('Identity', [map], {}, name);
    const [least, most] = RANGES[rangeOf as keyof typeof RANGES];
    const scale = (most - least) / 255;
    const scaleInput = graph.constant({ shape: [], values: Float32Array.of(scale) });
    const zeroPoint = graph.constant({ shape: [], values: Uint8Array.of(Math.round(-least / scale)) });
    mapScales.set(name, scale);
    const levels = graph.node('QuantizeLinear', [map, scaleInput, zeroPoint]);
    return graph.node('DequantizeLinear', [levels, scaleInput, zeroPoint], {}, name);
  }

  /** A constant that is stored as integers, with a scale for each channel. */
  function dequantised(shape: number[], values: Int8Array | Int32Array, scales: Float32Array): string {
    const [channels] = shape;
    const zeroPoints = values.slice(0, channels).fill(0);
    const inputs = [
      graph.constant({ shape, values }),
      graph.constant({ shape: [channels], values: scales }),
      graph.constant({ shape: [channels], values: zeroPoints }),
    ];
    return graph.node('DequantizeLinear', inputs, { axis: 0 });
  }

  /** The bias is added to the integer sums, so its scale must be the kernel's times the input's. */
  function quantisedConstants(kernel: Tensor, bias: Tensor, inputScale: number): string[] {
    const { scales, quantised } = quantiseWeights(kernel);
    const biasScales = scales.map((scale) => scale * inputScale);
    const quantisedBias = Int32Array.from(bias.values, (value, channel) => Math.round(value / biasScales[channel]));
    return [dequantised(kernel.shape, quantised, scales), dequantised(bias.shape, quantisedBias, biasScales)];
  }

  /** A convolution with the batch norm that follows it folded in. */
  function convolve(input: string, convolution: string, norm: string, stride: number): string {
    const { shape, values } = weights(`${convolution}.weight`);
    const [gain, bias, mean, variance] = ['weight', 'bias', 'running_mean', 'running_var'].map(
      (part) => weights(`${norm}.${part}`).values,
    );
    const scale = (channel: number) => gain[channel] / Math.sqrt(variance[channel] + BATCH_NORM_EPSILON);
    const [channels, , side] = shape;
    const perChannel = values.length / channels;
    const kernel = { shape, values: values.map((w, i) => w * scale(Math.floor(i / perChannel))) };
    const offset = { shape: [channels], values: bias.map((b, c) => b - mean[c] * scale(c)) };
    const constants = quantised
      ? quantisedConstants(kernel, offset, mapScales.get(input)!)
      : [graph.constant(kernel), graph.constant(offset)];
    return graph.node('Conv', [input, ...constants], {
      kernel_shape: [side, side],
      strides: [stride, stride],
      pads: Array<number>(4).fill(side >> 1),
    });
  }

  function block(input: string, name: string, stride: number, output: string): string {
    const first = nameMap(
      graph.node('Relu', [convolve(input, `${name}.conv1`, `${name}.bn1`, stride)]),
      `${name}.first`,
    );
    const second = nameMap(convolve(first, `${name}.conv2`, `${name}.bn2`, 1), `${name}.second`);
    const shortcut =
      stride === 1
        ? input
        : nameMap(convolve(input, `${name}.downsample.0`, `${name}.downsample.1`, stride), `${name}.shortcut`);
    return nameMap(graph.node('Relu', [graph.node('Add', [second, shortcut])]), output);
  }

  const stem = nameMap(graph.node('Relu', [convolve(nameMap('image', 'input'), 'conv1', 'bn1', 2)]), 'stem');
  const pooled = graph.node('MaxPool', [stem], { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
  let map = nameMap(pooled, 'pooled', 'stem');
  const outputs: Shapes = {};
  for (let stage = 1; stage <= stages; stage++) {
    map = block(map, `layer${stage}.0`, stage === 1 ? 1 : 2, `layer${stage}.0`);
    map = block(map, `layer${stage}.1`, 1, `stage${stage}`);
    const channels = 32 << stage;
    outputs[map] = ['batch', channels, `height${stage}`, `width${stage}`];
    outputs[graph.node('GlobalAveragePool', [map], {}, `mean${stage}`)] = ['batch', channels, 1, 1];
  }
  return graph.encode('resnet18', { image: ['batch', 3, 'height', 'width'] }, outputs);
}
