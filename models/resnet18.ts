import { Graph, type Shapes } from './graph.ts';
import type { Weights } from './weights.ts';

const BATCH_NORM_EPSILON = 1e-5;

/**
 * ResNet18 (He et al. 2016) cut after `stages` stages. For each stage n it gives the map, `stage<n>`, and the mean
 * of each of its channels, `mean<n>`.
 */
export function resnet18(weights: Weights, stages: number): Uint8Array {
  const graph = new Graph();

  /** A convolution with the batch norm that follows it folded in. */
  function convolve(input: string, convolution: string, norm: string, stride: number): string {
    const { shape, values } = weights(`${convolution}.weight`);
    const [gain, bias, mean, variance] = ['weight', 'bias', 'running_mean', 'running_var'].map(
      (part) => weights(`${norm}.${part}`).values,
    );
    const scale = (channel: number) => gain[channel] / Math.sqrt(variance[channel] + BATCH_NORM_EPSILON);
    const [channels, , side] = shape;
    const perChannel = values.length / channels;
    const kernel = graph.constant({ shape, values: values.map((w, i) => w * scale(Math.floor(i / perChannel))) });
    const offset = graph.constant({ shape: [channels], values: bias.map((b, c) => b - mean[c] * scale(c)) });
    return graph.node('Conv', [input, kernel, offset], {
      kernel_shape: [side, side],
      strides: [stride, stride],
      pads: Array<number>(4).fill(side >> 1),
    });
  }

  function block(input: string, name: string, stride: number, output?: string): string {
    const first = graph.node('Relu', [convolve(input, `${name}.conv1`, `${name}.bn1`, stride)]);
    const second = convolve(first, `${name}.conv2`, `${name}.bn2`, 1);
    const shortcut = stride === 1 ? input : convolve(input, `${name}.downsample.0`, `${name}.downsample.1`, stride);
    return graph.node('Relu', [graph.node('Add', [second, shortcut])], {}, output);
  }

  const stem = graph.node('Relu', [convolve('image', 'conv1', 'bn1', 2)]);
  let map = graph.node('MaxPool', [stem], { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
  const outputs: Shapes = {};
  for (let stage = 1; stage <= stages; stage++) {
    map = block(map, `layer${stage}.0`, stage === 1 ? 1 : 2);
    map = block(map, `layer${stage}.1`, 1, `stage${stage}`);
    const channels = 32 << stage;
    outputs[map] = ['batch', channels, `height${stage}`, `width${stage}`];
    outputs[graph.node('GlobalAveragePool', [map], {}, `mean${stage}`)] = ['batch', channels, 1, 1];
  }
  return graph.encode('resnet18', { image: ['batch', 3, 'height', 'width'] }, outputs);
}
