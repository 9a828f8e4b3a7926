import { once } from 'es-toolkit';
import { inverseRoot, pairwise, product, reshape, sumTo } from './operators.ts';
import { detached, type Tape, type Value } from './tape.ts';

export const BATCH_NORM_EPSILON = 1e-5;

/** Of each channel. */
export interface Moments {
  mean: Value;
  variance: Value;
}

/** A map as one long row for each position. The runtime is twice as fast on those as on short rows of channels. */
function rowsOf(tape: Tape, map: Value) {
  const [height, width, batch, channels] = map.shape;
  const positions = height * width;
  const asRows = (value: Value) => reshape(tape, detached(value), [positions, batch * channels]);
  const ones = once(() => tape.constant([1, positions], Array<number>(positions).fill(1)));
  const sums = (rows: Value) => sumTo(tape, reshape(tape, product(tape, ones(), rows), [batch, channels]), [channels]);

  const asMap = (rows: Value) => reshape(tape, rows, map.shape);
  function byChannel(operator: string, rows: Value, vector: Value): Value {
    const repeated = tape.node('Expand', [vector, [batch, channels]], [batch, channels]);
    return pairwise(tape, operator, rows, reshape(tape, repeated, [-1]));
  }
  return { rows: asRows(map), count: positions * batch, asRows, asMap, sums, byChannel };
}

/** Over a whole batch of maps. `centred` has the rows less their mean. */
export function momentsOf(tape: Tape, map: Value): Moments & { centred: Value } {
  const { rows, sums, count, byChannel } = rowsOf(tape, map);
  const mean = pairwise(tape, 'Div', sums(rows), count);
  const centred = byChannel('Sub', rows, mean);
  const variance = pairwise(tape, 'Div', sums(pairwise(tape, 'Mul', centred, centred)), count);
  return { mean, variance, centred };
}

/** By the batch's own moments (Ioffe and Szegedy 2015). Its gradient is written out, which saves passes over the map. */
export function batchNorm(tape: Tape, map: Value, gain: Value, bias: Value): Moments & { normalised: Value } {
  const { asRows, asMap, sums, count, byChannel } = rowsOf(tape, map);
  const times = (a: Value, b: Value | number) => pairwise(tape, 'Mul', a, b);
  const { mean, variance, centred } = momentsOf(tape, map);
  const precision = inverseRoot(tape, variance, BATCH_NORM_EPSILON);
  const scale = times(gain, precision);
  const forBias = once((gradient: Value) => sums(asRows(gradient)));
  const forGain = once((gradient: Value) => times(sums(times(asRows(gradient), centred)), precision));

  function forMap(gradient: Value): Value {
    const shifted = byChannel('Sub', asRows(gradient), times(forBias(gradient), 1 / count));
    const stretch = byChannel('Mul', centred, times(times(forGain(gradient), precision), 1 / count));
    return asMap(byChannel('Mul', pairwise(tape, 'Sub', shifted, stretch), scale));
  }
  const result = asMap(byChannel('Add', byChannel('Mul', centred, scale), bias));
  return { mean, variance, normalised: tape.derive(result, [map, forMap], [gain, forGain], [bias, forBias]) };
}

/** By moments that were measured before, so that an image's result does not depend on its batch. It has no gradient. */
export function fixedNorm(tape: Tape, map: Value, gain: Value, bias: Value, { mean, variance }: Moments): Value {
  const { rows, asMap, byChannel } = rowsOf(tape, map);
  const scale = pairwise(tape, 'Mul', gain, inverseRoot(tape, variance, BATCH_NORM_EPSILON));
  const offset = pairwise(tape, 'Sub', bias, pairwise(tape, 'Mul', mean, scale));
  return asMap(byChannel('Add', byChannel('Mul', rows, scale), offset));
}
