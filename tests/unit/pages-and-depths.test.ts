import { createHash } from 'node:crypto';
import { decode, encode } from 'fast-png';
import { expect, test } from 'vitest';
import { rangeIn } from '../../src/images/raster.ts';
import { rangeOf } from '../../src/images/convert.ts';
import { render } from '../../src/images/raster.ts';
import { readRaster } from '../../src/images/read-raster.ts';
import { greyTiff } from '../tiffs.ts';
import { toyProject } from './toy-project.ts';

/** The real decoders, with fast-png in place of a canvas. */
async function project() {
  const toy = await toyProject();
  toy.machine.rangeOf = rangeOf;
  toy.machine.convert = async (bytes, header, stretches) => encode(render(await readRaster(bytes, header), stretches));
  return toy;
}

async function greys({ project: { images } }) {
  const found = {};
  for (const { path, image } of await images.allFiles()) {
    found[path] = [...decode(await images.bytes(image)).data].filter((_, at) => at % 4 === 0);
  }
  return found;
}

const page = (value, more = {}) => ({ width: 1, values: [value], ...more });
const deep = (...values) => greyTiff([{ width: values.length, values, bits: 16 }]);

test('each page is an object, a preview or mask is none, and a bad page costs only itself', async () => {
  const preview = page(9, { subfileType: 1 });
  const mask = page(9, { subfileType: 4 });
  const stack = greyTiff([preview, page(1), mask, page(2, { compression: 34712 }), page(3), page(4)]);
  const toy = await (await project()).drop({ 'a.tif': stack.subarray(0, -20) });
  expect(await greys(toy)).toEqual({ 'a.tif': [1], 'a.tif#3': [3] });
  expect((await toy.importReport()).skipped).toMatchObject([
    { path: 'a.tif#2', reason: expect.stringContaining('JPEG 2000 compression') },
    { path: 'a.tif#4', reason: expect.stringContaining('cut short') },
  ]);
});

test('a long stack is stored in bundles, its first page has the file’s key, and a second drop adds nothing', async () => {
  const stack = greyTiff(Array(600).fill(page(7)));
  const toy = await (await project()).drop({ 'a.tif': stack });
  await toy.drop({ 'a.tif': stack });
  const { images } = toy.project;
  expect((await images.database.read.getAll('index')).map(({ keys }) => keys.length)).toEqual([256, 256, 88]);
  expect(images.describe(0).key).toBe(createHash('sha256').update(stack).digest().readBigUInt64BE());
  expect(await toy.importReport()).toMatchObject({ skipped: [], alreadyThere: 600 });
});

const CAMERA = { 'dim.tif': deep(0, 1000), 'bright.tif': deep(1000, 4000) };
const OTHERS = { 'wide.tif': deep(0, 16_000, 64_000), 'narrow.tif': deep(0, 50, 200) };

test.each([
  ['together', [{ ...CAMERA, ...OTHERS }]],
  ['together, the other way round', [{ ...OTHERS, ...CAMERA }]],
  ['first', [CAMERA, OTHERS]],
  ['last', [OTHERS, CAMERA]],
])('a camera’s images share a stretch, and other scales have their own, when dropped %s', async (_, drops) => {
  const toy = await project();
  for (const files of drops) await toy.drop(files);
  expect(await greys(toy)).toEqual({
    'dim.tif': [0, 64],
    'bright.tif': [64, 255],
    'wide.tif': [0, 64, 255],
    'narrow.tif': [0, 64, 255],
  });
});

test('a hot pixel blackens neither its image nor the others', async () => {
  const toy = await (await project()).drop({ ...CAMERA, 'hot.tif': deep(0, 0, 65_535, 1000, 1000, 4000, 4000) });
  expect(await greys(toy)).toMatchObject({ 'dim.tif': [0, 64], 'hot.tif': [0, 0, 255, 64, 64, 255, 255] });
});

test('a bright line that is one pixel wide is part of the picture', () => {
  const size = { width: 5, height: 5, channels: 1, colours: 1, depth: 'uint16' };
  const background = () => Uint16Array.from({ length: 25 }, (_, at) => 90 + (at % 3));
  const lines = {
    upright: [2, 7, 12],
    level: [11, 12, 13],
    slanted: [6, 12, 18],
    'slanted back': [8, 12, 16],
    dot: [12],
  };
  const highest = Object.entries(lines).map(([name, pixels]) => {
    const values = background();
    for (const at of pixels) values[at] = 4000;
    return [name, rangeIn({ ...size, values }).high];
  });
  expect(Object.fromEntries(highest)).toEqual({
    upright: 4000,
    level: 4000,
    slanted: 4000,
    'slanted back': 4000,
    dot: 92,
  });
});

test('the one stretch of an older project still serves the images that it suits', async () => {
  const toy = await project();
  await toy.project.settings.change({ stretch: [0, 5000] });
  await toy.drop({ ...CAMERA, ...OTHERS });
  expect(await greys(toy)).toMatchObject({ 'bright.tif': [51, 204], 'wide.tif': [0, 64, 255] });
});
