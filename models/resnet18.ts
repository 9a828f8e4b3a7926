import { toBytes } from './bytes.ts';
import { Graph, type Shapes } from './graph.ts';
import RANGES from './resnet18-ranges.json';
import type { Weights } from './weights.ts';

const BATCH_NORM_EPSILON = 1e-5;

/**
 * ResNet18 (He et al. 2016) cut after `stages` stages. For each stage n it gives the map, `stage<n>`, and the mean
 * of each of its channels, `mean<n>`. With `inBytes`, every map is rounded to 256 levels across its range from
 * calibrate.py, and the runtime then convolves in integers.
 */
export function resnet18(weights: Weights, stages: number, inBytes: boolean): Uint8Array {
  const graph = new Graph();
  const steps = new Map<string, number>();

  /** Names a map, under the name that its range has. */
  function keep(map: string, name: string, rangeOf = name): string {
    if (!inBytes) return graph.node('Identity', [map], {}, name);
    const [least, most] = RANGES[rangeOf as keyof typeof RANGES];
    const step = (most - least) / 255;
    const levels = [Float32Array.of(step), Uint8Array.of(Math.round(-least / step))].map((values) =>
      graph.constant({ shape: [], values }),
    );
    steps.set(name, step);
    return graph.node('DequantizeLinear', [graph.node('QuantizeLinear', [map, ...levels]), ...levels], {}, name);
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
    const { scales, bytes } = toBytes(kernel);
    const units = scales.map((unit) => unit * steps.get(input)!);
    const scaled = (shape: number[], values: Int8Array | Int32Array, by: Float32Array) => {
      const zeros = values.slice(0, channels).fill(0);
      const parts = [
        { shape, values },
        { shape: [channels], values: by },
        { shape: [channels], values: zeros },
      ];
      return graph.node(
        'DequantizeLinear',
        parts.map((part) => graph.constant(part)),
        { axis: 0 },
      );
    };
    const constants = inBytes
      ? [
          scaled(shape, bytes, scales),
          scaled(
            [channels],
            Int32Array.from(offset.values, (b, c) => Math.round(b / units[c])),
            units,
          ),
        ]
      : [graph.constant(kernel), graph.constant(offset)];
    return graph.node('Conv', [input, ...constants], {
      kernel_shape: [side, side],
      strides: [stride, stride],
      pads: Array<number>(4).fill(side >> 1),
    });
  }

  function block(input: string, name: string, stride: number, output: string): string {
    const first = keep(graph.node('Relu', [convolve(input, `${name}.conv1`, `${name}.bn1`, stride)]), `${name}.first`);
    const second = keep(convolve(first, `${name}.conv2`, `${name}.bn2`, 1), `${name}.second`);
    const shortcut =
      stride === 1
        ? input
        : keep(convolve(input, `${name}.downsample.0`, `${name}.downsample.1`, stride), `${name}.shortcut`);
    return keep(graph.node('Relu', [graph.node('Add', [second, shortcut])]), output);
  }

  const stem = keep(graph.node('Relu', [convolve(keep('image', 'input'), 'conv1', 'bn1', 2)]), 'stem');
  const pooled = graph.node('MaxPool', [stem], { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
  let map = keep(pooled, 'pooled', 'stem');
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
