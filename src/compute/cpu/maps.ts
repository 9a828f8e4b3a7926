import { matrix, transpose, type Matrix } from '../../math/matrix.ts';
import { Arena, view, wasm } from './wasm.ts';

/** The kernels work on this many views at once: see shaders/cpu/maps.ts. */
export const VIEWS = 8;
const OUTPUT_BLOCK = 4;
/** A carried error can add one more. */
const TOP_WEIGHT = 126;

/** A square map of floats in the kernels' memory. */
export interface FeatureMap {
  address: number;
  size: number;
  channels: number;
}

/** A convolution's weights, rounded to bytes, in the kernels' memory. */
export interface IntegerKernel {
  words: number;
  stepsAndBiases: number;
  side: number;
  outputs: number;
}

const bytesOf = ({ size, channels }: FeatureMap) => 4 * size * size * channels * VIEWS;

/**
 * Each input's taps hand their rounding errors on, so that they keep their sum. A plain background is the same under
 * every tap, and would otherwise add those errors up.
 */
function roundKeepingSums(weights: Float32Array, step: number, inputs: number): Int8Array {
  const rounded = new Int8Array(weights.length);
  const carried = new Float32Array(inputs);
  for (let term = 0; term < weights.length; term++) {
    const exact = weights[term] / step + carried[term % inputs];
    rounded[term] = Math.round(exact);
    carried[term % inputs] = exact - rounded[term];
  }
  return rounded;
}

/**
 * Records a network's steps for views of one size, and runs them again for each eight views.
 * A map's memory is used again once it has been given back, so that the work stays in cache.
 */
export class MapProgram {
  readonly #arena = new Arena();
  readonly #steps: (() => void)[] = [];
  readonly #spare = new Map<number, number[]>();

  #take(bytes: number): number {
    return this.#spare.get(bytes)?.pop() ?? this.#arena.allocate(bytes);
  }

  #giveBack(address: number, bytes: number): void {
    this.#spare.set(bytes, [...(this.#spare.get(bytes) ?? []), address]);
  }

  map(size: number, channels: number): FeatureMap {
    return { size, channels, address: this.#take(bytesOf({ address: 0, size, channels })) };
  }

  /** For a map that no later step reads. */
  finishWith(map: FeatureMap): void {
    this.#giveBack(map.address, bytesOf(map));
  }

  /** `weights` is [side, side, inputs, outputs]. Inputs and outputs come in fours. */
  kernel(weights: Float32Array, side: number, biases: Float32Array): IntegerKernel {
    const outputs = biases.length;
    const terms = weights.length / outputs;
    const perWord = wasm.wordValues();
    const levels = new (perWord === 4 ? Int8Array : Int16Array)(weights.length);
    const stepsAndBiases = new Float32Array(2 * outputs);
    const byOutput = transpose(matrix(terms, outputs, weights.slice())).values;
    for (let output = 0; output < outputs; output++) {
      const own = byOutput.subarray(output * terms, (output + 1) * terms);
      let largest = 1e-20;
      for (const weight of own) largest = Math.max(largest, Math.abs(weight));
      const step = largest / TOP_WEIGHT;
      stepsAndBiases.set([step, biases[output]], 2 * output);

      const lane = output % OUTPUT_BLOCK;
      const start = (output - lane) * terms + lane * perWord;
      const rounded = roundKeepingSums(own, step, terms / side ** 2);
      for (let term = 0; term < terms; term++) {
        const inWord = term % perWord;
        levels[start + (term - inWord) * OUTPUT_BLOCK + inWord] = rounded[term];
      }
    }
    return { words: this.#arena.copy(levels), stepsAndBiases: this.#arena.copy(stepsAndBiases), side, outputs };
  }

  /** The input must have no negative value. */
  convolve(input: FeatureMap, { words, stepsAndBiases, side, outputs }: IntegerKernel, stride: number): FeatureMap {
    const output = this.map(Math.ceil(input.size / stride), outputs);
    const depth = input.channels / wasm.wordValues();
    const levelBytes = bytesOf(input) / wasm.wordValues();
    const levels = this.#take(levelBytes);
    const steps = this.#arena.allocate(4 * VIEWS);
    this.#steps.push(() => {
      wasm.quantiseMap(input.address, bytesOf(input), levels, steps);
      wasm.convolve(levels, steps, input.size, depth, words, stepsAndBiases, side, stride, outputs, output.address);
    });
    this.#giveBack(levels, levelBytes);
    return output;
  }

  add(a: FeatureMap, b: FeatureMap): FeatureMap {
    const output = this.map(a.size, a.channels);
    this.#steps.push(() => wasm.addMaps(a.address, b.address, bytesOf(a), output.address));
    return output;
  }

  rectify(input: FeatureMap): FeatureMap {
    const output = this.map(input.size, input.channels);
    this.#steps.push(() => wasm.rectify(input.address, bytesOf(input), output.address));
    return output;
  }

  maxPool({ address, size, channels }: FeatureMap): FeatureMap {
    const output = this.map(Math.ceil(size / 2), channels);
    this.#steps.push(() => wasm.maxPool(address, size, channels, output.address));
    return output;
  }

  averagePool({ address, size, channels }: FeatureMap): FeatureMap {
    const output = this.map(1, channels);
    this.#steps.push(() => wasm.averagePool(address, size, channels, output.address));
    return output;
  }

  run(): void {
    for (const step of this.#steps) step();
  }

  /** The map in place, with a column for each view. It is valid until the next allocation. */
  valuesOf(map: FeatureMap): Matrix {
    const length = bytesOf(map) / 4;
    return matrix(length / VIEWS, VIEWS, view(Float32Array, map.address, length));
  }

  free(): void {
    this.#arena.free();
  }
}
