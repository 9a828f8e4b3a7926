import { unzipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, HERD, judge, matchAgain, matched, photos } from './toy-whales.ts';

const TABLE = tableOf(
  'Image;Catalogue ID;Date;Place;Lat;Long;Photographer;Sex;Quality',
  '1-1-0.gif;MN007;25/07/2014;Bay;-17,5;49,8;A. Boat;F;5',
  '1-2-0.gif;MN009;03/08/2015;Bay;;;;;2',
  '2-1-0.gif;MN012;25/07/2014;Cape;;;;male;4',
  '1-3-0.gif;;03/08/2015;Bay;;;;;4',
  '2-2-0.gif;;2016;;;;;;4',
  '3-1-0.gif;;2016-07-01;;;;;;4',
);

async function catalogued() {
  const toy = await matched(HERD);
  expect(await toy.importCatalogue(TABLE)).toEqual({ photos: 6, problems: [] });
  return toy;
}

async function cardOf(toy, name) {
  const { individuals, unmatched } = await toy.listCatalogue();
  return [...unmatched, ...individuals.flatMap(({ crops }) => crops)].find(({ path }) => path === `${name}.gif`);
}
const listed = async (toy) =>
  (await toy.listCatalogue()).individuals.map(({ id, aliases, crops }) => `${[id, ...aliases]}:${crops.length}`);
const unzipped = async (blob) => unzipSync(new Uint8Array(await blob.arrayBuffer()));

test('known ids stay, new ones continue them, candidates are individuals, and two ids of one whale are flagged', async () => {
  // Suspicion goes by rank, and with a third photo of the whale its pairs would tie for the first places.
  const toy = await matched(HERD.filter((name) => name !== '1-3-0'));
  await toy.importCatalogue(TABLE);
  const { duplicates } = await toy.listCatalogue();
  expect(duplicates.map(({ a, b }) => [a, b].map(({ individual }) => individual.id).sort())).toEqual([
    ['MN007', 'MN009'],
  ]);
  const { candidates } = await toy.identifyCrop((await cardOf(toy, '2-2-0')).id);
  expect(candidates[0].individual.id).toBe('MN012');
  expect(candidates.filter(({ individual }) => !individual)).toEqual([]);

  await toy.declareNew((await cardOf(toy, '3-1-0')).id, true);
  await judge(toy, '1-2-0', '1-1-0', 'same');
  expect(await listed(await toy.reload())).toEqual(['MN007,MN009:2', 'MN012:1', 'MN013:1']);
});

test('a photo that was not searched cannot be called new', async () => {
  const toy = await (await catalogued()).drop(photos('8-1-0'));
  const { id, status } = await cardOf(toy, '8-1-0');
  expect(status).toBe('not searched');
  await expect(toy.declareNew(id, true)).rejects.toThrow(/was searched/);
  await matchAgain(toy);
  expect((await cardOf(toy, '8-1-0')).status).toBe('no match yet');
});

test('one day is one encounter, and a split keeps each part whole', async () => {
  const toy = await catalogued();
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await judge(toy, '1-1-0', '1-3-0', 'same');
  const [first, second, third] = await Promise.all(['1-1-0', '1-2-0', '1-3-0'].map((name) => cardOf(toy, name)));
  const { encounters, sex } = await toy.openIndividual(first.id);
  expect(encounters.map(({ crops }) => crops.map(({ date }) => date))).toEqual([
    ['2014-07-25'],
    ['2015-08-03', '2015-08-03'],
  ]);
  expect(sex).toBe('female');

  await toy.splitIndividual([second.id, third.id]);
  expect(await listed(toy)).toEqual(['MN007:1', 'MN009:2', 'MN012:1']);
  expect((await toy.overview()).contradictions).toBe(0);
});

test('folders become known individuals', async () => {
  const toy = await boundProject('match', drawingMachine);
  const inFolder = (folder, ...names) =>
    Object.entries(photos(...names)).map(([path, bytes]) => [`${folder}/${path}`, bytes]);
  await toy.drop(
    Object.fromEntries([
      ...inFolder('0042', '1-1-0', '1-2-0'),
      ...inFolder('0050', '2-1-0'),
      ...inFolder('new', '3-1-0'),
    ]),
  );
  await toy.adoptFolders(['0042', '0050']);
  expect(await listed(toy)).toEqual(['0042:2', '0050:1']);
});

test('the verdict log keeps a replaced verdict, and folders go by individual', async () => {
  const toy = await catalogued();
  await judge(toy, '2-1-0', '2-2-0', 'different');
  await judge(toy, '2-1-0', '2-2-0', 'same');
  const [first, second] = Papa.parse(await (await toy.exportVerdicts()).text(), { header: true }).data;
  expect(first.decision).toBe('nomatch');
  expect(second).toMatchObject({ decision: 'match', supersedes: first.verdict_id });
  const paths = Object.keys(await unzipped(await toy.exportIndividualFolders(false)));
  expect(paths.filter((path) => path.startsWith('MN012/')).sort()).toEqual(['MN012/2-1-0.gif', 'MN012/2-2-0.gif']);
});
