import { deleteDB, openDB } from 'idb';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createProject, listProjects } from '../../src/project/library/project-list.ts';
import { Database } from '../../src/storage/database.ts';
import { MIGRATIONS } from '../../src/storage/migrations.ts';
import { boundProject } from './bound-project.ts';
import { fixture } from './fixtures.ts';
import { toyFiles, toyProject } from './toy-project.ts';

const choose = (...selected) => ({ selected, seen: [], clicks: 1 });

/** Puts a fixture's databases in place, just as its version left them. */
async function restore(kind, version) {
  const { databases, ...rest } = fixture(kind, version);
  for (const { name, version, stores } of databases) {
    const upgrade = (database) => Object.keys(stores).forEach((store) => database.createObjectStore(store));
    const database = await openDB(name, version, { upgrade });
    for (const [store, records] of Object.entries(stores)) {
      for (const [key, value] of records) await database.put(store, value, key);
    }
    database.close();
  }
  return rest;
}

describe.each(MIGRATIONS.map((_, i) => i + 1))('stored as format version %i', (version) => {
  test('a sort project opens whole', async () => {
    const { id, exported } = await restore('sort', version);
    const toy = await toyProject(id);
    expect(await (await toy.exportLabels()).text()).toBe(exported);
    const { images, embedded, redo, recipe } = await toy.overview();
    expect(recipe).toBe(version < 3 ? 'specimen-0.2' : 'specimen');
    expect(embedded).toBe(images);
    expect(redo).toBe('rename');
    expect((await toy.growPage()).bookmark.added).toBeGreaterThan(0);
    expect((await toy.auditReport()).confusion).toMatchObject([{ answers: 1 }]);
    const { blob } = await toy.imageDetails(0);
    expect(await blob.slice(1, 4).text()).toBe('PNG');

    // It still follows what is recognised, and comes back to its own model after another was tried.
    expect((await toy.overview()).settings.chosenRecipe).toBeUndefined();
    await toy.chooseRecipe('paper');
    await toy.chooseRecipe(undefined);
    expect((await toy.overview()).recipe).toBe(recipe);
  });

  test('a match project opens whole', async () => {
    const { id, exported } = await restore('match', version);
    const toy = await boundProject('match', () => ({ canLoad: async () => false }), id);
    // Later versions add columns at the end.
    const stored = exported
      .trim()
      .split('\r\n')
      .slice(1)
      .map((line) => line.split(','));
    expect((await toy.rows()).map((row) => row.slice(0, stored[0].length))).toEqual(stored);
    expect(await toy.overview()).toMatchObject({ images: 5, crops: 5, verdicts: 3, redo: 'name' });
    expect(await toy.listRuns()).toMatchObject([{ evaluation: { truePairs: 1 } }]);
    const turned = (await toy.listCatalogue()).unmatched.find(({ box }) => box.rotate === 5);
    expect((await toy.cropSource(turned.id)).covers.x0).toBeGreaterThan(2300);
  });
});

test('only the latest tab can write, and the other is told that nothing was saved', async () => {
  const first = await (await toyProject()).drop(toyFiles([5]));
  const second = await toyProject(first.id);
  await expect(first.moveImages(choose(0))).rejects.toThrow(/another tab/);
  await expect(first.drop(toyFiles([9]))).rejects.toThrow(/another tab/);
  expect((await first.overview()).sorted).toBe(0);
  await second.moveImages(choose(1, 2));
  expect(await (await second.reload()).overview()).toMatchObject({ sorted: 2, images: 5 });
});

test('migrations run in order; one that fails changes nothing; a newer format is refused untouched', async () => {
  const id = await createProject('Old');
  const rename = (suffix) => ({
    async decisions(_, transaction) {
      const settings = await transaction.objectStore('settings').get('project');
      await transaction.objectStore('settings').put({ ...settings, name: settings.name + suffix }, 'project');
    },
  });
  const failing = { decisions: () => Promise.reject(new Error('No')) };
  await expect(Database.open(id, 'decisions', [...MIGRATIONS, rename('!'), failing])).rejects.toThrow();

  const newer = [...MIGRATIONS, rename('er'), rename(' still')];
  (await Database.open(id, 'decisions', newer)).close();
  await expect(toyProject(id)).rejects.toThrow(/newer Baleen/);
  expect((await listProjects()).find((card) => card.id === id).problem).toMatch(/newer Baleen/);
  expect((await (await Database.open(id, 'decisions', newer)).read.get('settings', 'project')).name).toBe(
    'Older still',
  );
});

test('if the browser loses the images, dropping them again in any order brings the labels back', async () => {
  const files = toyFiles([4, 4]);
  const toy = await (await toyProject()).drop(files);
  await toy.moveImages(choose(1, 6), undefined, 'kept');
  const before = (await toy.rows()).sort();
  toy.project.close();
  await deleteDB(`baleen/${toy.id}/images`);

  const again = await (await toyProject(toy.id)).drop(Object.fromEntries(Object.entries(files).reverse()));
  expect((await again.rows()).sort()).toEqual(before);
});

test('stored Blobs are handed out in order, and only once the browser has served the last', async () => {
  const database = await Database.open('blobs', 'images');
  await database.claim('token');
  await database.putAll('packs', [
    [0, new Blob(['first'])],
    [1, new Blob(['second'])],
  ]);
  const served = [];
  const { fetch } = globalThis;
  const spy = vi.spyOn(globalThis, 'fetch').mockImplementation(async (url) => {
    served.push(await (await fetch(url)).text());
    return new Response();
  });
  onTestFinished(() => spy.mockRestore());
  const packs = await database.getMany('packs', [1, 0, 7]);
  expect(served).toEqual(['first']);
  expect(await Promise.all(packs.map((pack) => pack?.text()))).toEqual(['second', 'first', undefined]);
  database.close();
  await deleteDB('baleen/blobs/images');
});
