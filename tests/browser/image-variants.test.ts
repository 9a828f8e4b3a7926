import { max } from 'd3-array';
import { decode as decodePng } from 'fast-png';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { convert } from '../../src/images/convert.ts';
import { decode, inspect } from '../../src/images/decode.ts';
import { readHeader } from '../../src/images/header.ts';

// make-variants.py, beside the zip, says how the files and their answers are made.
const files = unzipSync(new Uint8Array(await (await fetch('/tests/fixtures/images/variants.zip')).arrayBuffer()));
const answers = Object.entries(JSON.parse(strFromU8(files['answers.json'])));

async function stored(name) {
  const header = readHeader(files[name]);
  return header.foreign ? convert(files[name], header) : files[name];
}

test.each(answers.filter(([, { look }]) => look))('%s is stored as it looks', async (name, { look, tolerance }) => {
  const { width, height, data } = decodePng(files[look]);
  const bytes = await stored(name);
  expect(await inspect(bytes, readHeader(bytes))).toMatchObject({ width, height });
  const shown = await decode(new Blob([bytes]));
  const rgb = shown.data.filter((_, at) => at % 4 !== 3);
  expect(shown.width).toBe(width);
  expect(max(data, (value, at) => Math.abs(value - rgb[at]))).toBeLessThanOrEqual(tolerance);
});

test.each(answers.filter(([, { refused }]) => refused))('%s is refused by name', async (name, { refused }) => {
  await expect(stored(name)).rejects.toThrow(refused);
});
