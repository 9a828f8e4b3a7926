import {
  ask,
  button,
  embedded,
  expect,
  expectAccessible,
  exportedRows,
  heading,
  press,
  settled,
  shownPaths,
  start,
  step,
  test,
  tile,
  writeFolder,
} from './harness.ts';
import { shapes } from './shapes.ts';

const titles = async (page) => (await ask(page, 'listClusters')).map(({ title, size }) => `${title}:${size}`);

/** 40 rings and 40 crosses. Resolves to a function that makes a cluster of some of one kind, unseen. */
async function openShapes(page, testInfo) {
  await page.goto('/');
  await start(page, 'sort', await writeFolder(testInfo.outputPath('shapes'), await shapes(page, 40)));
  await embedded(page);
  const paths = await Promise.all(
    Array.from({ length: 80 }, async (_, image) => (await ask(page, 'imageDetails', image)).path),
  );
  const make = (kind, first, end, name) => {
    const selected = Array.from({ length: end - first }, (_, i) => paths.indexOf(`${kind}/${first + i}.png`));
    return ask(page, 'moveImages', { selected, seen: [], clicks: 1 }, undefined, name);
  };
  return { make, paths };
}

test('the tree is named, rearranged and merged, by key and by drag, and exports paths', async ({ page }, testInfo) => {
  const { make } = await openShapes(page, testInfo);
  const ids = [
    await make('ring', 0, 14),
    await make('cross', 0, 20),
    await make('ring', 14, 28),
    await make('cross', 20, 40),
    await make('ring', 28, 40),
  ];
  const dot = (id) => page.locator(`g[data-node="${id}"]`);
  await step(page, 'Name');
  await expect(heading(page, '5 clusters, 5 without a name')).toBeVisible();
  await expectAccessible(page);

  await dot(ids[1]).click();
  await press(page, 'ArrowLeft');
  await press(page, 'n');
  await page.getByLabel('Name of the branch').fill('angular');
  await page.keyboard.press('Enter');
  await expect(heading(page, '5 clusters, 3 without a name')).toBeVisible();
  await page.getByLabel('Name of cluster 4').fill('plus');
  await page.keyboard.press('Tab');
  await expect
    .poll(() => titles(page))
    .toEqual(['Cluster 1:14', 'angular:20', 'Cluster 3:14', 'angular/plus:20', 'Cluster 5:12']);
  await expect(page.locator('#names option')).toHaveCount(2);

  await dot(ids[4]).dragTo(dot(ids[0]));
  await expect(heading(page, '4 clusters')).toBeVisible();
  await settled(page);
  await dot(ids[2]).dragTo(page.locator('g.branch'));
  await expect.poll(() => titles(page)).toEqual(['Cluster 1:26', 'angular:20', 'angular:14', 'angular/plus:20']);
  await settled(page);
  await press(page, 'v');
  await button(page, 'The top').click();
  await expect(heading(page, '2 without a name')).toBeVisible();

  await button(page, 'Likely duplicates (2)').click();
  for (let pair = 0; pair < 2; pair++) {
    const rings = await page.getByRole('dialog').getByText('Cluster 3').isVisible();
    await press(page, rings ? 'm' : 'k');
    await expect(button(page, `Likely duplicates (${2 - pair})`)).toBeHidden();
  }
  expect(await titles(page)).toEqual(['Cluster 1:40', 'angular:20', 'angular/plus:20']);
  expect((await exportedRows(page)).find((row) => row.object_id === 'cross/39.png').label).toBe('angular/plus');
});

test('HDBSCAN* previews its count, and partially labelled k-means adds to a cluster, on WebGPU too', async ({
  page,
}, testInfo) => {
  const { make } = await openShapes(page, testInfo);
  await page.goto(page.url().replace('/#', '/?compute=gpu#'));
  await step(page, 'Cluster');
  await page.getByText('Advanced').click();
  await page.getByLabel('Clusterer').selectOption('hdbscan');
  await button(page, 'Preview the number').click();
  for (const [size, count] of [
    ['41', '0 clusters'],
    ['30', '2 clusters'],
  ]) {
    await page.getByRole('slider').fill(size);
    await expect(page.locator('output')).toHaveText(count);
  }
  await button(page, 'Find clusters').click();
  await expect(heading(page, 'Do these 40 images belong together?')).toBeVisible();
  expect(new Set((await shownPaths(page)).map((path) => path[0])).size).toBe(1);

  await make('ring', 0, 30, 'ring');
  await step(page, 'Cluster');
  await page.getByText('Advanced').click();
  await page.getByLabel('Clusterer').selectOption('partial');
  await page.getByLabel('Number of clusters').fill('1');
  await button(page, 'Cluster again').click();
  await expect(heading(page, /belong/)).toBeVisible();
  if (await heading(page, /together/).isVisible()) await press(page, 's');
  await expect(heading(page, /belong with ring/)).toBeVisible();
  const offered = await shownPaths(page);
  await press(page, 'a');
  expect(offered.filter((path) => !path.startsWith('ring/'))).toEqual([]);
  expect(await titles(page)).toEqual([`ring:${30 + offered.length}`]);
});

test('suggestions, the last mile, an audit and a comparison', async ({ page }, testInfo) => {
  const { make, paths } = await openShapes(page, testInfo);
  await make('ring', 0, 28, 'ring');
  await step(page, 'Cluster');
  await button(page, 'Suggest labels').click();
  await expect(heading(page, /belong with ring/)).toBeVisible();
  expect((await shownPaths(page)).filter((path) => !path.startsWith('ring/'))).toEqual([]);

  await make('cross', 0, 28, 'cross');
  await step(page, 'Audit');
  await button(page, 'Check some images').click();
  await expect(heading(page, 'Which label is right')).toBeVisible();
  await expectAccessible(page);
  for (let answers = 0; answers < 8; answers++) {
    const path = paths[await page.locator('[data-audited]').getAttribute('data-audited')];
    await press(page, path.startsWith('cross') ? '1' : '2');
  }
  await button(page, 'See the results').click();
  await expect(page.getByRole('definition')).toHaveText(['100%', '0 of 4', '4 of 4']);
  await expect(page.getByLabel('Estimates').getByRole('row', { name: 'ring' })).toContainText(/100% \(\d+–100\)/);
  await expect(page.getByRole('region', { name: 'Confusion matrix' })).toBeVisible();
  await expectAccessible(page);

  const [cross, ring] = (await ask(page, 'listClusters')).sort((a, b) => a.name.localeCompare(b.name));
  const planted = cross.examples[1];
  await ask(page, 'moveImages', { selected: [planted], seen: [], clicks: 1 }, ring.id);
  await button(page, 'Look for mistakes').click();
  await button(page, /Review \d+ doubtful/).click();
  await expect(page.locator(`[aria-busy=false] [data-audited="${planted}"]`)).toBeVisible();
  await press(page, 'c');
  await expect(page.getByText('No doubtful images are waiting')).toBeVisible();
  expect((await ask(page, 'imageDetails', planted)).cluster.title).toBe('cross');

  for (const { id } of await ask(page, 'listClusters')) await ask(page, 'stopGrowing', id);
  await step(page, 'Cluster');
  await button(page, 'Sort by nearest label').click();
  await expect(heading(page, /belong with/)).toBeVisible();
  await tile(page, 0).click();
  while (await heading(page, /belong with/).isVisible()) await press(page, 'a');
  await button(page, 'Sort the rest by nearest label').click();
  await expect(heading(page, /Does this image belong with/)).toBeVisible();
  await tile(page, 0).click();
  await press(page, 'm');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /images/ })
    .click();
  await expect(page.getByText('100% sorted')).toBeVisible();
  expect(await titles(page)).toEqual(['ring:40', 'cross:40']);

  await step(page, 'Cluster');
  await page.getByRole('link', { name: 'Compare settings' }).click();
  await expect(page.getByText('does not predict a person’s speed')).toBeVisible();
  await button(page, 'Compare').click();
  await expect(page.getByRole('region', { name: 'Features' }).getByRole('row', { name: 'specimen' })).toContainText(
    '1.000',
  );
  await expect(page.getByRole('region', { name: 'Clusterers' }).getByRole('row')).toHaveCount(5);
  await expectAccessible(page);
});
