import { expect, test } from 'vitest';
import { embed } from '../../src/embedding/embed.ts';
import { givesKnownAnswer, probe, PROBE_SIDE } from '../../src/embedding/known-answer.ts';
import { openNetwork } from '../../src/embedding/network.ts';
import { prepare, RECIPES } from '../../src/embedding/recipes.ts';
import { decode } from '../../src/images/decode.ts';
import { drawPlankton } from '../../src/images/drawn-plankton.ts';
import { meanRow, row } from '../../src/math/matrix.ts';

const model = async (name) => new Uint8Array(await (await fetch(`/models/${name}`)).arrayBuffer());

test.each(['wasm', 'webgpu'])('on %s every stage gives torchvision’s answer', async (provider) => {
  const network = await openNetwork(await model('resnet18.onnx'), provider);
  for (const stage of [1, 2, 3, 4]) expect(await givesKnownAnswer(network, stage), `stage ${stage}`).toBe(true);
  await network.release();
});

test('a stage’s map has a row for each position, and averages to its means', async () => {
  const network = await openNetwork(await model('resnet18-stage3.onnx'), 'wasm');
  const [{ map, across }] = await network.maps(probe(), { width: PROBE_SIDE, height: PROBE_SIDE }, [2]);
  expect([map.rows, map.columns, across]).toEqual([144, 128, 12]);
  const { values } = await network.means([probe()], PROBE_SIDE, [2]);
  expect([...meanRow(map)]).toEqual([...values].map((mean) => expect.closeTo(mean, 3)));
});

test('damaged weights fail the known answer', async () => {
  const network = await openNetwork((await model('resnet18-stage3.onnx')).fill(0, 20_000, 30_000), 'wasm');
  expect(await givesKnownAnswer(network, 3)).toBe(false);
});

test.each([
  ['specimen', 387],
  ['paper', 512],
  ['photo', 512],
])('%s features do not depend on the rest of the batch', async (name, columns) => {
  const recipe = RECIPES[name];
  const network = await openNetwork(await model(recipe.network), 'wasm');
  const drawn = await drawPlankton();
  const images = await Promise.all([0, 150, 300].map(async (i) => prepare(await decode(drawn[i].file), recipe)));
  const together = await embed(network, recipe, images);
  const alone = await embed(network, recipe, [images[1]]);
  expect(together.columns).toBe(columns);
  expect([...row(together, 1)]).toEqual([...alone.values].map((value) => expect.closeTo(value, 3)));
  expect(row(together, 0)).not.toEqual(row(together, 1));
  await network.release();
});
