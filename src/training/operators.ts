import { range } from 'd3-array';
import { detached, sizeOf, type Tape, type Value } from './tape.ts';

// The operators that have gradients. They broadcast as NumPy does.

type Shape = readonly number[];

const paddedTo = (rank: number, shape: Shape) => [...Array<number>(rank - shape.length).fill(1), ...shape];

function broadcast(a: Shape, b: Shape): number[] {
  const rank = Math.max(a.length, b.length);
  const other = paddedTo(rank, b);
  return paddedTo(rank, a).map((length, axis) => Math.max(length, other[axis]));
}

/** One length may be -1, and is then whatever is left. */
export function reshape(tape: Tape, value: Value, lengths: Shape): Value {
  const shape = lengths.map((length) => (length < 0 ? -sizeOf(value.shape) / sizeOf(lengths) : length));
  if (shape.join() === value.shape.join()) return value;
  const result = tape.node('Reshape', [value, shape], shape);
  return tape.derive(result, [value, (gradient) => reshape(tape, gradient, value.shape)]);
}

/** Adds up along every axis that broadcasting to the value's shape would have stretched. */
export function sumTo(tape: Tape, value: Value, shape: Shape): Value {
  const kept = paddedTo(value.shape.length, shape);
  const axes = range(kept.length).filter((axis) => kept[axis] < value.shape[axis]);
  if (axes.length === 0) return reshape(tape, value, shape);
  const spread = (gradient: Value) => tape.node('Expand', [gradient, [...value.shape]], value.shape);
  return reshape(tape, tape.derive(tape.node('ReduceSum', [value, axes], kept), [value, spread]), shape);
}

/** An operator on two tensors, value by value. It has no gradient. */
export function pairwise(tape: Tape, operator: string, a: Value, b: Value | number): Value {
  const other = typeof b === 'number' ? tape.scalar(b) : b;
  return tape.node(operator, [a, other], broadcast(a.shape, other.shape));
}

export function add(tape: Tape, a: Value, b: Value): Value {
  return tape.derive(
    pairwise(tape, 'Add', a, b),
    [a, (gradient) => sumTo(tape, gradient, a.shape)],
    [b, (gradient) => sumTo(tape, gradient, b.shape)],
  );
}

export function multiply(tape: Tape, a: Value, factor: Value | number): Value {
  const b = typeof factor === 'number' ? tape.scalar(factor) : factor;
  return tape.derive(
    pairwise(tape, 'Mul', a, b),
    [a, (gradient) => sumTo(tape, pairwise(tape, 'Mul', gradient, b), a.shape)],
    [b, (gradient) => sumTo(tape, pairwise(tape, 'Mul', gradient, a), b.shape)],
  );
}

/** One over the square root, with a little added so that zero has one. */
export function inverseRoot(tape: Tape, value: Value, epsilon: number): Value {
  const root = tape.node('Sqrt', [pairwise(tape, 'Add', value, epsilon)], value.shape);
  const result = tape.node('Reciprocal', [root], value.shape);
  const slope = () => pairwise(tape, 'Mul', pairwise(tape, 'Mul', result, result), pairwise(tape, 'Mul', result, -0.5));
  return tape.derive(result, [value, (gradient) => pairwise(tape, 'Mul', gradient, slope())]);
}

/** 1 where a value is above zero, and otherwise 0. ONNX Runtime has no Sign on WebGPU, and this is one pass too. */
export function positive(tape: Tape, value: Value): Value {
  return tape.node('HardSigmoid', [value], value.shape, { alpha: { float: 1e20 }, beta: { float: 0 } });
}

export function relu(tape: Tape, value: Value): Value {
  const result = pairwise(tape, 'Max', value, 0);
  return tape.derive(result, [value, (gradient) => pairwise(tape, 'Mul', gradient, positive(tape, result))]);
}

/** Swaps an axis with the next. By default those are the last two. */
export function transposed(tape: Tape, value: Value, first = value.shape.length - 2): Value {
  const perm = range(value.shape.length).toSpliced(first, 2, first + 1, first);
  const shape = perm.map((axis) => value.shape[axis]);
  const result = tape.node('Transpose', [value], shape, { perm });
  return tape.derive(result, [value, (gradient) => transposed(tape, gradient, first)]);
}

/** The matrix product over the last two axes. */
export function product(tape: Tape, a: Value, b: Value): Value {
  const shape = [...broadcast(a.shape.slice(0, -2), b.shape.slice(0, -2)), a.shape.at(-2)!, b.shape.at(-1)!];
  return tape.derive(
    tape.node('MatMul', [a, b], shape),
    [a, (gradient) => sumTo(tape, product(tape, gradient, transposed(tape, detached(b))), a.shape)],
    [b, (gradient) => sumTo(tape, product(tape, transposed(tape, detached(a)), gradient), b.shape)],
  );
}

/** The part from `start` up to `end` along one axis. It has no gradient. */
export function slice(tape: Tape, value: Value, axis: number, start: number, end: number): Value {
  return tape.node('Slice', [value, [start], [end], [axis]], value.shape.with(axis, end - start));
}

export function concatenate(tape: Tape, parts: Value[], axis: number): Value {
  let end = 0;
  const pullbacks = parts.map((part): Parameters<Tape['derive']>[1] => {
    const start = end;
    end += part.shape[axis];
    return [part, (gradient) => slice(tape, gradient, axis, start, start + part.shape[axis])];
  });
  return tape.derive(tape.node('Concat', parts, parts[0].shape.with(axis, end), { axis }), ...pullbacks);
}
