import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { range, sum } from 'd3-array';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { toyProject } from '../unit/toy-project.ts';
import { DATA } from './data.ts';

async function imported(folder) {
  const top = join(DATA, 'formats', folder);
  const paths = readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const toy = await toyProject();
  toy.machine.prepare = async () => [0, 0];
  return toy.drop(Object.fromEntries(paths.map((path) => [relative(top, path), readFileSync(path)])));
}

// The numbers, shapes and pixels are the known answers of pyifcb's own tests.
test.each([
  [
    'D20130526T095207_IFCB013',
    [7, 11, 13, 21, 32, 33, 47, 49, 54, 61, 66, 68, 73, 78, 80, 92, 99, 102, 114],
    99,
    [34, 64],
    [172, 168, 172, 166, 171],
    [172, 168, 167, 173, 176],
  ],
  ['IFCB5_2012_028_081515', [1, 2, 3, 5, 6], 1, [45, 96], [208, 207, 206, 206, 207], [208, 206, 206, 208, 206]],
])('%s has pyifcb’s ids and pixels', async (stem, numbers, number, shape, firstRow, firstColumn) => {
  const { images } = (await imported('ifcb')).project;
  const files = (await images.allFiles()).filter(({ id }) => id.startsWith(stem));
  expect(files.map(({ id }) => Number(id.slice(-5)))).toEqual(numbers);
  const { width, height, data } = decode(await images.bytes(files[numbers.indexOf(number)].image));
  expect([[height, width], [...data.subarray(0, 5)], range(5).map((y) => data[y * width])]).toEqual([
    shape,
    firstRow,
    firstColumn,
  ]);
});

test('the bins have the volumes that pyifcb and iRfcb give', async () => {
  const { rows, notes } = await (await imported('ifcb')).previewCounts();
  const millilitres = rows.map(({ count, concentration }) => (1e6 * count) / concentration);
  expect(millilitres).toEqual([expect.closeTo(4.8851, 4), expect.closeTo(0.003391, 6)]);
  expect(notes).toEqual([]);
});

test('EcoTaxa’s three kinds of export of one project are the same objects', async () => {
  const toy = await imported('ecotaxa/back/ref_exports');
  expect((await toy.overview()).images).toBe(11);
  // The export without images has one more object than the other two.
  expect((await toy.importReport()).unmatched.flatMap(({ ids }) => ids)).toEqual(['m106_mn01_n3_sml_1112']);
});

test('sizes from the images are near those of ifcb-features', async () => {
  const toy = await imported('ifcb');
  const { rows } = await toy.previewCounts();
  const volumes = await toy.project.metadata.column('outline_volume');
  // The summedBiovolume of that project's golden file for this bin, in pixels cubed.
  const known = { 1: 1058, 2: 153_497, 3: 5148, 5: 916, 6: 2510 };
  const ratios = Object.entries(known).map(([roi, volume]) => volumes.get(`IFCB5_2012_028_081515_0000${roi}`) / volume);
  console.log(ratios.map((ratio) => ratio.toFixed(2)).join(' '));
  for (const ratio of ratios) expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(3));
  const cubicPixels = (rows[1].biovolume * 0.003391e-6) / (1e-3 / 3.4) ** 3;
  expect(cubicPixels / sum(Object.values(known))).toBeCloseTo(1, 0);
});
