import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { boundProject, tableOf } from './bound-project.ts';
import { cropsCalled, drawingMachine, HERD, judge, photos } from './toy-whales.ts';

// Edits of the record in orders that a curator seldom takes.

const fresh = async () => (await boundProject('match', drawingMachine)).drop(photos(...HERD));
const choose = (toy, ...lines) => toy.importCatalogue(tableOf(...lines));
const called = async (toy, id) => (await toy.listIndividuals()).find((individual) => individual.id === id);
const keysOf = (toy, ...ids) => Promise.all(ids.map(async (id) => (await called(toy, id)).key));
const members = async (toy) =>
  (await toy.listIndividuals()).map(({ id, crops }) => `${id}: ${crops.map(({ path }) => path.slice(-9, -4)).sort()}`);
const eitherWay = (pair) => [pair, pair.toReversed()];

test.each(eitherWay(['1-1-0', '3-1-0']))('a wrongly assigned photo takes no id along (%s, %s)', async (a, b) => {
  for (const isCatalogued of [false, true]) {
    const toy = await fresh();
    await judge(toy, '1-1-0', '1-2-0', 'same');
    if (isCatalogued) await choose(toy, 'image,individual', '1-1-0.gif,MN1');
    const id = isCatalogued ? 'MN1' : '1';
    await toy.assignToIndividual(await cropsCalled(toy, '3-1-0'), (await called(toy, id)).key);
    await judge(toy, a, b, 'different');
    expect(await members(toy)).toEqual([`${id}: 1-1-0,1-2-0`]);
  }
});

test.each(eitherWay(['1-1-0', '3-1-0']))(
  'nor does it take the id of a lone catalogued photo (%s, %s)',
  async (a, b) => {
    const toy = await fresh();
    await choose(toy, 'image,individual', '1-1-0.gif,MN1');
    await toy.assignToIndividual(await cropsCalled(toy, '3-1-0'), (await called(toy, 'MN1')).key);
    await judge(toy, a, b, 'different');
    expect(await members(toy)).toEqual(['MN1: 1-1-0']);
  },
);

test.each(['1-1-0', '1-2-0'])('an id that a table gives %s after a match stays with that photo', async (name) => {
  const toy = await fresh();
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await choose(toy, 'image,individual', `${name}.gif,MN1`);
  await judge(toy, '1-1-0', '1-2-0', 'different');
  expect(await members(toy)).toEqual([`MN1: ${name}`]);
});

test('a number of Baleen’s is still Baleen’s when it is made the id again', async () => {
  const toy = await fresh();
  await judge(toy, '1-1-0', '1-2-0', 'same');
  const [key] = await keysOf(toy, '1');
  await toy.setIndividualId(key, 'Oops');
  await toy.setIndividualId(key, '1');
  expect(await called(toy, '1')).toMatchObject({ aliases: ['Oops'], known: ['Oops'] });
});

test('swapping the ids of a merged animal loses nothing that is typed before or after', async () => {
  const toy = await fresh();
  await choose(toy, 'image,individual,name,individual: Tag', '1-1-0.gif,A,Ann,a', '2-1-0.gif,B,Bea,b');
  const [a, b] = await keysOf(toy, 'A', 'B');
  await toy.mergeIndividuals(a, b);
  await toy.describeIndividual(a, { name: 'Anna', columns: { Tag: 'first' } });
  await toy.setIndividualId(a, 'B');
  expect(await called(toy, 'B')).toMatchObject({ name: 'Anna', columns: { Tag: 'first' } });
  await toy.splitIndividual(await cropsCalled(toy, '2-1-0'));
  expect((await toy.listIndividuals()).map(({ name }) => name)).toEqual(['Anna', 'Bea']);
  await toy.reverse('undo');
  await toy.describeIndividual(b, { name: 'Bess', columns: { Tag: 'second' } });
  expect(await called(toy, 'B')).toMatchObject({ name: 'Bess', columns: { Tag: 'second' } });
});

test('renumbering again after an undo gives the same ids', async () => {
  const toy = await fresh();
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await toy.setIdPrefix('MN', true);
  await toy.reverse('undo');
  await toy.setIdPrefix('MN', true);
  expect(await members(toy)).toEqual(['MN0001: 1-1-0,1-2-0']);
});

test('a merge that would make a male a mother, or an animal its own ancestor, is objected to', async () => {
  const toy = await fresh();
  await choose(
    toy,
    'image,individual,sex,mother',
    '1-1-0.gif,A,,',
    '2-1-0.gif,B,,A',
    '3-1-0.gif,C,,B',
    '4-1-0.gif,M,M,',
  );
  const [a, c, male] = await keysOf(toy, 'A', 'C', 'M');
  expect((await toy.previewMerge(a, male)).objections).toEqual(['male mother']);
  expect((await toy.previewMerge(a, c)).objections).toEqual(['ancestor']);
  expect((await toy.previewMerge(c, male)).objections).toEqual([]);
});

test('details in dispute go out in the catalogue CSV, and come back in dispute until they are settled', async () => {
  const toy = await fresh();
  await choose(
    toy,
    'image,individual,aliases,sex,born,mother',
    '1-1-0.gif,A,A2,F,2001,Old Ma',
    '2-1-0.gif,B 1,B2,M,2001,Gran',
  );
  await toy.mergeIndividuals(...(await keysOf(toy, 'A', 'B 1')));
  const text = await (await toy.exportCatalogue()).text();
  expect(Papa.parse(text, { header: true }).data[0]).toMatchObject({
    sex: '',
    disputed: 'A sex=female A "mother=Old Ma" "B 1" sex=male "B 1" mother=Gran',
  });
  const other = await fresh();
  expect((await choose(other, text)).problems).toEqual([]);
  expect(await (await other.exportCatalogue()).text()).toBe(text);
  await other.describeIndividual((await called(other, 'A')).key, { sex: 'female' });
  await choose(other, text);
  expect(await called(other, 'A')).toMatchObject({ sex: 'female', disputed: { mother: { length: 2 } } });
});

test('folders name the individuals that were matched already, and say which photos they left out', async () => {
  const toy = await boundProject('match', drawingMachine);
  const folders = { MN1: ['1-1-0', '1-2-0', '1-3-0', '2-1-0'], unknown: ['3-1-0'], '(no match yet)': ['4-1-0'] };
  for (const [folder, names] of Object.entries(folders)) await toy.drop(photos(...names), `drop/${folder}/`);
  const [first, second, , two] = (await toy.listPhotos()).filter(({ path }) => path.includes('MN1'));
  await toy.judge([{ a: first.graded[0].id, b: second.graded[0].id, verdict: 'same' }]);
  const boxes = [0, 200].map((x0) => ({ box: { x0, y0: 0, x1: x0 + 190, y1: 200, rotate: 0 } }));
  await toy.setCrops(two.image, boxes);
  expect(await toy.listFolders()).toEqual([{ name: 'MN1', images: 4 }]);
  const report = await toy.adoptFolders(['MN1']);
  expect(await members(toy)).toEqual(['MN1: 1-1-0,1-2-0,1-3-0']);
  expect(report.photos).toBe(3);
  expect(report.problems.join()).toMatch(/2-1-0.*several animals/);
});

test('the verdict log names the photo of a crop that was removed', async () => {
  const toy = await fresh();
  const [{ image }] = await toy.listPhotos();
  const boxes = [0, 200].map((x0) => ({ box: { x0, y0: 0, x1: x0 + 190, y1: 200, rotate: 0 } }));
  await toy.setCrops(image, boxes);
  const [kept, removed] = (await toy.listPhotos())[0].crops;
  await toy.judge([{ a: removed.id, b: (await cropsCalled(toy, '2-1-0'))[0], verdict: 'different' }]);
  await toy.setCrops(image, [kept]);
  expect(Papa.parse(await (await toy.exportVerdicts()).text(), { header: true }).data[0].image_a).toBe('1-1-0.gif');
});

test('an id stays with its first photos when a longer chain of wrong ones is taken back', async () => {
  const toy = await fresh();
  await judge(toy, '2-1-0', '2-2-0', 'same');
  await judge(toy, '2-2-0', '1-1-0', 'same');
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await judge(toy, '1-2-0', '1-3-0', 'same');
  await judge(toy, '2-2-0', '1-1-0', 'different');
  expect(await members(toy)).toEqual(['1: 2-1-0,2-2-0', '2: 1-1-0,1-2-0,1-3-0']);
});

test('nor do wrong photos push out one that came in the catalogue CSV without its verdicts', async () => {
  const source = await fresh();
  await judge(source, '1-1-0', '1-2-0', 'same');
  await judge(source, '1-2-0', '1-3-0', 'same');
  const toy = await fresh();
  await choose(toy, await (await source.exportCatalogue()).text());
  await judge(toy, '1-3-0', '2-1-0', 'same');
  await judge(toy, '2-1-0', '2-2-0', 'same');
  await judge(toy, '1-3-0', '2-1-0', 'different');
  expect(await members(toy)).toEqual(['1: 1-1-0,1-2-0,1-3-0', '2: 2-1-0,2-2-0']);
});

test('a photo with copies in two folders is given to neither, and is listed', async () => {
  const [first, second] = Object.values(photos('1-1-0', '2-1-0'));
  const toy = await boundProject('match', drawingMachine);
  await toy.drop({ 'A1/a.gif': first, 'A1/b.gif': second, 'A2/b.gif': second });
  expect(await toy.adoptFolders(['A1'])).toMatchObject({
    photos: 1,
    problems: [expect.stringMatching(/several folders/)],
  });
});
