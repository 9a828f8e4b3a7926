import { concatenate, multiply, pairwise, positive, reshape, slice, sumTo, transposed } from './operators.ts';
import { detached, type Tape, type Value } from './tape.ts';

/** The greater of two, and a function that shares a gradient out between them. A tie goes to the second. */
function greater(tape: Tape, first: Value, second: Value) {
  const value = pairwise(tape, 'Max', first, second);
  function share(gradient: Value): [Value, Value] {
    const toFirst = pairwise(tape, 'Mul', gradient, positive(tape, pairwise(tape, 'Sub', first, second)));
    return [toFirst, pairwise(tape, 'Sub', gradient, toFirst)];
  }
  return { value, share };
}

/** Along one axis: the greatest of each even place and its two neighbours. Beyond the edge lies zero. */
function poolAxis(tape: Tape, map: Value, axis: 0 | 1): Value {
  const half = map.shape[axis] / 2;
  const pairs = reshape(tape, detached(map), [axis === 0 ? 1 : map.shape[0], half, 2, -1]);
  const [even, odd] = [0, 1].map((parity) => slice(tape, pairs, 2, parity, parity + 1));
  const shifted = (value: Value, by: number) => tape.node('Pad', [value, [0, by, 0, 0, 0, -by, 0, 0]], value.shape);
  const inPair = greater(tape, odd, even);
  const withEarlier = greater(tape, shifted(odd, 1), inPair.value);

  function pullback(gradient: Value): Value {
    const [toEarlier, toPair] = withEarlier.share(reshape(tape, gradient, even.shape));
    const [toOdd, toEven] = inPair.share(toPair);
    const both = concatenate(tape, [toEven, pairwise(tape, 'Add', toOdd, shifted(toEarlier, -1))], 2);
    return reshape(tape, both, map.shape);
  }
  return tape.derive(reshape(tape, withEarlier.value, map.shape.with(axis, half)), [map, pullback]);
}

/** Max pooling of side 3 and stride 2, for a map of even height and width that has passed a ReLU. */
export function maxPool(tape: Tape, map: Value): Value {
  return poolAxis(tape, poolAxis(tape, map, 0), 1);
}

/** The mean of each channel, as a map of one position. */
export function averagePool(tape: Tape, map: Value): Value {
  const [height, width, batch, channels] = map.shape;
  return multiply(tape, sumTo(tape, map, [1, 1, batch, channels]), 1 / (height * width));
}

/** All of a map's values as the channels of one position, as ONNX's SpaceToDepth gives for a block of the whole map. */
export function flatten(tape: Tape, map: Value): Value {
  const [, , batch, channels] = map.shape;
  const byImage = transposed(tape, reshape(tape, map, [-1, batch, channels]), 0);
  return reshape(tape, byImage, [1, 1, batch, -1]);
}
