import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { calibrate, rankAnimals, withProbabilities } from '../../src/matching/identify/strength.ts';
import { onlyAnimal, searchAnimals } from '../../src/ui/match/catalogue/searching.ts';
import { canPartner, likeViewFirst } from '../../src/ui/match/identify/partners.ts';
import { animalName, shortName } from '../../src/ui/match/identify/wording.ts';
import { boundProject, tableOf } from './bound-project.ts';
import { drawingMachine, judge, photos } from './toy-whales.ts';

const FIRSTS = range(1, 9).map((whale) => `${whale}-1-0`);
const fileOf = (name) => new File(Object.values(photos(name)), `${name}.gif`);
const unmatched = async (...names) => (await boundProject('match', drawingMachine)).drop(photos(...names));
const ids = ({ candidates }) => candidates.map(({ individual, crops }) => individual?.id ?? crops[0].path);

async function catalogued(...others) {
  const toy = await unmatched(...FIRSTS, ...others);
  await toy.importCatalogue(tableOf('image,individual', ...FIRSTS.map((name) => `${name}.gif,W${name[0]}`)));
  return toy;
}

async function cropOf(toy, name) {
  const { individuals, unmatched } = await toy.listCatalogue();
  return [...unmatched, ...individuals.flatMap(({ crops }) => crops)].find(({ path }) => path === `${name}.gif`).id;
}

test('a photo from outside finds its whale, a stranger finds none, and neither is stored', async () => {
  const toy = await catalogued('3-3-0');
  await toy.startIdentifying();
  const stored = async () => [
    await toy.rows(),
    (await toy.overview()).time,
    await toy.project.stores.localFeatures.signatures('1 flukes round'),
  ];
  const before = await stored();
  const known = await toy.identifyPhoto(fileOf('3-2-0'));
  expect(ids(known)[0]).toBe('W3');
  expect(ids(known).toSorted()).toEqual(range(1, 9).map((whale) => `W${whale}`));
  expect(known.candidates[0].probability).toBeGreaterThan(0.9);
  expect(known.isInProject).toBe(false);
  const stranger = await toy.identifyPhoto(fileOf('20-2-0'));
  expect(stranger.candidates[0].probability).toBeLessThan(0.5);
  expect(await stored()).toEqual(before);
  expect(before[2]).toHaveLength(9);
  expect(await toy.identifyPhoto(fileOf('3-1-0'))).toMatchObject({
    isInProject: true,
    photo: await cropOf(toy, '3-1-0'),
  });
  await expect(toy.identifyPhoto(new File(['text'], 'notes.txt'))).rejects.toThrow(/“notes.txt” cannot be read/);
});

test('the index outlives questions, takes in a new animal, forgets it on undo, and is freed on leaving', async () => {
  const toy = await catalogued();
  await toy.startIdentifying();
  const { open } = toy.project.desk;
  await toy.drop(photos('20-1-0'));
  expect(await toy.overview()).toMatchObject({ next: 'identify', unidentified: 1 });
  const [{ id: crop }] = await toy.listUnidentified();
  await expect(toy.declareNew(crop, true)).rejects.toThrow(/was searched/);
  await toy.identifyCrop(crop);
  await toy.declareNew(crop, true);
  expect(ids(await toy.identifyPhoto(fileOf('20-2-0')))[0]).toBe('W9');
  await toy.reverse('undo');
  expect(ids(await toy.identifyPhoto(fileOf('20-2-0')))).not.toContain('W9');
  expect(toy.project.desk.open).toBe(open);

  const late = Promise.allSettled([toy.identifyCrop(crop), toy.identifyCrop(crop)]);
  await toy.stopIdentifying();
  await late;
  expect(toy.project.desk.open).toBeUndefined();
  expect(ids(await toy.identifyPhoto(fileOf('5-2-0')))[0]).toBe('W5');
});

test('with no catalogue, unidentified photos are candidates, but not those that a verdict settles', async () => {
  const toy = await unmatched(...FIRSTS, '1-2-0', '1-3-0');
  const ask = async () => toy.identifyCrop(await cropOf(toy, '1-3-0'));
  expect(
    ids(await ask())
      .slice(0, 2)
      .sort(),
  ).toEqual(['1-1-0.gif', '1-2-0.gif']);
  await judge(toy, '1-1-0', '1-2-0', 'same');
  expect((await ask()).candidates[0].crops).toHaveLength(2);
  await judge(toy, '1-3-0', '1-2-0', 'different');
  expect(ids(await ask()).sort()).toEqual(FIRSTS.slice(1).map((name) => `${name}.gif`));
});

test('only like views are compared, and a project of one photo or none has no candidates', async () => {
  const toy = await catalogued('3-2-0');
  const [asked, partner] = [await cropOf(toy, '3-2-0'), await cropOf(toy, '3-1-0')];
  await toy.describePhoto(partner, { view: 'left' });
  expect(ids(await toy.identifyCrop(asked))).not.toContain('W3');
  await toy.setPreset('general');
  expect(ids(await toy.identifyCrop(asked))[0]).toBe('W3');
  await toy.describePhoto(asked, { view: 'right' });
  expect(ids(await toy.identifyCrop(asked))).not.toContain('W3');
  await toy.describePhoto(asked, { view: 'left' });
  expect(ids(await toy.identifyPhoto(fileOf('3-3-0'), { view: 'left' }))[0]).toBe('W3');
  expect(ids(await toy.identifyPhoto(fileOf('3-3-0'), { view: 'right' }))).not.toContain('W3');

  const empty = await boundProject('match', drawingMachine);
  expect(ids(await empty.identifyPhoto(fileOf('1-1-0')))).toEqual([]);
  await empty.drop(photos('1-1-0'));
  expect(ids(await empty.identifyCrop(await cropOf(empty, '1-1-0')))).toEqual([]);
});

test('the picker finds an animal by any id or file, and Enter never chooses between two of one name', async () => {
  const toy = await catalogued('3-2-0');
  await toy.setIndividualId(await cropOf(toy, '3-1-0'), 'MN1');
  for (const name of ['1-1-0', '2-1-0']) await toy.describeIndividual(await cropOf(toy, name), { name: 'Salt' });
  await toy.describeIndividual(await cropOf(toy, '4-1-0'), { notes: 'Often with W2' });
  const all = [...(await toy.listIndividuals()), ...(await toy.listUnidentified())];
  const found = (text) => searchAnimals(all, text).map(({ id, path }) => path ?? id);
  expect(found('w3')).toEqual(['MN1']);
  expect(found('3-').sort()).toEqual(['3-2-0.gif', 'MN1']);
  expect(found('w2')).toEqual(['W2', 'W4']);
  expect(['w2', 'often', 'salt', ' '].map((text) => onlyAnimal(all, text)?.id)).toEqual([
    'W2',
    'W4',
    undefined,
    undefined,
  ]);

  const { candidates } = await toy.identifyCrop(await cropOf(toy, '3-2-0'));
  const salt = candidates.find(({ individual }) => individual.id === 'W1');
  expect([animalName(salt), shortName(salt, candidates), shortName(salt, [salt])]).toEqual(['W1 · Salt', 'W1', 'Salt']);
});

test('in a photo of two animals, a box leads to its own crop, and neither is offered as the other’s partner', async () => {
  const toy = await catalogued('3-2-0');
  const [{ id: photo, image, photo: size }] = await toy.listUnidentified();
  const half = (side) => ({
    x0: (side * size.width) / 2,
    x1: ((side + 1) * size.width) / 2,
    y0: 0,
    y1: size.height,
    rotate: 0,
  });
  await toy.setCrops(image, [{ box: half(1) }, { id: photo, box: half(0) }]);
  const [left, right] = await toy.listUnidentified();
  expect([left.box, right.box]).toEqual([half(0), half(1)]);
  expect(await toy.cropUnder(photo, half(1))).toBe(right.id);
  expect((await toy.identifyCrop(right.id)).animals).toEqual({ count: 2, place: 1 });

  await toy.describePhoto(left.id, { view: 'left' });
  await toy.assignToIndividual([left.id], await cropOf(toy, '3-1-0'));
  const refused = (await toy.listIndividuals()).filter(({ crops }) => !canPartner(right, crops));
  expect(refused.map(({ id }) => id)).toEqual(['W3']);
  await toy.setAside(image, true);
  expect((await toy.identifyCrop(left.id)).crop).toMatchObject({ status: 'catalogued', isAside: true });
  expect(await toy.identifyCrop(left.id)).toMatchObject({ isSearched: false, candidates: [] });
  await toy.reverse('undo');
  const firstFor = (view) => likeViewFirst(refused[0], { view })[0].path;
  expect([firstFor('left'), firstFor(undefined)]).toEqual(['3-2-0.gif', '3-1-0.gif']);

  await toy.setCrops(image, [{ id: right.id, box: half(1) }]);
  expect(await toy.cropUnder(photo, half(0))).toBe(right.id);
  expect(await toy.cropUnder('0', half(0))).toBeUndefined();
});

test('an animal counts once in the background, by its best crop', () => {
  const others = range(10, 30);
  const marks = [
    ...range(10).map((crop) => ({ crop, score: 1 + crop / 10 })),
    ...others.map((crop) => ({ crop, score: 0.1 })),
  ];
  const [many] = rankAnimals([range(10), ...others.map((crop) => [crop])], marks, [], 'flukes');
  const [one] = rankAnimals([[9], ...others.map((crop) => [crop])], marks, [], 'flukes');
  expect(many).toEqual({ animal: 0, place: 9, logOdds: one.logOdds });
});

test('individuals share their probability, and look-alike catalogues get less of it', () => {
  const probabilities = (isIndividual, caution) =>
    withProbabilities(
      [6, 3].map((odds) => ({ logOdds: Math.log(odds), isIndividual })),
      { caution, ceiling: 1 },
    ).map(({ probability }) => +probability.toFixed(3));
  expect(probabilities(true, 0)).toEqual([0.6, 0.3]);
  expect(probabilities(false, 0)).toEqual([0.857, 0.75]);
  expect(probabilities(true, Math.log(3))).toEqual([0.5, 0.25]);
  const alone = (...strangers) => strangers.map((stranger) => ({ own: -Infinity, stranger }));
  expect(calibrate(alone(9, 9, 8, 8, -2, -3), 'flukes')).toEqual({ caution: 0, ceiling: 99 / 104 });
  expect(calibrate(alone(9, 9, 8, 8, 5, -3), 'flukes').caution).toBe(5);
});

test('under the general preset, only the catalogue’s own pairs can make a match surer than 0.9', () => {
  expect(calibrate([], 'general').ceiling).toBe(0.8);
  expect(calibrate(Array(30).fill({ own: 9, stranger: -2 }), 'general').ceiling).toBe(46 / 50);
});
