import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { openSession } from '../../src/embedding/runtime.ts';
import { dot } from '../../src/math/matrix.ts';
import { seededRandom } from '../../src/math/random.ts';
import { classTargets, momentumContrast, pairContrast, supervised } from '../../src/training/objectives.ts';
import { initialState, learningRateAt, NetworkTrainer } from '../../src/training/trainer.ts';
import { transformsFor } from '../../src/training/winograd.ts';
import { gradientsOn, stripes, tinyBlueprint, tinyNetwork, WIDTH } from '../tiny-network.ts';

const LABELS = range(12).map((i) => i % 3);
const batchFrom = (random) => ({
  image: stripes(LABELS, random),
  otherView: stripes(LABELS, random),
  targets: classTargets(LABELS, 3),
});
const OBJECTIVES = {
  supervised: () => supervised(3, WIDTH, seededRandom(2)),
  MoCo: () => momentumContrast(24, WIDTH),
  pairs: () => pairContrast,
};

/** By ONNX Runtime's own convolutions and pooling. */
async function outputOf(model, { shape, values }) {
  const { session, Tensor } = await openSession(model, 'wasm');
  return (await session.run({ image: new Tensor(values, shape) })).output.data;
}

async function newTrainer(objective, state) {
  const blueprint = tinyBlueprint();
  state ??= await initialState(blueprint, objective, batchFrom(seededRandom(3)), 'wasm');
  return new NetworkTrainer(blueprint, objective, 'wasm', state);
}

async function trainOn(trainer, steps) {
  for (const step of steps) await trainer.step(batchFrom(seededRandom(10 + step)), learningRateAt(step, 60, 0.02));
}

test('Winograd’s transforms give the plain sum, at every length, kernel and stride', () => {
  const random = seededRandom(4);
  for (const length of range(1, 18)) {
    for (const [taps, stride] of [
      [1, 1],
      [1, 2],
      [3, 1],
      [3, 2],
      [5, 2],
    ]) {
      const { tiles, input, kernel, output } = transformsFor(length, taps, stride);
      const [values, weights] = [length, taps].map((count) => Array.from({ length: count }, random));
      const apply = (transform, vector) => transform.to2DArray().map((row) => dot(row, vector));
      const points = apply(kernel, weights);
      const products = apply(input, values).map((value, at) => value * points[Math.floor(at / tiles)]);
      const windowAt = (place) => range(taps).map((tap) => values[place + tap - (taps >> 1)] ?? 0);
      const plain = range(0, length, stride).map((place) => expect.closeTo(dot(windowAt(place), weights), 9));
      expect(apply(output, products)).toEqual(plain);
    }
  }
});

test.each(Object.keys(OBJECTIVES))('%s: every layer’s gradients agree with finite differences', async (name) => {
  const [blueprint, objective] = [tinyBlueprint(), OBJECTIVES[name]()];
  const batch = batchFrom(seededRandom(3));
  const tensors = { ...(await initialState(blueprint, objective, batch, 'wasm')).tensors, ...batch };
  const evaluate = await gradientsOn('wasm', blueprint, objective, tensors);
  const { loss, ...gradients } = await evaluate(tensors);
  expect(loss.values[0]).toBeGreaterThan(0);
  expect(Object.keys(gradients)).toHaveLength(5 * 3 + (name === 'supervised' ? 1 : 0));

  const random = seededRandom(5);
  const STEP = 2e-4;
  for (const [parameter, { values: gradient }] of Object.entries(gradients)) {
    const { shape, values } = tensors[parameter];
    const length = Math.hypot(...gradient);
    // Along the gradient its size is tested, and along random directions that nothing is missing from it.
    const randomDirection = () => values.map(() => (2 * random() - 1) / Math.sqrt(values.length));
    for (const direction of [gradient.map((slope) => slope / length), randomDirection(), randomDirection()]) {
      const lossAt = async (distance) => {
        const moved = { shape, values: values.map((value, at) => value + distance * direction[at]) };
        return (await evaluate({ ...tensors, [parameter]: moved })).loss.values[0];
      };
      const slope = ((await lossAt(STEP)) - (await lossAt(-STEP))) / (2 * STEP);
      expect(Math.abs(slope - dot(gradient, direction)), parameter).toBeLessThan(0.01 * length + 0.005);
    }
  }
});

test('before any step, the network is the one that came', async () => {
  const images = stripes([0, 1], seededRandom(6));
  const expected = [...(await outputOf(tinyNetwork(), images))].map((value) => expect.closeTo(value, 4));
  const trainer = await newTrainer(OBJECTIVES.supervised());
  expect([...(await outputOf(await trainer.encode(), images))]).toEqual(expected);
});

test('it learns the classes, and the ONNX file has the loss that was checked', async () => {
  const trainer = await newTrainer(OBJECTIVES.supervised());
  const unseen = batchFrom(seededRandom(7));
  const before = await trainer.check(unseen);
  await trainOn(trainer, range(60));
  const after = await trainer.check(unseen);
  expect(before).toBeGreaterThan(1);
  expect(after).toBeLessThan(0.45);

  const outputs = await outputOf(await trainer.encode(), unseen.image);
  const classes = (await trainer.state()).tensors['average classes'].values;
  const unit = (all, i) => all.slice(i * WIDTH, (i + 1) * WIDTH).map((x, _, own) => x / Math.hypot(...own));
  let byHand = 0;
  for (const i of LABELS.keys()) {
    const logits = range(3).map((label) => dot(unit(outputs, i), unit(classes, label)) / 0.08);
    const total = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0));
    logits.forEach((logit, label) => (byHand -= (unseen.targets.values[3 * i + label] * (logit - total)) / 12));
  }
  expect(after).toBeCloseTo(byHand, 3);
});

test('the first step moves each bias by the learning rate, against its gradient', async () => {
  const [blueprint, objective] = [tinyBlueprint(), OBJECTIVES.supervised()];
  const batch = batchFrom(seededRandom(3));
  const trainer = await newTrainer(objective);
  const before = { ...(await trainer.state()).tensors, ...batch };
  const gradients = await (await gradientsOn('wasm', blueprint, objective, before))(before);
  await trainer.step(batch, 0.01);
  const expected = [...before['output bias'].values].map((bias, at) =>
    expect.closeTo(bias - 0.01 * Math.sign(gradients['output bias'].values[at]), 5),
  );
  expect([...(await trainer.state()).tensors['output bias'].values]).toEqual(expected);
});

test.each(Object.keys(OBJECTIVES))('%s: going on from a checkpoint gives the very same network', async (name) => {
  const unbroken = await newTrainer(OBJECTIVES[name]());
  await trainOn(unbroken, range(3));
  const resumed = await newTrainer(OBJECTIVES[name](), structuredClone(await unbroken.state()));
  await trainOn(unbroken, range(3, 6));
  await trainOn(resumed, range(3, 6));
  expect(await resumed.encode()).toEqual(await unbroken.encode());
});
