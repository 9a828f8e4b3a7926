import { expect, test } from 'vitest';
import { toyFiles, toyProject } from './toy-project.ts';

const nothing = { selected: [], seen: [], clicks: 1 };

/** Image 0 starts a cluster, which grows by distance. The first 95 images are of its kind; pages hold 10. */
async function growing() {
  const toy = await (await toyProject()).drop(toyFiles([95, 60]));
  await toy.configure({ clickLearning: false });
  const cluster = await toy.moveImages({ ...nothing, selected: [0], seen: [0] });
  return { toy, cluster };
}

async function judge(toy, choice, selected = () => []) {
  const { cluster, bookmark, images } = await toy.growPage();
  const verdict = { cluster: cluster.id, bookmark, clicks: 1, seen: [...images], selected: selected(images) };
  return { images, ...(await toy.judgePage({ ...verdict, choice: choice.call ? choice(images) : choice })) };
}

test('pages leapt over are accepted, and exported as unseen', async () => {
  const { toy } = await growing();
  for (let page = 0; page < 3; page++) await judge(toy, 'remove');
  const sorted = (await toy.rows()).filter((row) => row[1]);
  expect(sorted).toHaveLength(41);
  expect(sorted.filter((row) => row[3] === 'false')).toHaveLength(10);
  expect(sorted.every(([path]) => path.startsWith('kind0/'))).toBe(true);
});

test('a page with an image removed vouches for no other, and that image is never offered again', async () => {
  const { toy, cluster } = await growing();
  await judge(toy, 'remove');
  await judge(toy, 'remove');
  const { images } = await judge(toy, 'remove', (images) => [images[4]]);
  expect((await toy.overview()).sorted).toBe(1 + 20 + 9);
  expect((await toy.growPage()).bookmark.search).toMatchObject({ page: 2, stepwise: true });

  await toy.cluster();
  await toy.rankAgain(cluster);
  const reloaded = await toy.reload();
  while (!(await judge(reloaded, 'remove')).finished);
  expect([...(await reloaded.listImages({ status: 'unsorted' }))]).toEqual([images[4]]);
});

test('accepting up to an image takes all ranked before it, less those selected, and ends the pass', async () => {
  const { toy } = await growing();
  await judge(toy, 'remove');
  await judge(toy, 'remove');
  const last = await judge(
    toy,
    (images) => ({ upTo: images[5] }),
    (images) => [images[1], images[8]],
  );
  expect(last).toMatchObject({ finished: true, added: 30 + 5, again: true });
  expect((await toy.growPage()).bookmark).toMatchObject({ added: 0, passes: 1, search: { page: 0, pages: 12 } });
  expect(await judge(toy, 'refuse')).toMatchObject({ finished: true, again: false });
  expect((await toy.overview()).toGrow).toBe(0);
});

test('undo and redo step through pages, across a reload', async () => {
  let { toy } = await growing();
  await judge(toy, 'remove');
  const second = await judge(toy, 'keep', (images) => [images[0]]);
  const after = await toy.rows();

  toy = await toy.reload();
  await toy.reverse('undo');
  expect((await toy.growPage()).images).toEqual(second.images);
  expect(await toy.overview()).toMatchObject({ sorted: 11, clicks: 2 });
  toy = await toy.reload();
  await toy.reverse('redo');
  expect(await toy.rows()).toEqual(after);
});

test('a grown cluster is due again when images are added, and is offered them', async () => {
  const { toy, cluster } = await growing();
  await toy.moveImages({ ...nothing, selected: [...Array(95).keys()] }, cluster);
  await judge(toy, 'refuse');
  expect(await toy.growPage()).toBeUndefined();
  await toy.drop(toyFiles([10], 1000));
  expect([...(await toy.growPage()).images].sort()).toEqual(Array.from({ length: 10 }, (_, i) => 155 + i));
});

test('validating: skip defers, approving remembers removals, and a candidate is decided only once', async () => {
  const toy = await (await toyProject()).drop(toyFiles([40, 40, 40]));
  await toy.cluster({ k: 3, smallestCore: 6 });
  const skipped = await toy.nextCandidate();
  await toy.passOver(skipped.id, 'skip');
  const { id, images } = await toy.nextCandidate();
  const approval = {
    ...nothing,
    candidate: id,
    selected: [images[0]],
    selection: 'remove',
    name: ' egg ',
    flagged: false,
  };
  await toy.approve(approval);
  await expect(toy.approve(approval)).rejects.toThrow(/already been decided/);
  await toy.passOver((await toy.nextCandidate()).id, 'dismiss');

  expect((await toy.nextCandidate()).id).toBe(skipped.id);
  expect(await toy.listClusters()).toMatchObject([{ name: 'egg', size: 5, seen: 0 }]);
  expect((await toy.growPage()).bookmark.search.pages).toBe(Math.ceil((120 - 6) / 10));
  expect((await toy.growPage()).images).not.toContain(images[0]);

  await toy.cluster();
  await toy.reverse('undo');
  expect((await toy.nextCandidate()).id).toBe(skipped.id);
});

test('an opened cluster shows its outliers first', async () => {
  const { toy, cluster } = await growing();
  await toy.moveImages({ ...nothing, selected: [1, 2, 3, 150, 4, 5] }, cluster);
  expect((await toy.openCluster(cluster)).images[0]).toBe(150);
});

test('names and file order do not change the clusters', async () => {
  const contents = Object.values(toyFiles([50, 30, 20]));
  async function cores(ordered) {
    const toy = await (
      await toyProject()
    ).drop(Object.fromEntries(ordered.map((bytes, i) => [`f${i % 7}/${i}.gif`, bytes])));
    await toy.cluster();
    const found = [];
    for (let next; (next = await toy.nextCandidate()); await toy.passOver(next.id, 'dismiss')) {
      found.push([...next.images].map((image) => String(ordered[image])));
    }
    return found;
  }
  const forwards = await cores(contents);
  expect(forwards.length).toBeGreaterThan(3);
  expect(await cores(contents.toReversed())).toEqual(forwards);
});

test.each([1, 2, 3])('a project of %i images can be sorted', async (count) => {
  const toy = await (await toyProject()).drop(toyFiles([count]));
  await toy.cluster();
  const { id } = await toy.nextCandidate();
  await toy.approve({ ...nothing, candidate: id, selection: 'remove', name: 'all', flagged: false });
  expect(await toy.overview()).toMatchObject({ sorted: count, next: 'results' });
});
