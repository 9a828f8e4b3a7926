import { expect, test, vi } from 'vitest';
import { simd } from '../../src/compute/cpu/simd.ts';
import { embed } from '../../src/embedding/embed.ts';
import { inHalfPrecision } from '../../src/embedding/half-precision.ts';
import { openIntegerNetwork } from '../../src/inference/integer-network.ts';
import { givesKnownAnswer, probe } from '../../src/embedding/known-answer.ts';
import { loadNetwork } from '../../src/embedding/model.ts';
import { openNetwork } from '../../src/embedding/network.ts';
import { prepare } from '../../src/embedding/prepare.ts';
import { RECIPES } from '../../src/embedding/recipes.ts';
import { decode } from '../../src/images/decode.ts';
import { drawPlankton } from '../../src/images/drawn-plankton.ts';
import { dot, meanRow, normalise, row } from '../../src/math/matrix.ts';
import { checkIntegerNetwork } from '../kernels/integer-network.ts';

const model = async (name) => new Uint8Array(await (await fetch(`/models/${name}`)).arrayBuffer());

test.each(['wasm', 'webgpu'])('on %s every stage gives torchvision’s answer', async (provider) => {
  const network = await openNetwork(await model('resnet18.onnx'), provider);
  for (const stage of [1, 2, 3, 4])
    expect(await givesKnownAnswer(network, `mean${stage}`), `stage ${stage}`).toBe(true);
  await network.release();
});

// On WebGPU the finder's test, below, checks the same known answer.
test('DINOv2 gives the answer of transformers, for token 0 and a patch', async () => {
  const network = await openNetwork(await model('dinov2.onnx'), 'wasm');
  expect(await givesKnownAnswer(network, 'summary12')).toBe(true);
  const [{ map, across }] = await network.maps(probe(168), { width: 168, height: 168 }, ['patches']);
  expect(map.rows).toBe(144);
  expect(across).toBe(12);
  expect([...row(map, 0).subarray(0, 4)]).toEqual(
    [-1.2087, -2.76129, -1.58984, -3.65833].map((value) => expect.closeTo(value, 2)),
  );
  await network.release();
});

test('a stage’s map has a row for each position, and averages to its means', async () => {
  const network = await openNetwork(await model('resnet18-stage3.onnx'), 'wasm');
  const [{ map, across }] = await network.maps(probe(96), { width: 96, height: 96 }, ['stage2']);
  expect(map.rows).toBe(144);
  expect(map.columns).toBe(128);
  expect(across).toBe(12);
  const { values } = await network.means([probe(96)], 96, ['mean2']);
  expect([...meanRow(map)]).toEqual([...values].map((mean) => expect.closeTo(mean, 3)));
});

test('damaged weights fail the known answer', async () => {
  const network = await openNetwork((await model('resnet18-stage3.onnx')).fill(0, 20_000, 30_000), 'wasm');
  expect(await givesKnownAnswer(network, 'mean3')).toBe(false);
});

test.each([
  ['specimen', 387],
  ['paper', 512],
  ['photo', 512],
  ['joined', 771],
])('%s features do not depend on the rest of the batch', async (name, columns) => {
  const recipe = RECIPES[name];
  const networks = await Promise.all(
    recipe.looks.map(async ({ network }) => openNetwork(await model(network), 'wasm')),
  );
  const drawn = await drawPlankton();
  const images = await Promise.all([0, 150, 300].map(async (i) => prepare(simd, await decode(drawn[i].file), recipe)));
  const together = await embed(networks, recipe, images);
  const alone = await embed(networks, recipe, [images[1]]);
  expect(together.columns).toBe(columns);
  expect([...row(together, 1)]).toEqual([...alone.values].map((value) => expect.closeTo(value, 3)));
  expect(row(together, 0)).not.toEqual(row(together, 1));
  for (const network of networks) await network.release();
});

test('in integers the features stay near those of the full network, and nearer than those of 0.2', async () => {
  const recipe = RECIPES.specimen;
  const drawn = await drawPlankton();
  const places = Array.from({ length: 11 }, (_, i) => 30 * i);
  const images = await Promise.all(places.map(async (i) => prepare(simd, await decode(drawn[i].file), recipe)));
  const file = await model('resnet18-stage3.onnx');
  const full = await embed([await openNetwork(file, 'wasm')], recipe, images);

  async function leastCosine(network) {
    const features = await embed([network], recipe, images);
    const cosines = places.map((_, image) => {
      const both = [full, features].map((all) => row(all, image).slice(0, 384));
      both.forEach(normalise);
      return dot(...both);
    });
    return Math.min(...cosines);
  }
  const earlier = await leastCosine(await openNetwork(await model(RECIPES['specimen-0.2'].looks[0].onCpu), 'wasm'));
  expect(earlier).toBeGreaterThan(0.98);
  expect(await leastCosine(openIntegerNetwork(file))).toBeGreaterThan(Math.max(0.995, earlier));
});

test('in 16-bit floats the network is half the size, and still gives torchvision’s answer', async () => {
  const file = await model('resnet18-stage3.onnx');
  const halved = inHalfPrecision(file);
  expect(halved.length / file.length).toBeCloseTo(0.5, 2);
  const network = await openNetwork(halved, 'wasm');
  for (const output of ['mean1', 'mean2', 'mean3'])
    expect(await givesKnownAnswer(network, output, 'halves')).toBe(true);
});

test('the integer kernels', () => checkIntegerNetwork(model));

test('the finder runs unquantised on a real graphics card, and on the processor if that file is out of reach', async () => {
  const options = { models: `${location.origin}/models/` };
  const load = () => loadNetwork('dinov2-int8.onnx', 'finder12', options);
  const size = { width: 224, height: 126 };
  const patchesOf = async ({ network }) =>
    (await network.maps(probe(size.width, size.height), size, ['patches']))[0].map.values;
  const asReal = () => vi.spyOn(navigator.gpu, 'requestAdapter').mockResolvedValueOnce({ info: {} });

  asReal();
  const onGpu = await load();
  asReal();
  vi.spyOn(globalThis, 'fetch').mockRejectedValueOnce(new TypeError('offline'));
  const onCpu = await load();
  vi.restoreAllMocks();
  expect([onGpu.provider, onCpu.provider]).toEqual(['webgpu', 'wasm']);
  const both = [await patchesOf(onGpu), await patchesOf(onCpu)];
  both.forEach(normalise);
  expect(dot(...both)).toBeGreaterThan(0.9);
}, 120_000);
