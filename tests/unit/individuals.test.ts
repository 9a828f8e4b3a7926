import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { bestOfEachView } from '../../src/matching/best-photo.ts';
import { fitCalibration } from '../../src/matching/calibration.ts';
import { likelyDuplicates } from '../../src/matching/duplicates.ts';
import { choicesFor, fieldsOf, filtered, NOT_RECORDED } from '../../src/ui/match/catalogue/filters.ts';
import { searchAnimals } from '../../src/ui/match/catalogue/searching.ts';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, matched, photos } from './toy-whales.ts';

const TABLE = tableOf(
  'image,individual,date,place,latitude,longitude,photographer,sex,quality',
  '1-1-0.gif,A1,2014-07-25 09:00,Bay,-17.5123,49.8,Ann,F,2',
  '1-2-0.gif,A1,2014-07-25 15:00,Cape,,,<b>Bo</b>,,5',
  '1-3-0.gif,A1,2015-08-03 09:00,Cape,,,Cy,,4',
  '2-1-0.gif,A2,2014-07-25 09:20,Bay,,,,M,',
  '3-1-0.gif,A3,2015-08-03 15:00,Bay,,,,,',
);

async function catalogued() {
  const toy = await boundProject('match', drawingMachine);
  await toy.drop(photos('1-1-0', '1-2-0', '1-3-0', '2-1-0', '3-1-0', '4-1-0', '4-2-0', '5-1-0', '5-2-0'));
  await toy.importCatalogue(TABLE);
  const keys = (await toy.listIndividuals()).map(({ key }) => key);
  return { toy, keys };
}
const ids = (individuals) => individuals.map(({ id }) => id);

test('a page has an encounter for each place, associates, family, and the best photo', async () => {
  const { toy, keys } = await catalogued();
  await toy.describeIndividual(keys[2], { mother: keys[0] });
  const page = await toy.openIndividual(keys[0]);
  expect(page.encounters.map(({ place }) => place)).toEqual(['Bay', 'Cape', 'Cape']);
  expect(page.associates).toMatchObject([{ individual: { id: 'A2' }, encounters: 1, last: '2014-07-25' }]);
  expect([ids(page.calves), ids((await toy.openIndividual(keys[2])).mothers)]).toEqual([['A3'], ['A1']]);
  expect(page.portraits.map(({ path }) => path)).toEqual(['1-2-0.gif']);
  await toy.describeIndividual(keys[0], { best: page.crops[0].id });
  expect((await toy.openIndividual(keys[0])).portraits[0].path).toBe('1-1-0.gif');
});

test('an individual that has lost its last photo keeps its page, and is printed', async () => {
  const { toy, keys } = await catalogued();
  const [{ id, image }] = (await toy.openIndividual(keys[2])).crops;
  const box = (x0) => ({ x0, y0: 0, x1: x0 + 50, y1: 50, rotate: 0 });
  await toy.setCrops(image, [{ id, box: box(0) }]);
  await toy.setCrops(image, [{ box: box(100) }]);
  expect(await toy.openIndividual(keys[2])).toMatchObject({ id: 'A3', portraits: [], encounters: [], matches: [] });
  expect(await (await toy.exportHtmlCatalogue()).text()).toContain('<article><h2>A3');
});

test('each view has its best photo, and one that was set aside is the last resort', () => {
  const crop = (id, view, quality, x1 = 10) => ({ id, view, quality, box: { x0: 0, y0: 0, x1, y1: 10 } });
  const crops = [crop('a', 'fluke', 5), crop('b', 'fluke', 4), crop('c', 'fluke', 4, 20), crop('d', 'left', 2)];
  expect(ids(bestOfEachView(crops, '', ({ id }) => id === 'a'))).toEqual(['c', 'd']);
  expect(ids(bestOfEachView(crops, 'd', () => false))).toEqual(['d', 'a']);
});

test('an encounter’s columns are set, kept and removed', async () => {
  const { toy, keys } = await catalogued();
  const columns = async (project) => (await project.openIndividual(keys[0])).encounters.map((one) => one.columns);
  const [{ id }] = (await toy.openIndividual(keys[0])).crops;
  await toy.describeEncounter([id], { Behaviour: 'breach', Boat: 'Orca' });
  await toy.describeEncounter([id], { Boat: '' });
  expect(await columns(await toy.reload())).toEqual([{ Behaviour: 'breach' }, {}, {}]);
});

test('a merge is shown without being made, the senior id first, with what speaks against it', async () => {
  const { toy, keys } = await catalogued();
  await toy.describeIndividual(keys[1], { mother: keys[0] });
  const { sides, ...rest } = await toy.previewMerge(keys[1], keys[0]);
  expect(ids(sides)).toEqual(['A1', 'A2']);
  expect(rest).toEqual({ disputed: ['sex'], objections: ['mother and calf'] });
  expect(await toy.listIndividuals()).toHaveLength(3);
});

test('a prefix renumbers only Baleen’s ids, once, and their old ids stay', async () => {
  const { toy } = await catalogued();
  const [a, b, c, d] = ids((await toy.listCatalogue()).unmatched);
  const listed = async () => (await toy.listIndividuals()).map(({ id, aliases }) => [id, ...aliases].join());
  await toy.judge([{ a, b, verdict: 'same' }]);
  expect(await toy.previewIdPrefix('MN')).toMatchObject({ renumberings: [{ from: 'A4', to: 'MN0001' }] });
  await toy.setIdPrefix(' MN ', true);
  await toy.setIdPrefix('MN', true);
  await toy.judge([{ a: c, b: d, verdict: 'same' }]);
  expect(await listed()).toEqual(['A1', 'A2', 'A3', 'MN0001,A4', 'MN0002']);
  expect((await toy.overview()).settings.revised).toBeGreaterThan(0);

  await toy.setIdPrefix('X', true);
  await toy.setIdPrefix('MN', true);
  expect((await listed()).slice(3)).toEqual(['MN0001,X0001,A4', 'MN0002,X0002']);
  await toy.reverse('undo');
  expect((await listed()).slice(3)).toEqual(['X0001,MN0001,A4', 'X0002,MN0002']);
  await expect(toy.setIdPrefix('=M N', false)).rejects.toThrow(/starts with a letter/);
});

test('filters hold of one photo together, and their counts are what they then show', async () => {
  const { toy, keys } = await catalogued();
  await toy.describeIndividual(keys[1], { name: 'Éclair', notes: 'Like A3', columns: { constructor: 'yes' } });
  const all = await toy.listIndividuals();
  const fields = fieldsOf(all);
  const shown = (filter) => ids(filtered(all, fields, filter));
  expect(shown({ place: 'Bay', year: '2015' })).toEqual(['A3']);
  expect(shown({ last: '2015' })).toEqual(['A1', 'A3']);
  expect(shown({ sex: NOT_RECORDED })).toEqual(['A3']);
  expect(shown({ 'individual constructor': 'yes' })).toEqual(['A2']);
  for (const filter of [{}, { place: 'Bay' }, { credit: NOT_RECORDED }, { year: '2014', sex: 'Female' }]) {
    for (const field of fields) {
      for (const [value, count] of choicesFor(field, all, fields, filter))
        expect(shown({ ...filter, [field.id]: value })).toHaveLength(count);
    }
  }
  expect(ids(searchAnimals(all, 'eclair bay'))).toEqual(['A2']);
  expect(ids(searchAnimals(all, 'a3'))).toEqual(['A3', 'A2']);
});

test('the printable catalogue keeps text as text, credits its photos, and tells no more than was chosen', async () => {
  const { toy, keys } = await catalogued();
  const markup = '"><b>bold</b>';
  await toy.describeIndividual(keys[0], { name: markup, notes: `Secret ${markup}`, columns: { [markup]: markup } });
  await toy.setIndividualId(keys[0], markup);
  const plain = await (await toy.exportHtmlCatalogue()).text();
  const full = await (await toy.exportHtmlCatalogue({ keys: [keys[0]], gps: true, notes: true })).text();
  expect(plain.match(/src="data:image\/jpeg;base64,/g)).toHaveLength(3);
  expect(plain).toContain('Photo: &lt;b&gt;Bo&lt;/b&gt;');
  expect(plain).not.toMatch(/17\.51|Secret|<b>|https?:/);
  expect(full).toMatch(/1 of 3 individuals.*Secret.*-17\.5123, 49\.8000/s);
  expect(full).not.toMatch(/<b>|A2/);
});

test('after only Same answers, just the two ids of one whale are suspected, once', async () => {
  const days = [1, 2, 3];
  const toy = await matched([...[1, 2, 3].flatMap((whale) => days.map((day) => `${whale}-${day}-0`)), '1-4-0']);
  const rows = ['1-1-0.gif,A1', '2-1-0.gif,A2', '3-1-0.gif,A3', '1-4-0.gif,A4'];
  await toy.importCatalogue(tableOf('image,individual', ...rows));
  const { individuals, unmatched } = await toy.listCatalogue();
  for (const { id, path } of unmatched)
    await toy.judge([{ a: individuals[Number(path[0]) - 1].crops[0].id, b: id, verdict: 'same' }]);
  const suspected = async () => (await toy.listCatalogue()).duplicates;
  const duplicates = await suspected();
  expect(duplicates.map(({ a, b }) => [a.individual.id, b.individual.id].sort())).toEqual([['A1', 'A4']]);
  await toy.judge([{ a: duplicates[0].a.id, b: duplicates[0].b.id, verdict: 'unsure' }]);
  expect(await suspected()).toEqual([]);
});

test('many Same answers do not make the pairs below them look like duplicates', () => {
  const confirmed = range(60).map(() => ({ answer: 'same' as const }));
  const rest = range(200).map((i) => ({ ids: [`${i % 8}`, `${((i % 8) + 1 + (i % 7)) % 8}`] as [string, string] }));
  const pairs = [...confirmed, ...rest];
  expect(likelyDuplicates((rank) => pairs[rank], pairs.length, 40).length).toBeLessThanOrEqual(1);
});

test('among very many pairs, the duplicates are about those that a calibration on all would give', () => {
  const [crops, length, suspects] = [30_000, 900_000, 3000];
  const isSame = (rank) => rank % 997 === 0;
  const pairAt = (rank) =>
    rank < suspects ? { ids: [`a${rank}`, `b${rank}`] } : { answer: isSame(rank) ? 'same' : 'different' };
  const judged = range(suspects, length).map((rank) => ({ rank, same: isSame(rank) }));
  const confirmed = range(2000).map((i) => ({ rank: suspects + i, same: true }));
  const probabilityAt = fitCalibration([...confirmed, ...judged.slice(confirmed.length)], crops);
  const expected = range(suspects).filter((rank) => probabilityAt(rank) >= 0.8).length;

  const withConfirmed = (rank) => (confirmed[rank - suspects] ? { answer: 'same' } : pairAt(rank));
  expect(expected).toBeGreaterThan(100);
  expect(likelyDuplicates(withConfirmed, length, crops).length / expected).toBeCloseTo(1, 1);
});
