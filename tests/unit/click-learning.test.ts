import { range } from 'd3-array';
import { expect, test } from 'vitest';
import { toyFiles, toyProject } from './toy-project.ts';

const choose = (selected) => ({ selected, seen: [], clicks: 1 });
const judge = (toy, { cluster, bookmark }, choice, selected = []) =>
  toy.judgePage({ ...choose(selected), cluster: cluster.id, bookmark, choice });

/** Three kinds of 100, with five of each of the first two labelled. */
async function started() {
  const toy = await (await toyProject()).drop(toyFiles([100, 100, 100]));
  const first = await toy.moveImages(choose(range(5)), undefined, 'first');
  const second = await toy.moveImages(choose(range(100, 105)), undefined, 'second');
  await toy.learned();
  return { toy, first, second };
}

test('following the plan sorts both known kinds, and leaves the unknown one to clustering', async () => {
  const { toy } = await started();
  let pages = 0;
  await toy.learned();
  while ((await toy.overview()).next === 'grow') {
    const page = await toy.growPage();
    const kind = ['first', 'second'].indexOf(page.cluster.name);
    const wrong = [...page.images].filter((image) => Math.floor(image / 100) !== kind);
    await judge(toy, page, 2 * wrong.length > page.images.length ? 'refuse' : 'remove', wrong);
    await toy.learned();
    pages++;
  }
  const { sorted, next } = await toy.overview();
  expect(sorted).toBeGreaterThan(190);
  expect(pages).toBeLessThan(40);
  expect(next).toBe('cluster');
  await toy.cluster();
  const { images, likely } = await toy.nextCandidate();
  expect(Math.min(...images)).toBeGreaterThanOrEqual(200);
  expect(likely).toBeUndefined();
});

test('a candidate of a known kind comes with its label, which one approval gives it, branch and all', async () => {
  const { toy, second } = await started();
  await toy.groupNodes([second], 'branch');
  await toy.cluster({ k: 3 });
  let candidate;
  while (Math.floor((candidate = await toy.nextCandidate()).images[0] / 100) !== 1)
    await toy.passOver(candidate.id, 'dismiss');
  expect(candidate.likely.title).toBe('branch/second');
  const approval = { ...choose([]), candidate: candidate.id, selection: 'remove', name: '', flagged: false };
  const { cluster: id } = await toy.approve({ ...approval, like: candidate.likely.id });
  expect((await toy.openCluster(id)).cluster.title).toBe('branch/second');
});

test('clusters with one name grow together, and share their rejections', async () => {
  const { toy, first } = await started();
  const twin = await toy.moveImages(choose([50, 51]), undefined, 'first');
  await toy.removeImages(choose([51]));
  await toy.learned();
  expect((await toy.overview()).toGrow).toBe(2);
  for (const id of [first, twin]) {
    const { bookmark } = await toy.growPage(id);
    expect(await toy.project.rounds.ranking(bookmark.ranking)).not.toContain(51);
  }
});

test('the page on screen stays through a training, comes back on undo, and is not offered again once refused', async () => {
  const { toy } = await started();
  const page = await toy.growPage();
  toy.project.learning.forget();
  await toy.learned();
  expect((await toy.growPage()).images).toEqual(page.images);
  await judge(toy, page, 'refuse');
  expect((await toy.growPage(page.cluster.id)).images).not.toEqual(page.images);
  await toy.reverse('undo');
  for (const id of [undefined, page.cluster.id]) expect(await toy.growPage(id)).toEqual(page);
});

test('growing does not wait for a training, and goes by distance if it fails', async () => {
  const toy = await (await toyProject()).drop(toyFiles([40, 40]));
  let fail;
  toy.machine.openTrainer = () => ({ start: () => new Promise((_, reject) => (fail = reject)), stop() {} });
  await toy.moveImages(choose([0]));
  const learning = toy.learned();
  expect((await toy.growPage()).images.every((image) => image < 40)).toBe(true);
  await expect.poll(() => fail).toBeDefined();
  fail(new Error('Out of memory'));
  await learning;
  expect(await toy.overview()).toMatchObject({ learningProblem: 'Out of memory', toGrow: 1 });
});

test('a label that the person moves on from is not proposed again until the next round', async () => {
  const { toy, first } = await started();
  await toy.stopGrowing(first);
  expect((await toy.overview()).toGrow).toBe(1);
  await toy.cluster();
  await toy.learned();
  expect((await toy.overview()).toGrow).toBe(2);
});

test('a pass that was opened by hand, and has ended, does not come back as the next one due', async () => {
  const { toy, first, second } = await started();
  await toy.stopGrowing(first);
  // The screen asks once more before its address changes.
  await toy.growPage(first);
  expect((await toy.growPage()).cluster.id).toBe(second);
});

test('a label with two refused pages in a row is not proposed again until new images come', async () => {
  const toy = await (await toyProject()).drop(toyFiles([20, 20]));
  const first = await toy.moveImages(choose(range(20)), undefined, 'first');
  for (let page = 0; page < 2; page++) await judge(toy, await toy.growPage(first), 'refuse');
  await toy.learned();
  expect((await toy.overview()).toGrow).toBe(0);

  await toy.drop(toyFiles([10], 100));
  await toy.learned();
  expect([...(await toy.growPage()).images].sort()).toEqual(range(40, 50));
});

test('a cluster that was just approved is grown before clustering again, however little is left', async () => {
  const toy = await (await toyProject()).drop(toyFiles([8, 8]));
  await toy.cluster({ k: 2, smallestCore: 7 });
  for (const name of ['a', 'b']) {
    const candidate = (await toy.nextCandidate()).id;
    await toy.approve({ ...choose([]), candidate, selection: 'remove', name, flagged: false });
  }
  await toy.learned();
  expect(await toy.overview()).toMatchObject({ next: 'grow', toGrow: 2 });
});

test('a label with three images grows by distance, and one with four by the classifier', async () => {
  const toy = await (await toyProject()).drop(toyFiles([40, 40]));
  const few = await toy.moveImages(choose(range(3)));
  const enough = await toy.moveImages(choose(range(40, 44)));
  await toy.learned();
  expect((await toy.growPage(few)).bookmark.expected).toBeUndefined();
  expect((await toy.growPage(enough)).bookmark.expected).toBeGreaterThan(0);
});

test('a label that was never grown gets one pass, even if the classifier has no candidate for it', async () => {
  const toy = await (await toyProject()).drop(toyFiles([20, 20]));
  const none = { images: new Uint32Array(), probabilities: new Float32Array() };
  toy.machine.openTrainer = () => ({ start() {}, setInputs() {}, stop() {}, learn: () => [none] });
  await toy.moveImages(choose(range(10)));
  await toy.learned();
  const page = await toy.growPage();
  expect([...page.images].sort()).toEqual(range(10, 20));
  await judge(toy, page, { upTo: page.images[3] });
  expect(await toy.overview()).toMatchObject({ toGrow: 0, learningProblem: undefined });
});
