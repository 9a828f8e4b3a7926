import { expect, test } from 'vitest';
import { seededRandom } from '../../src/math/random.ts';
import { classTargets, momentumContrast, supervised } from '../../src/training/objectives.ts';
import { initialState, NetworkTrainer } from '../../src/training/trainer.ts';
import { gradientsOn, stripes, tinyBlueprint, WIDTH } from '../tiny-network.ts';

const LABELS = [0, 1, 2, 0, 1, 2, 0, 1];
const random = seededRandom(1);
const batch = { image: stripes(LABELS, random), otherView: stripes(LABELS, random), targets: classTargets(LABELS, 3) };

test('WebGPU gives the gradients that WebAssembly does', async () => {
  const [blueprint, objective] = [tinyBlueprint(), supervised(3, WIDTH, random)];
  const tensors = { ...(await initialState(blueprint, objective, batch, 'wasm')).tensors, ...batch };
  const onCpu = await (await gradientsOn('wasm', blueprint, objective, tensors))(tensors);
  const onGpu = await (await gradientsOn('webgpu', blueprint, objective, tensors))(tensors);
  for (const [name, { values }] of Object.entries(onCpu)) {
    const errors = values.map((value, at) => value - onGpu[name].values[at]);
    expect(Math.hypot(...errors), name).toBeLessThan(1e-3 * Math.hypot(...values));
  }
});

test('and the same losses, with its state kept on the GPU and read for a checkpoint midway', async () => {
  const [blueprint, objective] = [tinyBlueprint(), momentumContrast(16, WIDTH)];
  const state = await initialState(blueprint, objective, batch, 'wasm');
  async function lossesOn(provider) {
    const trainer = new NetworkTrainer(blueprint, objective, provider, state);
    const losses = [await trainer.step(batch, 0.01), await trainer.step(batch, 0.01)];
    await trainer.state();
    return [...losses, await trainer.step(batch, 0.01), await trainer.step(batch, 0.01)];
  }
  const expected = (await lossesOn('wasm')).map((loss) => expect.closeTo(loss, 2));
  expect(await lossesOn('webgpu')).toEqual(expected);
});
