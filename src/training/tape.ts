import { Graph } from './graph.ts';

/** A float32 tensor of the graph. */
export interface Value {
  readonly name: string;
  readonly shape: readonly number[];
  /** Whether it depends on a parameter, and so has a gradient. */
  readonly isTrained: boolean;
}

/** Gives the gradient for one input of an operation from the gradient for its result. */
export type Pullback = (gradient: Value) => Value;

type Attributes = Parameters<Graph['node']>[2];

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

/** The same tensor, through which no gradient flows. */
export const detached = (value: Value): Value => ({ ...value, isTrained: false });

/**
 * Reverse-mode differentiation that writes an ONNX graph. Both passes become ordinary operators, so ONNX Runtime runs
 * the same mathematics on WebGPU and on WebAssembly.
 */
export class Tape {
  readonly graph = new Graph();
  private readonly steps: { result: Value; pullbacks: [input: Value, Pullback][] }[] = [];

  constant(shape: number[], values: ArrayLike<number>): Value {
    return { name: this.graph.constant({ shape, values: Float32Array.from(values) }), shape, isTrained: false };
  }

  scalar(value: number): Value {
    return this.constant([], [value]);
  }

  /** An operator, with no gradient until `derive` gives it one. A list of numbers is an input of integers. */
  node(operator: string, inputs: (Value | number[])[], shape: readonly number[], attributes?: Attributes): Value {
    const names = inputs.map((input) => (Array.isArray(input) ? this.graph.integers(input) : input.name));
    return { name: this.graph.node(operator, names, attributes), shape, isTrained: false };
  }

  /** Says how the gradient for a result passes to each of its inputs. */
  derive(computed: Value, ...all: [input: Value, Pullback][]): Value {
    const pullbacks = all.filter(([input]) => input.isTrained);
    const result = { ...computed, isTrained: pullbacks.length > 0 };
    if (result.isTrained) this.steps.push({ result, pullbacks });
    return result;
  }

  /** The gradient of a scalar for each parameter that it depends on. */
  gradients(loss: Value): Map<Value, Value> {
    const gradients = new Map([[loss, this.scalar(1)]]);
    for (const { result, pullbacks } of this.steps.toReversed()) {
      const gradient = gradients.get(result);
      if (!gradient) continue;
      for (const [input, pullback] of pullbacks) {
        const part = pullback(gradient);
        const earlier = gradients.get(input);
        gradients.set(input, earlier ? this.node('Add', [earlier, part], part.shape) : part);
      }
    }
    return gradients;
  }
}
