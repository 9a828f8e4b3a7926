import { expect, test, vi } from 'vitest';
import { boundProject, tableOf } from './bound-project.ts';
import {
  drawingMachine,
  HERD,
  judge,
  matchAgain,
  matched,
  photoCalled,
  photos,
  queue,
  RESIGHTINGS,
  run,
} from './toy-whales.ts';

test.each(['default', 'siftgeo', 'expansion', 'fisher'])('%s puts the resightings first', async (method) => {
  const toy = await matched(HERD, { preset: 'flukes', method });
  expect((await run(toy)).slice(0, 4).sort()).toEqual(RESIGHTINGS);
  await toy.importTruth(tableOf('image,individual', ...HERD.map((name) => `${name}.GIF,${name[0]}`)));
  expect(await toy.listRuns()).toMatchObject([{ current: true, evaluation: { ap: 1, top1: 1, truePairs: 4 } }]);
});

test('file order does not change the run file', async () => {
  const forwards = await matched(HERD);
  const backwards = await matched(HERD.toReversed());
  expect(await (await backwards.exportRun()).text()).toBe(await (await forwards.exportRun()).text());
});

test('added photos alone are examined and searched, and find the old ones', async () => {
  const toy = await (await (await matched(HERD)).reload()).drop(photos('3-2-0', '8-1-0'));
  expect(await toy.overview()).toMatchObject({ unsearched: 2, next: 'match' });
  await matchAgain(toy);
  expect(toy.machine).toMatchObject({ extracted: 2, searched: 2 });
  expect((await run(toy)).slice(0, 5)).toContain('3-1-0 3-2-0');
});

test('pairs can be reviewed part of the way, and a reload searches only the rest', async () => {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos(...HERD));
  const add = toy.project.searches.add.bind(toy.project.searches);
  toy.project.searches.add = async (...rest) => {
    await add(...rest);
    if (toy.machine.searched >= 4) await toy.pause('match');
  };
  await toy.match();
  await vi.waitFor(async () => expect((await toy.overview()).jobs[0].state).toBe('paused'), 20_000);
  await vi.waitFor(async () => expect((await toy.overview()).unsearched).toBe(10 - toy.machine.searched));
  expect(toy.machine.searched).toBeLessThan(10);
  expect(await queue(toy, 'best', 1)).toHaveLength(1);

  const again = await toy.reload();
  await again.finished('match');
  expect(again.machine).toMatchObject({ extracted: 0, searched: 10 - toy.machine.searched });
  expect(await run(again)).toEqual(await run(await matched(HERD)));
});

test('a pause holds the building of an index too', async () => {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos(...HERD));
  const { compute } = toy.machine;
  const examiners = vi.spyOn(toy.machine, 'examiners');
  toy.machine.compute = async () => {
    toy.machine.compute = compute;
    await toy.pause('match');
    return compute();
  };
  await toy.match();
  const paused = { state: 'paused', detail: 'Building the index', total: 20 };
  await vi.waitFor(async () => expect((await toy.overview()).jobs[0]).toMatchObject(paused), 20_000);
  expect(examiners).not.toHaveBeenCalled();
  await toy.resume('match');
  await toy.finished('match');
  expect(await run(toy)).toEqual(await run(await matched(HERD)));
});

test('too many crops are refused before any work, and sooner for the paper’s methods', async () => {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos(...HERD));
  toy.project.crops.searchable = () => Array(30_001);
  await expect(toy.match()).rejects.toThrow('up to 30000 crops in a project, and this has 30001');
  toy.project.crops.searchable = () => Array(10_001);
  await expect(toy.match({ preset: 'flukes', method: 'fisher' })).rejects.toThrow('Only the default method');
  expect(toy.machine.extracted).toBe(0);
});

test('a burst is matched once, does not head the list, and is parted by a verdict', async () => {
  const toy = await matched([...HERD, '2-1-1', '2-1-2', '3-1-1']);
  expect(toy.machine.searched).toBe(10);
  const sameDay = (pair) => pair.slice(0, 3) === pair.slice(6, 9);
  expect((await queue(toy, 'best', 100)).filter(sameDay)).toEqual([]);
  const bursts = await queue(toy, 'bursts', 100);
  expect(bursts).toHaveLength(3);
  expect(bursts.filter(sameDay)).toEqual(bursts);
  const lines = await run(toy);
  expect(lines.slice(0, 6).sort()).toEqual([...RESIGHTINGS, '2-1-1 2-2-0', '2-1-2 2-2-0'].sort());
  expect(lines.slice(6, 10).filter(sameDay)).toEqual(lines.slice(6, 10));
  expect((await toy.overview()).individuals).toBe(0);

  await judge(toy, '3-1-0', '3-1-1', 'different');
  expect(await toy.overview()).toMatchObject({ bursts: 2, unsearched: 1 });
});

test('implied pairs are not asked, and a contradiction comes first until a verdict is changed', async () => {
  const toy = await matched(HERD);
  await judge(toy, '1-1-0', '1-2-0', 'same');
  await judge(toy, '1-2-0', '1-3-0', 'same');
  await judge(toy, '2-1-0', '2-2-0', 'unsure');
  expect((await queue(toy, 'best', 100)).filter((pair) => RESIGHTINGS.includes(pair))).toEqual([]);

  await judge(toy, '1-3-0', '4-1-0', 'same');
  await judge(toy, '1-1-0', '4-1-0', 'different');
  expect((await toy.overview()).contradictions).toBe(1);
  const { a, b } = await toy.nextPair();
  const { sides, chain } = await toy.viewPair(a, b);
  expect(sides.map(({ path }) => path)).toEqual(['1-3-0.gif', '4-1-0.gif']);
  expect(chain).toEqual(['1-1-0.gif', '1-2-0.gif', '1-3-0.gif', '4-1-0.gif']);

  await judge(toy, '1-3-0', '4-1-0', 'different');
  await judge(toy, '1-3-0', '1-2-0', 'different');
  expect((await toy.overview()).contradictions).toBe(0);
  expect((await (await toy.reload()).rows()).filter((row) => row[1]).map(([path]) => path)).toEqual([
    '1-1-0.gif',
    '1-2-0.gif',
  ]);
});

test('verdicts survive cropping; two crops of a photo are never paired; a photo set aside is left out', async () => {
  const toy = await matched(HERD);
  await judge(toy, '2-1-0', '2-2-0', 'same');
  const table = (...rows) => toy.importBoxes(tableOf('image,x0,y0,x1,y1', ...rows));
  const report = await table(
    '2-1-0.gif,0,0,100,200',
    'C:\\photos\\2-1-0.gif,10,0,400,200',
    'gone.gif,0,0,50,50',
    '3-1-0,0,0,0.9,0.9',
  );
  expect(report).toEqual({
    photos: 1,
    problems: [expect.stringMatching(/Row 4.*no photo/), expect.stringMatching(/Row 5.*at least 16/)],
  });
  await table('2-1-0.gif,20,0,390,200', '2-1-0.gif,0,0,110,200');
  expect((await toy.rows()).filter(([path]) => path === '2-1-0.gif').map((row) => row.slice(1, 5))).toEqual([
    ['1', '', 'matched', '20'],
    ['', '', 'unmatched', '0'],
  ]);

  await toy.setAside((await photoCalled(toy, '1-3-0')).image, true);
  await matchAgain(toy);
  const pairs = [...(await queue(toy, 'best', 1000)), ...(await run(toy))];
  expect(pairs).toContain('1-1-0 1-2-0');
  expect(pairs.filter((pair) => pair === '2-1-0 2-1-0' || pair.includes('1-3-0'))).toEqual([]);
});

test('a table dropped with the photos crops them, and one that is neither kind is listed', async () => {
  const toy = await boundProject('match', drawingMachine);
  await toy.drop({
    'boxes.CSV': 'image;x0;y0;x1;y1\n1-1-0.gif;1;2;300;150',
    'log.csv': 'day,wind\n1,4',
    ...photos('1-1-0'),
  });
  expect((await toy.listPhotos())[0].crops).toMatchObject([{ box: { x0: 1, y1: 150 } }]);
  expect((await toy.importReport()).skipped).toMatchObject([
    { path: 'log.csv', reason: expect.stringMatching(/needs a header row with image/) },
  ]);
  await expect(toy.match()).rejects.toThrow(/at least two photos/);
});

test('two photos are enough', async () =>
  expect(await run(await matched(['1-1-0', '1-2-0']))).toEqual(['1-1-0 1-2-0']));

test('benchmarks can extract features alone, and matching then reuses them', async () => {
  const toy = await (await boundProject('match', drawingMachine)).drop(photos('1-1-0', '1-2-0'));
  await toy.benchmark('extractFeatures', 'flukes');
  expect(toy.machine).toMatchObject({ extracted: 2, searched: 0 });
  await matchAgain(toy);
  expect(toy.machine).toMatchObject({ extracted: 2, searched: 2 });
});
