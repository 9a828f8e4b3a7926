import { readdirSync, readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { zipOf } from '../zips.ts';
import { greyTiff } from '../tiffs.ts';
import { toyProject } from './toy-project.ts';

const folder = `${import.meta.dirname}/../fixtures/flowcam`;
const RUN = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`)]));

const FIELDS = ['id', 'image_x', 'image_y', 'image_w', 'image_h', 'collage_file', 'esd'];
const list = (...rows) => ['017', 'num-fields|7', ...FIELDS.map((field) => `${field}|string`), ...rows].join('\r\n');
const collage = (first) => greyTiff([{ width: 4, values: Array.from({ length: 12 }, (_, i) => first + i) }]);
const dropped = async (files, top) => (await toyProject()).drop(files, top);
const reasons = async (toy) =>
  Object.fromEntries((await toy.importReport()).skipped.map(({ path, reason }) => [path, reason]));

test('a run is its particles, loose or zipped, and its mask and calibration frame are accounted for', async () => {
  const toy = await dropped(RUN);
  await toy.drop({ 'run.zip': await zipOf(RUN) }, '');
  expect(await toy.project.images.allFiles()).toMatchObject(Array(6).fill({ width: 96, height: 64 }));
  expect(await reasons(toy)).toEqual({
    'cal_image_000001.tif': expect.stringContaining('calibration frame'),
    'run1_000001_bin.tif': expect.stringContaining('mask'),
  });
});

test('particles have their own pixels and columns, and runs of one name stay apart', async () => {
  const text = list('7|1|1|2|2|run_000001.tif|12.5');
  const toy = await dropped({
    'a/run.lst': text,
    'a/run_000001.tif': collage(0),
    'b/run.lst': text,
    'b/RUN_000001.TIF': collage(100),
  });
  const greys = async (image) =>
    [...decode(await toy.project.images.bytes(image)).data].filter((_, at) => at % 4 === 0);
  expect(await greys(0)).toEqual([5, 6, 9, 10]);
  expect(await greys(1)).toEqual([105, 106, 109, 110]);
  expect([...(await toy.project.metadata.column('object_esd')).values()]).toEqual(['12.5', '12.5']);
  expect((await toy.previewCounts()).rows).toMatchObject([{ count: 1 }, { count: 1 }]);
});

test.each([
  ['2|0|0|2|2|run_000002.tif|1', /missing \(run_000002\.tif\)/],
  ['2|0|x|2|2|run_000001.tif|1', /damaged rows \(line 11\)/],
  ['2|0|0|2', /damaged rows \(line 11\)/],
  ['1|2|0|2|2|run_000001.tif|1', /damaged rows \(line 11\)/],
  ['2|3|0|2|2|run_000001.tif|1', /outside the collage run_000001\.tif/],
])('the row %s costs its particle and the concentration, with the reason', async (row, reason) => {
  const toy = await dropped({ 'run.lst': list('1|0|0|2|2|run_000001.tif|1', row), 'run_000001.tif': collage(0) });
  expect(Object.values(await reasons(toy))).toEqual([expect.stringMatching(reason)]);
  const volume = { column: '', constant: 1, unit: 'mL' };
  await toy.configure({ countColumns: { ...(await toy.countColumns()), volume } });
  expect((await toy.previewCounts()).rows).toMatchObject([{ count: 1, concentration: NaN }]);
});

test('a collage without its list is no organism, until the list comes', async () => {
  const toy = await dropped(Object.fromEntries(Object.entries(RUN).filter(([name]) => name !== 'run1.lst')));
  expect((await reasons(toy))['run1_000001.tif']).toMatch(/needs a \.lst file/);
  await toy.drop(RUN);
  expect(Object.keys(await reasons(toy))).not.toContain('run1_000001.tif');
  expect((await toy.overview()).images).toBe(6);
});
