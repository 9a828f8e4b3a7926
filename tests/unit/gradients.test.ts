import { range } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { simd } from '../../src/compute/cpu/simd.ts';
import { seededRandom } from '../../src/math/random.ts';
import { adam } from '../../src/sorting/learning/adam.ts';
import { activations, backward, newLayers, parametersOf } from '../../src/sorting/learning/layers.ts';
import { contrastLoss, feedbackLoss } from '../../src/sorting/learning/losses.ts';
import { matrix } from '../../src/math/matrix.ts';

const STEP = 2e-3;

function expectGradient(values, gradient, loss) {
  const differences = Array.from(values, (value, at) => {
    values[at] = value + STEP;
    const above = loss();
    values[at] = value - STEP;
    const below = loss();
    values[at] = value;
    return (above - below) / (2 * STEP);
  });
  const error = Math.hypot(...differences.map((difference, at) => difference - gradient[at]));
  expect(Math.hypot(...differences)).toBeGreaterThan(1e-2);
  expect(error / Math.hypot(...differences)).toBeLessThan(0.02);
}

describe.each([1, 2, 3])('gradients agree with finite differences, seed %i', (seed) => {
  const random = seededRandom(seed);
  const draw = (rows, columns) =>
    matrix(
      rows,
      columns,
      Float32Array.from({ length: rows * columns }, () => 2 * random() - 1),
    );
  const inputs = draw(6, 5);
  const keys = draw(7, 4);
  const targets = [0, 3, 3, 6, 1, 2];
  const evidence = range(6).map((i) => ({
    column: i % 4,
    weight: 0.2 + i / 5,
    // Two examples each have no objection, a rejection, and a rejection and a refusal.
    objections: [
      { column: (i + 1) % 4, target: 0 },
      { column: (i + 2) % 4, target: 0.35 },
    ].slice(0, Math.floor(i / 2)),
  }));

  test.each([
    ['contrast', (outputs) => contrastLoss(simd, outputs, keys, targets, 0.3)],
    ['feedback', (outputs) => feedbackLoss(outputs, evidence)],
  ])('through three layers, for the %s loss', (_, lossOf) => {
    const layers = newLayers([5, 9, 8, 4], random);
    for (const { bias } of layers) bias.fill(0.3);
    const activated = activations(simd, layers, inputs);
    const gradients = parametersOf(backward(simd, layers, activated, lossOf(activated.at(-1)).gradient));
    parametersOf(layers).forEach((values, part) =>
      expectGradient(values, gradients[part], () => lossOf(activations(simd, layers, inputs).at(-1)).loss),
    );
  });

  test('for the class keys', () => {
    const outputs = draw(6, 4);
    const lossOf = () => contrastLoss(simd, outputs, keys, targets, 0.3);
    expectGradient(keys.values, lossOf().keyGradient().values, () => lossOf().loss);
  });
});

test('InfoNCE, worked by hand', () => {
  const keys = matrix(2, 2, Float32Array.of(1, 0, 0, 1));
  expect(contrastLoss(simd, matrix(1, 2, Float32Array.of(3, 0)), keys, [0], 0.5).loss).toBeCloseTo(
    Math.log(1 + Math.E ** -2),
  );
});

test('Adam’s first step has the length of the learning rate, whatever the gradient', () => {
  const values = new Float32Array(2);
  adam([values])([Float32Array.of(100, -0.01)], 0.1);
  expect([...values]).toEqual([expect.closeTo(-0.1), expect.closeTo(0.1)]);
});
