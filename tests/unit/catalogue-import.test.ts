import { unzipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, HERD, judge, photoCalled, photos } from './toy-whales.ts';

const fresh = async (names = HERD) => (await boundProject('match', drawingMachine)).drop(photos(...names));
const choose = (toy, ...lines) => toy.importCatalogue(tableOf(...lines));
const dropAlone = (toy, ...lines) => toy.drop({ 'table.csv': lines.join('\n') }, '');
const csv = async (toy) => (await toy.exportCatalogue(true)).text();
const rowsOf = async (toy) => Papa.parse(await csv(toy), { header: true, skipEmptyLines: true }).data;
const rowOf = async (toy, name) => (await rowsOf(toy)).find(({ image }) => image === `${name}.gif`);
const members = async (toy) =>
  (await rowsOf(toy))
    .filter(({ individual }) => individual)
    .map(({ individual, image }) => `${individual} ${image.slice(0, 5)}`);
const cropOf = async (toy, name) => (await rowOf(toy, name)).photo_key;
const reportOf = async (toy) => (await toy.importReport()).files.at(-1);

test('a dropped table is a catalogue, waits for its photos, and accounts for every row', async () => {
  const toy = await boundProject('match', drawingMachine);
  await dropAlone(toy, 'image,individual,mother,date', '1-1-0.gif,A,B,2019', '2-1-0.gif,B,,', '3-1-0.gif,C,,soon');
  expect((await reportOf(toy)).counts).toEqual({ used: 0, unchanged: 0, waiting: 2, 'left out': 1 });
  await toy.drop(photos('1-1-0'));
  await toy.drop(photos('2-1-0', '3-1-0'));
  expect((await reportOf(toy)).counts).toEqual({ used: 2, unchanged: 0, waiting: 0, 'left out': 1 });
  expect(await members(toy)).toEqual(['A 1-1-0', 'B 2-1-0']);
  expect(await rowOf(toy, '1-1-0')).toMatchObject({ mother: 'B', date: '2019' });
  expect(await toy.project.stores.truth.get()).toBeUndefined();
  await expect(choose(toy, 'image,individual', 'x.gif,D')).rejects.toThrow(/Add the photos first/);
});

test('what was undone does not come back when a waiting table’s other photos do', async () => {
  const toy = await fresh(['1-1-0']);
  await dropAlone(toy, 'image,individual', '1-1-0.gif,A', '2-1-0.gif,B');
  await toy.reverse('undo');
  await toy.drop(photos('2-1-0'));
  expect(await members(toy)).toEqual(['B 2-1-0']);
});

test('our own CSV brings everything to a fresh project, and nothing to its own', async () => {
  const toy = await fresh();
  await choose(
    toy,
    'image,individual,aliases,x0,y0,x1,y1,rotate,date,lat,lon,view,quality,mother,best photo,year,name,individual: Biopsy',
    '1-1-0.gif,Big Mama,Old Mama; K 7,0,0,150.123,200,90,2019-08-03 10:05,-17.5,-1.125,left,4,Gran,yes,,-Ma,=B12',
    '1-1-0.gif,MN 2,,200,10,400,190,3.3,,,,fluke,,Big Mama,,,,',
    '1-2-0.gif,big mama,,,,,,,,,,,,,,,,',
  );
  await judge(toy, '2-1-0', '2-2-0', 'same');
  await judge(toy, '1-2-0', '1-3-0', 'same');
  const details = { sex: 'male', notes: 'Two\nlines, "quoted"', birthYear: '2009', status: 'dead', name: 'Unknown' };
  await toy.describeIndividual(await cropOf(toy, '2-1-0'), { ...details, columns: { id: 'x', sex: 'y' } });
  await toy.setIndividualId(await cropOf(toy, '2-1-0'), 'New');
  await toy.setAside((await photoCalled(toy, '2-2-0')).image, true);
  await choose(toy, 'image,Sea state,encounter: year', '3-1-0.gif,+3,calf');

  const written = await csv(toy);
  expect(written).toMatch(
    /^image,individual,name,status,x0,y0,x1,y1,rotate,state,aliases,date,place,photographer,quality,pigment,latitude,longitude,/,
  );
  expect((await rowsOf(toy)).map(({ individual, mother }) => `${individual}<${mother}`).slice(0, 7)).toEqual([
    ...Array(3).fill('Big Mama<Gran'),
    'Gran<',
    'MN 2<Big Mama',
    ...Array(2).fill('New<'),
  ]);
  const { time } = toy.project.journal;
  await dropAlone(toy, written);
  expect(await choose(toy, written)).toEqual({ photos: HERD.length, problems: [] });
  expect(toy.project.journal.time).toBe(time);

  const other = await boundProject('match', drawingMachine);
  await other.drop({ ...photos(...HERD), 'catalogue.csv': written });
  expect(await csv(other)).toBe(written);
  expect(other.project.identities.graph.individuals.find(({ id }) => id === 'Big Mama')).toMatchObject({
    aliases: ['Old Mama', 'K 7'],
    name: '-Ma',
    columns: { Biopsy: '=B12' },
  });
  await other.reverse('undo');
  expect(await members(other)).toEqual([]);
  await dropAlone(other, written);
  expect(await csv(other)).toBe(written);
});

test('a typed detail outlasts the table that it corrected, until that is chosen or has news', async () => {
  const toy = await fresh();
  const table = (sex) => ['image,individual,sex', `1-1-0.gif,A,${sex}`];
  await dropAlone(toy, ...table('F'));
  await toy.describeIndividual(await cropOf(toy, '1-1-0'), { sex: '' });
  await dropAlone(toy, ...table('F'));
  expect((await reportOf(toy)).note).toMatch(/kept against 1 row \(sex\)/);
  await toy.drop({ ...photos('1-1-0'), 'table.csv': table('M').join('\n') });
  expect((await rowOf(toy, '1-1-0')).sex).toBe('');
  await choose(toy, ...table('F'));
  expect((await rowOf(toy, '1-1-0')).sex).toBe('female');
  await dropAlone(toy, ...table('M'));
  expect((await rowOf(toy, '1-1-0')).sex).toBe('male');
});

test('an old export does not bring back the camera’s date over a typed one', async () => {
  const toy = await boundProject('match', drawingMachine);
  toy.project.importTarget.readFacts = async () => ({ date: '2001-01-01' });
  await toy.drop(photos('1-1-0'));
  const old = await csv(toy);
  await toy.describePhoto(await cropOf(toy, '1-1-0'), {}, { date: '2019-08-03' });
  await dropAlone(toy, old);
  expect(old).toContain('2001-01-01');
  expect((await rowOf(toy, '1-1-0')).date).toBe('2019-08-03');
});

test('a photo that was split off stays off', async () => {
  const toy = await fresh();
  const table = ['image,individual', '1-1-0.gif,A', '1-2-0.gif,A'];
  await dropAlone(toy, ...table);
  await toy.splitIndividual([await cropOf(toy, '1-2-0')]);
  await dropAlone(toy, ...table);
  expect(await members(toy)).toEqual(['A 1-1-0']);
});

test('a table names a numbered individual, but never merges, and never goes against a verdict', async () => {
  const toy = await fresh();
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await judge(toy, '2-1-0', '2-2-0', 'same');
  await judge(toy, '1-1-0', '3-1-0', 'different');
  const rows = ['1-1-0', '2-1-0', '2-2-0', '3-1-0'].map((name) => `${name}.gif,MN5,Bay`);
  const { problems, notes } = await choose(toy, 'image,individual,place', ...rows);
  expect(await members(toy)).toEqual(['2 2-1-0', '2 2-2-0', 'MN5 1-1-0', 'MN5 1-2-0']);
  expect(notes).toEqual([expect.stringMatching(/1 is now MN5/)]);
  expect(problems.join()).toMatch(/Row 3.*merge them.*Row 4.*merge them.*Row 5.*different/);
  expect((await rowsOf(toy)).filter(({ place }) => place)).toHaveLength(1);
  await expect(choose(toy, 'image,individual', '1-2-0.gif,MN6', '1-1-0.gif,mn5')).resolves.toMatchObject({
    problems: [expect.stringMatching(/Row 2.*judged it to be the same/)],
  });
});

test('an id that Baleen gave to other photos is refused, even after an undo, and leaves nothing behind', async () => {
  const toy = await fresh();
  await judge(toy, '1-1-0', '1-2-0', 'same');
  const table = ['image,individual,name,x0,y0,x1,y1', '3-1-0.gif,1,Notch,0,0,99,99'];
  const before = await csv(toy);
  await expect(choose(toy, ...table)).rejects.toThrow(/Baleen gave the id 1 to other photos.*prefix/);
  expect(await csv(toy)).toBe(before);
  await toy.reverse('undo');
  await expect(choose(toy, ...table)).rejects.toThrow(/Baleen gave the id 1/);
  await toy.reverse('redo');
  await choose(toy, ...table, '1-1-0.gif,1,,,,,');
  expect(await members(toy)).toEqual(['1 1-1-0', '1 1-2-0', '1 3-1-0']);
});

test('a folder is not adopted under an id that Baleen gave', async () => {
  const toy = await fresh(['1-1-0', '1-2-0']);
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await toy.drop({ '1/a.gif': photos('2-1-0')['2-1-0.gif'], '2/b.gif': photos('3-1-0')['3-1-0.gif'] });
  await expect(toy.adoptFolders(['1'])).rejects.toThrow(/Baleen gave the id 1/);
});

test('ids that differ in case are one, and rows that disagree are reported', async () => {
  const toy = await fresh();
  const { notes } = await choose(toy, 'image,individual,sex,name', '1-1-0.gif,MN1,F,Notch', '1-2-0.gif,mn1,M,');
  expect(await members(toy)).toEqual(['MN1 1-1-0', 'MN1 1-2-0']);
  expect(await rowOf(toy, '1-2-0')).toMatchObject({ sex: '', name: 'Notch' });
  expect(notes).toEqual([expect.stringMatching(/MN1 disagree on its sex.*row 2.*row 3/)]);
  await choose(toy, 'individual,sex,Haplotype', 'MN1,F,A7');
  expect(await rowOf(toy, '1-2-0')).toMatchObject({ sex: 'female', 'individual: Haplotype': 'A7' });
});

test('the folders have a large photo’s original while it is at hand, and its preview is announced otherwise', async () => {
  const inspect = async (_, size) => ({ ...size, preview: photos('9-9-9')['9-9-9.gif'], thumbnail: new Uint8Array(9) });
  const large = photos('1-1-0');
  const toy = await (await boundProject('match', () => Object.assign(drawingMachine(), { inspect }))).drop(large);
  const exported = async (project) => {
    const zip = await project.exportIndividualFolders(true);
    return Buffer.from(Object.values(unzipSync(new Uint8Array(await zip.arrayBuffer())))[0]);
  };
  expect([await toy.countPreviews(), await exported(toy)]).toEqual([0, large['1-1-0.gif']]);
  const reloaded = await toy.reload();
  expect(await reloaded.countPreviews()).toBe(1);
  await reloaded.drop(large);
  expect([await reloaded.countPreviews(), await exported(reloaded)]).toEqual([0, large['1-1-0.gif']]);
});
