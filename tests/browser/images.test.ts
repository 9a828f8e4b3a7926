import { expect, test, vi } from 'vitest';
import { convert } from '../../src/images/convert.ts';
import { canvasIsFaithful, decode, inspect } from '../../src/images/decode.ts';
import { readHeader } from '../../src/images/header.ts';

const fixture = async (name) => new Uint8Array(await (await fetch(`/tests/fixtures/images/${name}`)).arrayBuffer());
const inspected = (bytes) => inspect(bytes, readHeader(bytes));

/** Each fixture, once upright, is red at top left, blue at bottom right and white elsewhere. */
function corners({ width, height, data }) {
  const at = (x, y) => 4 * (Math.floor(y * height) * width + Math.floor(x * width));
  const name = (offset) => (data[offset + 1] > 200 ? 'white' : data[offset] > data[offset + 2] ? 'red' : 'blue');
  return [at(0.2, 0.2), at(0.8, 0.2), at(0.2, 0.8), at(0.8, 0.8)].map(name).join(' ');
}

const SMALL = ['flag.jpg', 'flag.png', 'flag.webp', 'flag.gif', 'flag.bmp', 'flag-turned.jpg', 'flag-transparent.png'];

test.each(SMALL)('%s decodes upright, and is refused when cut short', async (name) => {
  const bytes = await fixture(name);
  expect(corners(await decode(new Blob([bytes])))).toBe('red white white blue');
  expect(await inspected(bytes)).toEqual({ width: 48, height: 32 });
  await expect(inspected(bytes.slice(0, -30))).rejects.toThrow(/damaged or cut short/);
});

test('a large photo gets an upright thumbnail', async () => {
  const { width, height, thumbnail } = await inspected(await fixture('large-turned.jpg'));
  const small = await decode(new Blob([thumbnail]));
  expect({ width, height }).toEqual({ width: 900, height: 600 });
  expect(small.width).toBe(384);
  expect(small.height).toBe(256);
  expect(corners(small)).toBe('red white white blue');
});

const FOREIGN = ['flag.tif', 'flag-lzw.tif', 'flag-palette.tif', 'flag-turned.tif', 'flag.heic'];

test.each(FOREIGN)('%s is converted upright, and is refused when cut short', async (name) => {
  const bytes = await fixture(name);
  const converted = async (part) => convert(part, readHeader(part));
  expect(corners(await decode(new Blob([await converted(bytes)])))).toBe('red white white blue');
  await expect(converted(bytes.slice(0, bytes.length >> 1))).rejects.toThrow(/damaged/);
});

test('a canvas that scrambles what is read from it is noticed', () => {
  expect(canvasIsFaithful()).toBe(true);
  const scrambled = vi.spyOn(OffscreenCanvasRenderingContext2D.prototype, 'getImageData');
  scrambled.mockImplementation((x, y, width, height) => new ImageData(width, height));
  expect(canvasIsFaithful()).toBe(false);
  scrambled.mockRestore();
});
