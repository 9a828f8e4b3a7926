import { expect, test } from 'vitest';
import { outlineSize } from '../../src/images/outline.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { binsAround } from '../../src/sorting/counts/depth-bins.ts';
import { countsOf, projectOf } from './cruise.ts';
import { toyImage, toyProject } from './toy-project.ts';

const images = (first, ...paths) => Object.fromEntries(paths.map((path, i) => [path, toyImage(0, first + i)]));
const amounts = async (toy) =>
  (await countsOf(toy)).map((row) => [row.sample, row.count, row.concentration_per_m3 ?? null]);
const reasons = async (toy) => (await toy.importReport()).skipped.map(({ reason }) => reason).join();

const ECOPART = [
  'Profile\tRawfilename\tyyyy-mm-dd hh:mm\tDepth [m]\tSampled volume [L]\tLPM (1-2 mm) [# l-1]',
  ...[
    [2.5, 100],
    [7.5, 50],
    [12.5, 50],
    [27.5, 200],
  ].map(([depth, litres]) => `CAST1\tHDR1\t2020-02-05 11:12\t${depth}\t${litres}\t1`),
].join('\n');
const cast = (others) =>
  projectOf(
    'sample_id;object_lat;object_lon;object_depth_min;object_depth_max;acq_volimage',
    [1, 4.9, 5, 26, 20].map((depth) => `cast1;43°30 0;7°15 0;${depth};${depth};0.57`),
    others,
  );
const bins = async (toy) =>
  (await countsOf(toy)).map((row) => [row.depth_min_m, row.depth_max_m, row.count, row.concentration_per_m3]);

// As in Irisson's scripts for the UVP5: the objects of a bin, over the litres that EcoPart gives for it.
test('a UVP is counted by depth bin, whether its table comes before, with or after the objects', async () => {
  const expected = [
    [0, 5, 2, 20],
    [5, 10, 1, 20],
    [10, 15, 0, 0],
    [25, 30, 1, 5],
    [null, null, 1, null],
  ];
  const together = await cast({ 'a_PAR.tsv': ECOPART });
  expect(await bins(together)).toEqual(expected);
  expect(await reasons(together)).toBe('');
  expect(await together.listSamples()).toMatchObject([
    { latitude: 43.5, longitude: 7.25, date: '2020-02-05', volume: 0.4 },
  ]);

  const toy = await cast();
  const columns = await toy.countColumns();
  await toy.configure({ countColumns: { ...columns, volume: { column: 'acq_volimage', unit: 'L' } } });
  expect((await toy.previewCounts()).notes).toEqual([expect.stringContaining('Drop EcoPart’s table')]);
  await toy.drop({ 'par.tsv': ECOPART }, '');
  expect(await bins(await toyProject(await restore(await backUp(toy.id, 'whole'))))).toEqual(expected);
  await toy.configure({ countColumns: { ...columns, binning: 'broad' } });
  expect((await bins(toy)).slice(0, 2)).toEqual([
    [0, 15, 3, 15],
    [25, 30, 1, 5],
  ]);
  expect((await toy.chartResults()).totals).toMatchObject([{ count: 4, value: 10 }]);
  await toy.reverse('undo');
  expect(await amounts(toy)).toEqual([['cast1', 5, null]]);
});

test('single depths give bins only where that is clear', () => {
  const binsOf = (...depths) => binsAround(depths) && depths.map(binsAround(depths));
  expect(binsOf(12.5, 37.5, 175)).toEqual([
    [0, 25],
    [25, 50],
    [150, 200],
  ]);
  expect(binsOf(12.5, 17.5)).toEqual([
    [10, 15],
    [15, 20],
  ]);
  expect(binsOf(0, 1)).toEqual([
    [0, 1],
    [1, 2],
  ]);
  expect(binsOf(5, 10, 15)).toBeUndefined();
});

test('plain images find their sample by folder or by the start of their name, however its table is saved', async () => {
  const files = images(0, 'St1/a.gif', 'St1/copepod/b.gif', 'st10/c.gif', 'st2_001.gif', 'other/d.gif');
  const tables = [
    'sample,volume_m3,subsample\nst1,2,8\nst10,4,1\nst2,0.5,2',
    'Hauls\n\nSample;Volume (L);Fraction\nst1;2000;1/8\nst10;4000,0;100%\nst2;500;0,5\nTotal;6500;',
    'sample_id\timaged volume [mL]\nst1\t250000\nst10\t4000000\nst2\t250000',
  ];
  for (const table of tables) {
    const toy = await (await toyProject()).drop({ ...files, 'samples.csv': table });
    expect(await amounts(toy)).toEqual([
      ['drop', 1, null],
      ['st1', 2, 8],
      ['st2', 1, 4],
      ['st10', 1, 0.25],
    ]);
  }
});

test('a row that is unclear gives nothing, and says why', async () => {
  const files = images(0, 'a/1.gif', 'b/2.gif', 'c/3.gif');
  const table = 'sample,volume_m3,subsample\na,2,1\na,3,1\nb,lots,1\nc,2,\nd,1,1';
  const toy = await (await toyProject()).drop({ ...files, 'samples.csv': table });
  expect(await amounts(toy)).toEqual([
    ['a', 1, null],
    ['b', 1, null],
    ['c', 1, null],
  ]);
  expect(await reasons(toy)).toMatch(/Another row says otherwise.*“lots” is not a number/);
  await toy.drop({ 'volumes.csv': 'sample,volume\na,2' }, '');
  expect(await reasons(toy)).toContain('does not say its unit');
  await toy.drop(images(9, 'd/4.gif'));
  expect(await amounts(toy)).toContainEqual(['d', 1, 1]);
});

test('each cruise keeps its own table, and neither undoes a correction or what was typed', async () => {
  const folder = (first, volume) => ({
    ...images(first, 'st1/a.gif'),
    'samples.csv': `sample,volume_m3,subsample\nst1,${volume},1`,
  });
  const toy = await toyProject();
  await toy.drop(folder(0, 2), 'may/');
  await toy.drop({ 'fix.csv': 'sample,volume_m3\nst1,5' }, '');
  await toy.drop(folder(0, 2), 'may/');
  expect(await amounts(toy)).toEqual([['st1', 1, 0.2]]);
  await toy.drop(folder(1, 4), 'june/');
  await toy.describeSamples(['may/st1'], { volume: '10' });
  expect(await amounts(toy)).toEqual([
    ['june/st1', 1, 0.25],
    ['may/st1', 1, 0.1],
  ]);
});

test('cruises in one folder keep their own tables, and a table beside the images speaks for them', async () => {
  const table = (volume) => `sample,volume_m3,subsample\nst1,${volume},1`;
  const toy = await (
    await toyProject()
  ).drop({
    ...images(0, 'may/st1/a.gif', 'june/images/st1/b.gif', 'june/images/st1/c.gif'),
    'may/samples.csv': table(2),
    'june/tables/samples.csv': table(10),
  });
  expect(await amounts(toy)).toEqual([
    ['drop/june/st1', 2, 0.2],
    ['drop/may/st1', 1, 0.5],
  ]);
});

test('depth rows keep the objects’ subsample, and ask nothing of a sample with one row', async () => {
  const table = 'station,depth_min,depth_max,volume_m3\nst1,0,50,10\nst1,50,100,10\nst2,0,50,10';
  const toy = await projectOf('sample_id;acq_sub_part;object_depth_min', ['st1;32;10', 'st2;16;'], {
    'nets.csv': table,
  });
  expect((await amounts(toy)).map((row) => row[2])).toEqual([3.2, 0, 1.6]);
});

test('a table’s volume replaces the instrument’s only if both measure the same water', async () => {
  const header = 'sample_id;acq_imaged_volume;sample_concentrated_sample_volume;sample_total_volume';
  const toy = await projectOf(header, ['st1;2.932;70;100'], { 'log.csv': 'sample,imaged volume (mL)\nst1,2.932' });
  expect((await amounts(toy))[0][2]).toBeCloseTo(238.745, 2);
  await toy.drop({ 'fix.csv': 'sample,volume (L)\nst1,200' }, '');
  expect((await amounts(toy))[0][2]).toBeCloseTo(238.745 / 2, 2);
});

test('a heading’s unit is followed or refused, and so is all else that could be read two ways', async () => {
  const dropped = async (table) => (await toyProject()).drop({ ...images(0, 'st1/a.gif'), 'samples.csv': table });
  const south = await dropped('sample,Lat (°S),Lon (°W),Subsample (%)\nst1,33.5,71.6,25');
  expect(await south.listSamples()).toMatchObject([{ latitude: -33.5, longitude: -71.6, subsample: 4 }]);
  const bins = 'sample,date,depth_min,depth_max,volume_m3\nst1,2026-05-01,0,50,1\nst1,2026-09-01,50,99,1';
  for (const [table, reason] of [
    ['sample,Depth (ft)\nst1,100', 'must be in metres'],
    ['sample,Subsample (mL)\nst1,5', 'must give a share'],
    ['Station,Haul,Volume (m3)\nst1,1,5', 'could name the samples'],
    ['sample;volume_m3;lat;lon\nst1;1,250;43.5;7.5', 'decimal or a thousands'],
    [bins, 'differ in their date'],
  ])
    expect(await reasons(await dropped(table))).toContain(reason);
});

test('ZooScan’s worked case, as a spheroid, as EcoTaxa’s sphere, and with a ratio of columns', async () => {
  // The first object of ecotaxar's export.
  const toy = await projectOf(
    'sample_tot_vol;acq_sub_part;process_particle_pixel_size_mm;object_area;object_major;object_minor;taken;of',
    ['163;32;0.0106;48967;407;153.2;25;100'],
  );
  const weight = 0.196319;
  const spheroid = (4 / 3) * Math.PI * (0.0106 * 407 * 0.5) * (0.0106 * 153.2 * 0.5) ** 2;
  const sphere = (4 / 3) * Math.PI * Math.sqrt((48967 * 0.0106 ** 2) / Math.PI) ** 3;
  expect(await countsOf(toy)).toMatchObject([
    { concentration_per_m3: weight, biovolume_mm3_per_m3: expect.closeTo(weight * spheroid, 4) },
  ]);
  const [{ instrument, steps }] = (await toy.previewCounts()).examples;
  expect([instrument, steps[1].formula, steps[2].value]).toEqual(['ZooScan', '1 / acq_sub_part (32)', '0.1963 per m³']);

  const columns = await toy.countColumns();
  await toy.configure({ countColumns: { ...columns, shape: 'sphere' } });
  expect((await countsOf(toy))[0].biovolume_mm3_per_m3).toBeCloseTo(weight * sphere, 4);
  await toy.configure({ countColumns: { ...columns, fraction: { column: 'taken', over: 'of', unit: 'fraction' } } });
  expect((await countsOf(toy))[0].concentration_per_m3).toBeCloseTo(4 / 163, 6);
});

test('a PlanktoScope’s dilution factor can multiply instead', async () => {
  const toy = await projectOf(
    'acq_imaged_volume;sample_concentrated_sample_volume;sample_total_volume;sample_dilution_factor',
    ['2.932;70;100;2'],
  );
  await toy.configure({ countColumns: { ...(await toy.countColumns()), dilution: 'multiplies' } });
  expect((await countsOf(toy))[0].concentration_per_m3).toBeCloseTo(2 * 238.745, 2);
});

test('an outline gives a spheroid’s volume without its halo, a bent rod’s roughly, and an empty image none', () => {
  function sizeOf(greyAt) {
    const data = new Uint8ClampedArray(4 * 160 * 100).map((_, at) =>
      greyAt(((at >> 2) % 160) - 80, Math.floor(at / 640) - 50),
    );
    return outlineSize({ width: 160, height: 100, data });
  }
  const cell = sizeOf((x, y) => {
    const radius = Math.hypot((0.8 * x + 0.6 * y) / 40, (0.8 * y - 0.6 * x) / 15);
    return radius < 0.7 ? 200 : radius < 1 ? 110 : radius < 1.3 ? 230 : 200;
  });
  expect(cell.area / (Math.PI * 40 * 15)).toBeCloseTo(1, 1);
  expect(cell.volume / ((4 / 3) * Math.PI * 40 * 15 ** 2)).toBeCloseTo(1, 1);
  const ring = sizeOf((x, y) => (Math.abs(Math.hypot(x, y + 30) - 60) < 6 && y > -30 ? 100 : 200));
  expect(Math.abs(Math.log(ring.volume / (Math.PI * 6 ** 2 * Math.PI * 60)))).toBeLessThan(0.15);
  expect(sizeOf(() => 200)).toEqual({ area: 0, volume: 0 });
});
