import { expect, test } from 'vitest';
import { binTime } from '../../src/formats/ifcb.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { restore } from '../../src/project/library/restoring.ts';
import { toyFiles, toyProject } from './toy-project.ts';

async function project(header, ...rows) {
  const table = [`object_id;sample_id;${header}`, ...rows.map((row, i) => `${i};${row}`)].join('\n');
  return (await toyProject()).drop({ ...toyFiles([rows.length]), 'objects.csv': table });
}

const lines = async (toy) => (await (await toy.exportCounts()).text()).trim().split('\r\n');
const concentrations = async (toy) => (await toy.previewCounts()).rows.map(({ concentration }) => concentration);

const cruise = () =>
  project(
    'object_date;object_lat;object_lon;object_depth_min;object_depth_max;sample_tot_vol;acq_sub_part',
    'A;20140420;18,0;-24,5;10;10;163;32',
    'A;20140421;18,0;-24,5;600;600;163;32',
    'B;yesterday;1;2;;99999;;',
    'B;yesterday;40;2;;99999;;',
  );

test('a sample takes its details from its objects, or says why not', async () => {
  const [a, b] = await (await cruise()).listSamples();
  expect(a.imported).toEqual({
    date: '2014-04-20/2014-04-21',
    latitude: 18,
    longitude: -24.5,
    minDepth: 10,
    maxDepth: 600,
    volume: 163,
    subsample: 32,
  });
  expect(b.imported).toEqual({});
  expect(b.doubts).toMatchObject({
    date: 'Its imported date cannot be read.',
    longitude: 'Its objects differ in position.',
  });
  expect(binTime('IFCB5_2012_060_081515')).toEqual({ object_date: '20120229', object_time: '081515' });
});

test('typed details reach the counts, and can be taken back, undone and restored', async () => {
  const toy = await cruise();
  await toy.describeSamples(['A', 'B'], { group: '=M106' });
  await toy.describeSamples(['B'], {
    date: '3 Aug 2014',
    latitude: '-1,5',
    longitude: '2',
    volume: '4',
    subsample: '8',
  });
  const expected = [
    'sample,label,count,share_unseen,concentration_per_m3,group,date,latitude,longitude,depth_min_m,depth_max_m,concentration_low,concentration_high,volume_m3',
    `A,(unsorted),2,0,0.392638,"'=M106",2014-04-20/2014-04-21,18,-24.5,10,600,0.0475503,1.41834,163`,
    `B,(unsorted),2,0,4,"'=M106",2014-08-03,-1.5,2,,,0.484419,14.4494,4`,
  ];
  expect(await lines(toy)).toEqual(expected);
  await toy.describeSamples(['A'], { volume: '64' });
  expect(await concentrations(toy)).toEqual([1, 4]);
  await toy.describeSamples(['A', 'B'], { volume: '' });
  expect(await concentrations(toy)).toEqual([expect.closeTo(64 / 163), NaN]);
  await toy.reverse('undo');
  await toy.reverse('undo');
  expect(await lines(await toyProject(await restore(await backUp(toy.id, 'whole'))))).toEqual(expected);
});

test('what cannot be right is refused', async () => {
  const toy = await cruise();
  const wrong = [
    { latitude: '91' },
    { longitude: '1 30' },
    { date: '3/8/2014' },
    { volume: '0' },
    { volume: '1,050' },
    { subsample: '0.5' },
    { minDepth: '601' },
  ];
  for (const fields of wrong) await expect(toy.describeSamples(['A'], fields)).rejects.toThrow();
  await expect(toy.describeSamples(['C'], { group: 'x' })).rejects.toThrow('no sample called C');
});

test('a subsample that is missing or unreadable gives no number, and says why', async () => {
  const toy = await project('sample_tot_vol;acq_sub_part', 'A;2;', 'B;2;half', 'C;2;0', 'D;2;4', 'D;2;', 'E;2;4');
  expect(await concentrations(toy)).toEqual([NaN, NaN, NaN, NaN, 2]);
  expect((await toy.previewCounts()).notes).toEqual([
    expect.stringMatching(/^A, B, C and 1 more have no concentration. The subsample/),
  ]);
  const withoutColumn = await project('sample_tot_vol', 'A;2');
  expect(await lines(withoutColumn)).toEqual([
    'sample,label,count,share_unseen,why_no_concentration,volume_m3',
    expect.stringContaining('The subsample is missing'),
  ]);
});

test('a PlanktoScope’s imaged volume is summed over its acquisitions', async () => {
  const toy = await project(
    'acq_id;acq_imaged_volume;sample_concentrated_sample_volume;sample_total_volume;sample_dilution_factor',
    'A;a;2.932;70;100;',
    'B;a;2;70;100;1',
    'B;a;2;70;100;1',
    'B;b;0.932;70;100;1',
    'C;a;2.932;70;100;0.5',
    'D;a;2.932;;100;1',
    'E;a;2;70;100;1',
    'E;b;;70;100;1',
  );
  // The worked case of the EcoTaxa Tools Box pipeline: 70 mL, 2.932 mL and 100 L give 238.7 for each object.
  const times = (objects) => expect.closeTo(objects * 238.745, 2);
  expect(await concentrations(toy)).toEqual([times(1), times(3), times(2), NaN, NaN]);
  expect((await toy.previewCounts()).notes.join()).toMatch(
    /D has no concentration. sample_concentrated.*A has .*none is applied/,
  );
});

test('the counts say so when two cruises use one name for their samples', async () => {
  const toy = await toyProject();
  for (const [i, name] of ['spring', 'autumn'].entries()) {
    const table = `path,sample_id\nkind0/${2 * i}.gif,st1\nkind0/${2 * i + 1}.gif,${name} 2`;
    await toy.drop({ ...toyFiles([2], 2 * i), 'objects.csv': table }, `${name}/`);
  }
  const notes = (await toy.previewCounts()).notes.filter((note) => note.includes('several sources'));
  expect(notes).toEqual([expect.stringMatching(/^st1 has .* autumn and spring are added up/)]);
});

test('one name on two dates is two samples, and the parts of one haul stay together', async () => {
  const toy = await toyProject();
  const dates = { spring: '20240501', 'spring, fine': '2024-05-01', autumn: '20241001' };
  for (const [i, [name, date]] of Object.entries(dates).entries()) {
    const table = `path,sample_id,object_date\nkind0/${i}.gif,st1,${date}`;
    await toy.drop({ ...toyFiles([1], i), 'objects.csv': table }, `${name}/`);
  }
  expect(await toy.listSamples()).toMatchObject([
    { name: 'autumn/st1', objects: 1, date: '2024-10-01' },
    { name: 'spring/st1', objects: 2, date: '2024-05-01' },
  ]);
});
