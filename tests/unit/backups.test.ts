import { setTimeout } from 'node:timers/promises';
import { readFileSync } from 'node:fs';
import { deleteDB } from 'idb';
import { expect, test } from 'vitest';
import { readBackup, writeBackup } from '../../src/formats/backup.ts';
import { backUp } from '../../src/project/library/backups.ts';
import { clearUnfinished, restore } from '../../src/project/library/restoring.ts';
import { listProjects } from '../../src/project/library/project-list.ts';
import { MIGRATIONS } from '../../src/storage/migrations.ts';
import { markUnfinished } from '../../src/storage/unfinished.ts';
import { boundProject } from './bound-project.ts';
import { fixture, FIXTURES } from './fixtures.ts';
import { toyFiles, toyProject } from './toy-project.ts';
import { drawingMachine, HERD, judge, matched, photos, run } from './toy-whales.ts';

const FILES = toyFiles([6, 6]);
const label = (toy, name, ...selected) => toy.moveImages({ selected, seen: selected, clicks: 1 }, undefined, name);

async function worked() {
  const toy = await (await toyProject()).drop(FILES);
  await label(toy, 'egg', 0, 1);
  await label(toy, 'undone', 7);
  await toy.reverse('undo');
  return toy;
}

test('a whole backup comes back beside newer work, with its images, features and undo', async () => {
  const toy = await worked();
  const [before, file] = [await toy.rows(), await backUp(toy.id, 'whole')];
  expect(await toy.backupStatus()).toMatchObject({ latest: { holds: 'whole' }, unsavedSince: undefined });
  await label(toy, 'newer', 8);

  const copy = await toyProject(await restore(file));
  expect(await copy.rows()).toEqual(before);
  expect(await copy.overview()).toMatchObject({ embedded: 12, redo: 'create', settings: { name: 'Toy (restored)' } });
  expect(copy.machine.embedded).toBe(0);
  expect(await (await copy.imageDetails(3)).blob.text()).toBe(FILES['kind0/3.gif'].toString());
  expect(copy.project.settings.current.device).not.toBe(toy.project.settings.current.device);
  expect((await (await toy.reload()).overview()).sorted).toBe(3);
});

test('decisions alone find their images when those are dropped again, or are still there', async () => {
  const toy = await worked();
  const [before, file] = [(await toy.rows()).sort(), await backUp(toy.id, 'decisions')];
  const elsewhere = await (
    await toyProject(await restore(file))
  ).drop(Object.fromEntries(Object.entries(FILES).reverse()));
  expect((await elsewhere.rows()).sort()).toEqual(before);

  toy.project.close();
  await deleteDB(`baleen/${toy.id}/decisions`);
  expect((await (await toyProject(await restore(file))).rows()).sort()).toEqual(before);
});

test('a backup that is cut short, damaged or from a newer Baleen leaves nothing behind', async () => {
  const bytes = Buffer.from(await (await backUp((await worked()).id, 'whole')).arrayBuffer());
  const before = await indexedDB.databases();
  const flipped = Buffer.from(bytes);
  flipped[bytes.lastIndexOf('GIF89a')] ^= 1;
  for (const damaged of [bytes.subarray(0, -30), bytes.subarray(0, 900), flipped, Buffer.from('text')])
    await expect(restore(new Blob([damaged]))).rejects.toThrow(/damaged or cut short/);
  const newer = await writeBackup({ id: 'a', holds: 'whole', version: MIGRATIONS.length + 1 }, []);
  await expect(restore(newer)).rejects.toThrow(/newer Baleen/);
  expect(await indexedDB.databases()).toEqual(before);
});

test('records of the first format go through the store’s own migrations', async () => {
  const { id, databases, exported } = fixture('sort', 1);
  const batches = databases.flatMap(({ name, stores }) =>
    Object.entries(stores).flatMap(([store, records]) =>
      store === 'writer' ? [] : { part: name.split('/')[2], store, records },
    ),
  );
  const toy = await toyProject(await restore(await writeBackup({ id, holds: 'whole', version: 1 }, batches)));
  expect(await (await toy.exportLabels()).text()).toBe(exported);
});

test.each(MIGRATIONS.map((_, i) => i + 1).slice(1))('a backup file of format version %i restores', async (version) => {
  const file = new Blob([readFileSync(`${FIXTURES}/sort-${version}.baleen-backup`)]);
  expect((await readBackup(file)).version).toBe(version);
  const toy = await toyProject(await restore(file));
  expect(await (await toy.exportLabels()).text()).toBe(fixture('sort', version).exported);
});

test('a lesson opens with its clusters waiting and no name in it, and resets to its start', async () => {
  const teacher = await worked();
  await teacher.cluster({ k: 2 });
  await teacher.exportAnswers('Teacher');
  const lesson = await toyProject(await restore(await backUp(teacher.id, 'lesson')));
  const start = await lesson.rows();
  expect(await lesson.overview()).toMatchObject({ next: 'validate', toValidate: 2 });
  expect(lesson.project.settings.current.person).toBeUndefined();

  for (let undos = 0; undos < 2; undos++) await lesson.reverse('undo');
  await label(lesson, 'mine', 0, 9);
  await lesson.resetLesson();
  const again = await lesson.reload();
  expect(await again.rows()).toEqual(start);
  expect((await again.overview()).toValidate).toBe(2);
  expect((await listProjects()).find(({ id }) => id === teacher.id).backup).toBeUndefined();
});

test('resetting a lesson is one step, which undo and redo take whole, also after a reload', async () => {
  const lesson = await toyProject(await restore(await backUp((await worked()).id, 'lesson')));
  const start = await lesson.rows();
  await lesson.reverse('undo');
  await label(lesson, 'mine', 0, 9);
  await label(lesson, 'more', 10);
  const mine = await lesson.rows();
  await lesson.resetLesson();
  expect(await lesson.rows()).toEqual(start);

  const again = await lesson.reload();
  expect(await again.reverse('undo')).toMatchObject({ verb: 'reset' });
  expect(await again.rows()).toEqual(mine);
  await again.reverse('redo');
  expect(await again.rows()).toEqual(start);
  expect(await again.overview()).toMatchObject({ undo: 'reset', redo: undefined });
  const copy = await toyProject(await restore(await backUp(again.id, 'whole')));
  await copy.reverse('undo');
  expect(await copy.rows()).toEqual(mine);
});

test('a restored project counts its own file as its backup, and a lesson has none', async () => {
  const toy = await worked();
  const file = await backUp(toy.id, 'whole');
  const restored = await toyProject(await restore(file));
  expect(await restored.backupStatus()).toEqual(await toy.backupStatus());
  const lesson = await toyProject(await restore(await backUp(toy.id, 'lesson')));
  expect(await lesson.backupStatus()).toEqual({ latest: undefined, unsavedSince: undefined });
  await label(lesson, 'mine', 9);
  expect((await lesson.backupStatus()).unsavedSince).toBe(lesson.project.journal.stamps.at(-1).at);
});

test('merged verdicts and changed settings need a backup as decisions do', async () => {
  const toy = await worked();
  const helper = await toyProject(await restore(await backUp(toy.id, 'whole')));
  await label(helper, 'worm', 9);
  const verdicts = await helper.exportAnswers('Helper');
  for (const change of [() => toy.mergeAnswers(verdicts), () => toy.configure({ name: 'Renamed' })]) {
    await backUp(toy.id, 'decisions');
    expect((await toy.backupStatus()).unsavedSince).toBeUndefined();
    await setTimeout(2);
    await change();
    expect((await toy.backupStatus()).unsavedSince).toBeDefined();
  }
});

test('resetting a lesson that is at its start adds no step to undo', async () => {
  const lesson = await toyProject(await restore(await backUp((await worked()).id, 'lesson')));
  const { sorted } = await lesson.overview();
  await label(lesson, 'mine', 9);
  expect(await lesson.resetLesson()).toBe(true);
  expect(await lesson.resetLesson()).toBe(false);
  await lesson.reverse('undo');
  expect((await lesson.overview()).sorted).toBe(sorted + 1);
});

test('a backup that could not be delivered does not count', async () => {
  const toy = await worked();
  await expect(backUp(toy.id, 'decisions', { deliver: () => Promise.reject(new Error('Full')) })).rejects.toThrow(
    'Full',
  );
  expect((await toy.backupStatus()).latest).toBeUndefined();
});

test('restored decisions say how many images they wait for, in both jobs', async () => {
  const sort = await toyProject(await restore(await backUp((await worked()).id, 'decisions')));
  expect((await sort.importReport()).awaited).toBe(3);
  await sort.drop({ 'kind0/0.gif': FILES['kind0/0.gif'] });
  expect((await sort.importReport()).awaited).toBe(2);
  expect((await (await sort.drop(FILES)).importReport()).awaited).toBe(0);

  const whales = await (await boundProject('match', drawingMachine)).drop(photos(...HERD));
  await judge(whales, '1-1-0', '1-2-0', 'same');
  const match = await boundProject('match', drawingMachine, await restore(await backUp(whales.id, 'decisions')));
  expect((await match.importReport()).awaited).toBe(2);
  expect((await (await match.drop(photos(...HERD))).importReport()).awaited).toBe(0);
});

test('a restore that was cut short is not listed, and is cleared away', async () => {
  const { id, project } = await worked();
  project.close();
  await markUnfinished({ id, parts: ['images', 'decisions'] });
  expect((await listProjects()).map((card) => card.id)).not.toContain(id);
  expect(await clearUnfinished()).toBe(1);
  expect((await indexedDB.databases()).filter(({ name }) => name.includes(id))).toEqual([]);
});

test('a lesson that was matched without the large model keeps its pairs where the model can be had', async () => {
  const teacher = await matched(HERD.slice(0, 5));
  const online = () => ({ ...drawingMachine(), canLoad: async () => true });
  const lesson = await boundProject('match', online, await restore(await backUp(teacher.id, 'lesson')));
  expect(await lesson.overview()).toMatchObject({ jobs: [], unsearched: 0, matchedWhole: 5 });
  expect(await run(lesson)).toEqual(await run(teacher));
});

test('a decision outlives a connection that the browser cuts', async () => {
  const toy = await worked();
  toy.project.journal.log.database.read.close();
  await label(toy, 'worm', 9);
  expect((await (await toy.reload()).overview()).sorted).toBe(3);
});
