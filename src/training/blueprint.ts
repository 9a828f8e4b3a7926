import { fromBinary, toBinary } from '@bufbuild/protobuf';
import { randomNormal } from 'd3-random';
import { ModelProtoSchema, type ModelProto, type NodeProto, type TensorProto } from 'onnx-buf';
import { matrix, transpose } from '../math/matrix.ts';
import type { Random } from '../math/random.ts';
import { convolve, convolveImages } from './convolution.ts';
import type { Graph, Tensor } from './graph.ts';
import { add, concatenate, relu, reshape } from './operators.ts';
import { averagePool, flatten, maxPool } from './pooling.ts';
import type { Tape, Value } from './tape.ts';

/** A convolution's weights. The kernel is [side, side, inputs, outputs]. */
export interface Convolution {
  kernel: Tensor;
  bias: Tensor;
}

/** What a forward pass uses for the weights of each convolution. */
export interface Layers {
  kernel(layer: string): Value;
  /** Stands in for adding the bias. */
  normalise(layer: string, map: Value): Value;
}

export const IMAGE = 'image';

export const strideOf = (attributes: NodeProto['attribute']): number =>
  Number(attributes.find(({ name }) => name === 'strides')!.ints[0]);

const floatsOf = ({ rawData }: TensorProto) => new Float32Array(new Uint8Array(rawData).buffer);

/** From [a, b, c] to [c, b, a]. ONNX has a kernel's outputs first and its taps last. */
function reversed(values: Float32Array<ArrayBuffer>, [a, b, c]: number[]): Float32Array<ArrayBuffer> {
  const result = new Float32Array(values.length);
  const byLast = transpose(matrix(a * b, c, values)).values;
  for (let start = 0; start < values.length; start += a * b) {
    result.set(transpose(matrix(a, b, byLast.subarray(start, start + a * b))).values, start);
  }
  return result;
}

/** Adds an untrained convolution, with He initialisation (He et al. 2015). */
export function addConvolution(
  graph: Graph,
  input: string,
  { inputs, outputs, side = 1, stride = 1 }: { inputs: number; outputs: number; side?: number; stride?: number },
  random: Random,
  name?: string,
): string {
  const draw = randomNormal.source(random)(0, Math.sqrt(2 / (inputs * side * side)));
  const values = Float32Array.from({ length: outputs * inputs * side * side }, draw);
  const kernel = graph.constant({ shape: [outputs, inputs, side, side], values });
  const bias = graph.constant({ shape: [outputs], values: new Float32Array(outputs) });
  const geometry = { strides: [stride, stride], pads: Array<number>(4).fill(side >> 1) };
  return graph.node('Conv', [input, kernel, bias], geometry, name);
}

/** The part of an ONNX network that leads to one output. It is what gets trained, and takes the trained weights back. */
export class Blueprint {
  /** The convolutions, by the name of their result. */
  readonly layers: string[];
  private readonly model: ModelProto;
  /** In the order that they run. */
  readonly nodes: NodeProto[] = [];

  constructor(
    onnx: Uint8Array,
    private readonly output: string,
    ...otherOutputs: string[]
  ) {
    this.model = fromBinary(ModelProtoSchema, onnx);
    const needed = new Set([output, ...otherOutputs]);
    for (const node of this.model.graph!.node.toReversed()) {
      if (!needed.has(node.output[0])) continue;
      this.nodes.unshift(node);
      for (const input of node.input) needed.add(input);
    }
    this.layers = this.nodes.filter(({ opType }) => opType === 'Conv').map((node) => node.output[0]);
  }

  private constantsOf(layer: string): TensorProto[] {
    const { input } = this.nodes.find((node) => node.output[0] === layer)!;
    return input.slice(1).map((name) => this.model.graph!.initializer.find((constant) => constant.name === name)!);
  }

  weightsOf(layer: string): Convolution {
    const [kernel, bias] = this.constantsOf(layer);
    const [outputs, inputs, side] = kernel.dims.map(Number);
    return {
      kernel: {
        shape: [side, side, inputs, outputs],
        values: reversed(floatsOf(kernel), [outputs, inputs, side ** 2]),
      },
      bias: { shape: [outputs], values: floatsOf(bias) },
    };
  }

  /** The whole network as ONNX, with new weights. */
  encode(weightsOf: (layer: string) => Convolution): Uint8Array<ArrayBuffer> {
    for (const layer of this.layers) {
      const [storedKernel, storedBias] = this.constantsOf(layer);
      const { kernel, bias } = weightsOf(layer);
      const [side, , inputs, outputs] = kernel.shape;
      storedKernel.rawData = new Uint8Array(reversed(kernel.values, [side ** 2, inputs, outputs]).buffer);
      storedBias.rawData = new Uint8Array(bias.values.slice().buffer);
    }
    return toBinary(ModelProtoSchema, this.model);
  }

  /** From images, [batch, channels, height, width], to a row for each. The output must be a map of one position. */
  forward(tape: Tape, images: Value, layers: Layers): Value {
    const values = new Map([[IMAGE, images]]);

    function apply({ opType, input, output: [name], attribute }: NodeProto): Value {
      const inputs = input.map((earlier) => values.get(earlier)!);
      const [first, second] = inputs;
      switch (opType) {
        case 'Conv': {
          const convolution = first === images ? convolveImages : convolve;
          return layers.normalise(name, convolution(tape, first, layers.kernel(name), strideOf(attribute)));
        }
        case 'Identity':
          return first;
        case 'Relu':
          return relu(tape, first);
        case 'Add':
          return add(tape, first, second);
        case 'MaxPool':
          return maxPool(tape, first);
        case 'GlobalAveragePool':
          return averagePool(tape, first);
        case 'SpaceToDepth':
          return flatten(tape, first);
        case 'Concat':
          return concatenate(tape, inputs, 3);
        default:
          throw new Error(`A network with ${opType} cannot be trained.`);
      }
    }
    for (const node of this.nodes) values.set(node.output[0], apply(node));
    return reshape(tape, values.get(this.output)!, [images.shape[0], -1]);
  }
}
