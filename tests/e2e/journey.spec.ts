import { zipOf } from '../zips.ts';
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
  start,
  step,
  test,
} from './harness.ts';
import { shapes } from './shapes.ts';
import { sorter } from './sorter.ts';

test('the sample is sorted, with the tab closed in the middle, and exported', async ({ page, context }) => {
  const kindOf = (path) => path.match(/^drawn-(.*)-\d+\.png$/)[1];
  await page.goto('/');
  await expectAccessible(page);
  await button(page, 'Try a sample: drawn plankton').click();
  await expect(heading(page, '480 images')).toBeVisible();
  await embedded(page);
  await expectAccessible(page);
  await button(page, 'Find clusters').click();

  const before = sorter(page, kindOf);
  await before.validate(2);
  await expectAccessible(page);
  await before.validate();
  await page.keyboard.press('Enter');
  await before.grow(3);
  const { sorted, clicks } = await ask(page, 'overview');
  await page.close();

  page = await context.newPage();
  await page.goto('/');
  await page.getByRole('link', { name: /Sample: drawn plankton/ }).click();
  await expect(heading(page, /belong with/)).toBeVisible();
  expect(await ask(page, 'overview')).toMatchObject({ sorted, clicks, embedded: 480 });
  await expectAccessible(page);
  await press(page, 'Control+z');
  await expect(page.getByText('Undid a step of growing')).toBeVisible();
  await page.reload();
  await button(page, 'Redo').click();
  await expect(page.getByText('Redid a step of growing')).toBeVisible();
  expect(await ask(page, 'overview')).toMatchObject({ sorted, clicks });

  const after = sorter(page, kindOf);
  await after.grow();
  const firstRound = (await ask(page, 'overview')).sorted;
  await step(page, 'Cluster');
  await button(page, 'Cluster again').click();
  await after.validate();
  await step(page, 'Grow');
  await after.grow();
  await step(page, 'Name');
  await expectAccessible(page);

  const rows = await exportedRows(page);
  await expectAccessible(page);
  const labelled = rows.filter(({ label }) => label);
  expect(new Set(rows.map((row) => row.object_id)).size).toBe(480);
  expect(labelled.length).toBeGreaterThan(Math.max(firstRound, 360));
  expect(labelled).toHaveLength((await ask(page, 'overview')).sorted);
  expect(labelled.filter((row) => row.label === kindOf(row.object_id)).length).toBeGreaterThan(0.98 * labelled.length);

  const shown = new Set([...before.shown, ...after.shown]);
  const seen = labelled.filter((row) => row.seen === 'true');
  expect(seen.filter((row) => !shown.has(row.object_id))).toEqual([]);
  expect(seen.length).toBeGreaterThan(0.5 * labelled.length);
});

test('a small journey runs wholly on WebGPU', { tag: '@slow' }, async ({ page }) => {
  await page.goto('/?compute=gpu');
  const buffer = await zipOf(await shapes(page, 6));
  await start(page, 'sort', { name: 'shapes.zip', mimeType: 'application/zip', buffer });
  await embedded(page);
  await expect(page.getByText('GPU', { exact: true })).toBeVisible();
  expect((await ask(page, 'overview')).provider).toBe('webgpu');

  await step(page, 'Cluster');
  await page.getByText('Advanced').click();
  await page.getByLabel('Number of clusters').fill('2');
  await button(page, 'Find clusters').click();
  const kindOf = (path) => path.split('/')[0];
  const person = sorter(page, kindOf);
  await person.validate();
  await step(page, 'Grow');
  for (let cluster = 0; cluster < 2; cluster++) {
    // Each kind has two images left, and they must rank first.
    await expect(heading(page, /belong with/)).toBeVisible();
    await press(page, 'u');
    await page.locator('[data-position="1"]').click();
    await expect(page.getByText(/^Added 2 images/)).toBeVisible();
    await settled(page);
  }
  const rows = await exportedRows(page);
  expect(rows).toHaveLength(12);
  expect(rows.map(({ label }) => label)).toEqual(rows.map((row) => kindOf(row.object_id)));
});
