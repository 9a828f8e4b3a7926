import { unzipSync } from 'fflate';
import readXlsx from 'read-excel-file/universal';
import { expect, test } from 'vitest';
import { inParts } from '../../src/formats/wildbook.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, judge, photos } from './toy-whales.ts';

const CHOICES = { genus: 'Megaptera', epithet: 'novaeangliae', submitter: 'me', place: 'At sea', year: 2020 };
const ID = 'MarkedIndividual.individualID';

const withPhotos = async (...names) => (await boundProject('match', drawingMachine)).drop(photos(...names));

async function exported(toy, choices, table = 'encounters.xlsx') {
  const zip = await toy.exportWildbook({ ...CHOICES, ...choices });
  const files = unzipSync(new Uint8Array(await zip.arrayBuffer()));
  const [{ data }] = await readXlsx(new Blob([files[table]]));
  const [header, ...rows] = data;
  return { files, rows: rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]]))) };
}

async function catalogued() {
  const toy = await withPhotos('1-1-0', '1-1-1', '2-1-0', '3-1-0', '3-2-0', '4-1-0');
  await toy.importCatalogue(
    tableOf(
      'image,individual,date,place,lat,lon',
      '1-1-0.gif,0042,2015-08-03,Húsavík,-17.5,49.5',
      '1-1-1.gif,0042,2015-08-03,,,',
      '2-1-0.gif,1-2,,=1+1,,',
    ),
  );
  await judge(toy, '3-1-0', '3-2-0', 'same');
  return toy;
}

test('each encounter has a state, its photos and text that stays text, and positions only by choice', async () => {
  const toy = await catalogued();
  const { files, rows } = await exported(toy);
  expect(rows.map((row) => row['Encounter.state'])).toEqual([...Array(4).fill('approved'), 'unapproved']);
  expect(rows[0]).toMatchObject({
    [ID]: '0042',
    'Encounter.verbatimLocality': 'Húsavík',
    'Encounter.year': 2015,
    'Encounter.month': 8,
    'Encounter.day': 3,
    'Encounter.mediaAsset0': '1 1 0.gif',
    'Encounter.mediaAsset1': '1 1 1.gif',
  });
  expect(rows[1]).toMatchObject({ [ID]: '1-2', 'Encounter.verbatimLocality': '=1+1' });
  expect(files).toHaveProperty(['photos/1 1 1.gif']);
  expect(JSON.stringify(rows) + (await (await toy.exportCatalogue()).text())).not.toContain('17.5');
  expect((await exported(toy, { gps: true })).rows[0]['Encounter.decimalLatitude']).toBe(-17.5);
});

test('a restored project sends its whales under the same prefix, and a lesson under its own', async () => {
  const toy = await catalogued();
  const restored = async (holds) => boundProject('match', drawingMachine, await restore(await backUp(toy.id, holds)));
  expect(await (await restored('decisions')).wildbookPrefix()).toBe(await toy.wildbookPrefix());
  expect(await (await restored('lesson')).wildbookPrefix()).not.toBe(await toy.wildbookPrefix());
});

test('ids that Baleen gave carry a prefix that is the project’s own, and that it keeps', async () => {
  const toy = await catalogued();
  const prefix = await toy.wildbookPrefix();
  expect(prefix).not.toBe(await (await catalogued()).wildbookPrefix());
  expect((await exported(toy)).rows[2][ID]).toBe(`${prefix}0043`);
  await exported(toy, { prefix: 'ICE-' });
  expect((await exported(await toy.reload())).rows.map((row) => row[ID])).toEqual([
    '0042',
    '1-2',
    'ICE-0043',
    'ICE-0043',
    null,
  ]);
});

test('an id with the project’s own prefix gets no second one, unless it went out with one before', async () => {
  const toy = await withPhotos('1-1-0', '1-2-0', '2-1-0', '2-2-0', '3-1-0', '3-2-0', '4-1-0');
  const ids = async (project) => new Set((await exported(project, { prefix: 'ICE-' })).rows.map((row) => row[ID]));
  await toy.importCatalogue(tableOf('image,individual,name,Behaviour', '4-1-0.gif,MN0300,Notch,Feeding'));
  await judge(toy, '1-1-0', '1-2-0', 'same');
  expect(await ids(toy)).toEqual(new Set(['MN0300', 'ICE-MN0301', null]));

  await toy.project.settings.revise({ idPrefix: 'MN' });
  await judge(toy, '2-1-0', '2-2-0', 'same');
  expect(await ids(toy)).toEqual(new Set(['MN0300', 'ICE-MN0301', 'MN0302', null]));

  await toy.project.settings.revise({ idPrefix: 'HW' });
  await judge(toy, '3-1-0', '3-2-0', 'same');
  const restored = await boundProject('match', drawingMachine, await restore(await backUp(toy.id, 'whole')));
  expect(await ids(restored)).toEqual(new Set(['MN0300', 'ICE-MN0301', 'MN0302', 'HW0001']));
  expect((await exported(toy)).rows.at(-1)).toMatchObject({
    'MarkedIndividual.nickname': 'Notch',
    'Encounter.behavior': 'Feeding',
  });
});

test.each([
  [{ year: 24 }, /from 1900 to this year.*not 24/],
  [{ year: 2020.5 }, /from 1900 to this year/],
  [{ year: 9999 }, /from 1900 to this year/],
  [{ year: null }, /needs a year .* 4 have none/],
  [{ place: ' ' }, /needs a place .* 3 have none/],
  [{ prefix: ' ' }, /prefix must start with a letter/],
])('%j is refused', async (choices, message) => {
  await expect(exported(await catalogued(), choices)).rejects.toThrow(message);
});

test('an encounter is never divided between parts', () => {
  const parts = inParts([150, 50, 1, 250, 3].map((length) => ({ photos: Array(length) })));
  expect(parts.map((part) => part.map(({ photos }) => photos.length))).toEqual([[150, 50], [1], [250], [3]]);
});

test('201 photos go out in two parts, each with its own table and photos', async () => {
  const toy = await withPhotos(...Array.from({ length: 201 }, (_, whale) => `${whale}-1-0`));
  const { files, rows } = await exported(toy, {}, 'part 2 of 2/encounters.xlsx');
  expect(Object.keys(files).filter((path) => path.startsWith('part 1 of 2/photos/'))).toHaveLength(200);
  expect(rows).toHaveLength(1);
  expect(files).toHaveProperty([`part 2 of 2/photos/${rows[0]['Encounter.mediaAsset0']}`]);
});
