import { randomNormal } from 'd3-random';
import { matrix, transpose, type Matrix } from '../../math/matrix.ts';
import type { Random } from '../../math/random.ts';
import type { Simd } from '../../math/simd.ts';

/** A row of weights for each output. Between two layers stands a ReLU. */
export interface Layer {
  weights: Matrix;
  bias: Float32Array<ArrayBuffer>;
}

export function zeroLayer(inputs: number, outputs: number): Layer {
  return { weights: matrix(outputs, inputs), bias: new Float32Array(outputs) };
}

/** Layers through these widths, started as He et al. (2015) do. */
export function newLayers(widths: number[], random: Random): Layer[] {
  return widths.slice(1).map((outputs, i) => {
    const layer = zeroLayer(widths[i], outputs);
    const draw = randomNormal.source(random)(0, Math.sqrt(2 / widths[i]));
    layer.weights.values.forEach((_, at, values) => (values[at] = draw()));
    return layer;
  });
}

export const parametersOf = (layers: Layer[]): Float32Array[] =>
  layers.flatMap(({ weights, bias }) => [weights.values, bias]);

/** What goes into each layer, then what comes out of the last. */
export function activations(simd: Simd, layers: Layer[], inputs: Matrix): Matrix[] {
  const passed = [inputs];
  for (const [depth, { weights, bias }] of layers.entries()) {
    const outputs = simd.multiply(passed[depth], weights);
    const { values, columns } = outputs;
    for (let start = 0; start < values.length; start += columns)
      for (let j = 0; j < columns; j++) values[start + j] += bias[j];
    // Half the values are negative, so a branch would be mispredicted as often.
    if (depth < layers.length - 1)
      for (let at = 0; at < values.length; at++) values[at] = (values[at] + Math.abs(values[at])) / 2;
    passed.push(outputs);
  }
  return passed;
}

export const forward = (simd: Simd, layers: Layer[], inputs: Matrix): Matrix =>
  activations(simd, layers, inputs).at(-1);

/** The loss's slope for every weight and bias, from its slope for the outputs. */
export function backward(simd: Simd, layers: Layer[], passed: Matrix[], outputSlopes: Matrix): Layer[] {
  const gradients: Layer[] = [];
  let slopes = outputSlopes;
  for (let depth = layers.length - 1; depth >= 0; depth--) {
    const { values, columns } = slopes;
    const bias = new Float32Array(columns);
    for (let start = 0; start < values.length; start += columns)
      for (let j = 0; j < columns; j++) bias[j] += values[start + j];
    gradients[depth] = { weights: simd.multiply(transpose(slopes), transpose(passed[depth])), bias };
    if (depth === 0) break;
    slopes = simd.multiply(slopes, transpose(layers[depth].weights));
    const [before, active] = [slopes.values, passed[depth].values];
    for (let at = 0; at < active.length; at++) before[at] *= +(active[at] > 0);
  }
  return gradients;
}
