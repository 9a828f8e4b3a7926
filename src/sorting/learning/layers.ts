import { randomNormal } from 'd3-random';
import { matrix, transpose, type Matrix } from '../../math/matrix.ts';
import type { Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';

/** A dense layer, with a row of weights for each output. A ReLU follows every layer but the last. */
export interface Layer {
  weights: Matrix;
  bias: Float32Array<ArrayBuffer>;
}

export function zeroLayer(inputs: number, outputs: number): Layer {
  return { weights: matrix(outputs, inputs), bias: new Float32Array(outputs) };
}

/** A layer between each pair of successive widths, with He initialisation (He et al. 2015). */
export function newLayers(widths: number[], random: Random): Layer[] {
  return widths.slice(1).map((outputs, i) => {
    const layer = zeroLayer(widths[i], outputs);
    const draw = randomNormal.source(random)(0, Math.sqrt(2 / widths[i]));
    const { values } = layer.weights;
    for (let at = 0; at < values.length; at++) values[at] = draw();
    return layer;
  });
}

export const parametersOf = (layers: Layer[]): Float32Array[] =>
  layers.flatMap(({ weights, bias }) => [weights.values, bias]);

function addBias({ values, columns }: Matrix, bias: Float32Array): void {
  for (let start = 0; start < values.length; start += columns) {
    for (let j = 0; j < columns; j++) values[start + j] += bias[j];
  }
}

/** Half the values are negative, so a branch would often be mispredicted. This and its gradient use arithmetic. */
function relu({ values }: Matrix): void {
  for (let at = 0; at < values.length; at++) values[at] = (values[at] + Math.abs(values[at])) / 2;
}

/** Zeroes the gradient, in place, wherever the ReLU's output was zero. */
function reluBackward({ values: gradient }: Matrix, { values: outputs }: Matrix): void {
  for (let at = 0; at < outputs.length; at++) gradient[at] *= Number(outputs[at] > 0);
}

function columnSums({ values, columns }: Matrix): Float32Array<ArrayBuffer> {
  const sums = new Float32Array(columns);
  for (let start = 0; start < values.length; start += columns) {
    for (let j = 0; j < columns; j++) sums[j] += values[start + j];
  }
  return sums;
}

/** The forward pass for a row of `inputs` an example. Returns the input of each layer, then the output of the last. */
export function activations(simd: Simd, layers: Layer[], inputs: Matrix): Matrix[] {
  const activated = [inputs];
  for (const [depth, { weights, bias }] of layers.entries()) {
    const outputs = simd.multiply(activated[depth], weights);
    addBias(outputs, bias);
    if (depth < layers.length - 1) relu(outputs);
    activated.push(outputs);
  }
  return activated;
}

export const forward = (simd: Simd, layers: Layer[], inputs: Matrix): Matrix =>
  activations(simd, layers, inputs).at(-1);

/** Backpropagation: the gradient for every weight and bias, from `activations` and the gradient for the outputs. */
export function backward(simd: Simd, layers: Layer[], activated: Matrix[], outputGradient: Matrix): Layer[] {
  const gradients: Layer[] = [];
  let gradient = outputGradient;
  for (let depth = layers.length - 1; depth >= 0; depth--) {
    gradients[depth] = {
      weights: simd.multiply(transpose(gradient), transpose(activated[depth])),
      bias: columnSums(gradient),
    };
    if (depth === 0) break;
    gradient = simd.multiply(gradient, transpose(layers[depth].weights));
    reluBackward(gradient, activated[depth]);
  }
  return gradients;
}
