import { readFile } from 'node:fs/promises';
import { zipOf } from '../zips.ts';
import { ask, button, drop, embedded, expect, exportedRows, heading, start, test, writeFolder } from './harness.ts';
import { shapes } from './shapes.ts';

test('a dropped folder comes in whole; bad files are listed; folders label when asked', async ({ page }, testInfo) => {
  await page.goto('/');
  // More than the 100 entries that a folder gives at a time.
  const images = await shapes(page, 105);
  const folder = await writeFolder(testInfo.outputPath('haul'), {
    ...images,
    '.DS_Store': 'x',
    'ring/again.png': images['ring/0.png'],
    'ring/cut.png': images['ring/1.png'].subarray(0, 200),
    '=1+1/<b>.jpg': await readFile(`${import.meta.dirname}/../fixtures/images/flag-turned.jpg`),
  });
  await drop(page, [folder]);
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('s');
  await expect(heading(page, '211 images')).toBeVisible();
  await expect(page.getByLabel('Project name')).toHaveValue('haul');

  await button(page, 'See the report').click();
  await expect(page.getByRole('dialog').getByText(/^Duplicate of ring\/(0|again).png$/)).toBeVisible();
  await expect(page.getByRole('dialog').getByText('The image is damaged or cut short')).toBeVisible();
  await button(page, 'Close').click();

  await button(page, 'Use folder names as labels').click();
  await page.getByLabel('cross').uncheck();
  await button(page, 'Label 106 images').click();
  await expect(page.getByText('Labelled 106 images')).toBeVisible();
  const labels = Object.fromEntries((await exportedRows(page)).map((row) => [row.object_id, row.label]));
  expect(Object.keys(labels)).toHaveLength(212);
  expect(labels).toMatchObject({
    'ring/again.png': 'ring',
    'ring/104.png': 'ring',
    'cross/3.png': '',
    "'=1+1/<b>.jpg": "'=1+1",
  });
});

test('embedding pauses, and resumes after a reload', async ({ page }) => {
  await page.goto('/');
  const buffer = await zipOf(await shapes(page, 500));
  await start(page, 'sort', { name: 'shapes.zip', mimeType: 'application/zip', buffer });
  await expect(
    page.getByText(/· [\d.]+ a second · .* left/).and(page.locator('strong:text("Embedding") ~ *')),
  ).toBeVisible();
  await button(page, 'Pause').click();
  await expect(button(page, 'Resume')).toBeVisible();
  const { embedded: before } = await ask(page, 'overview');
  expect(before).toBeGreaterThan(0);
  expect(before).toBeLessThan(1000);

  await page.reload();
  await expect(heading(page, '1,000 images')).toBeVisible();
  expect((await ask(page, 'overview')).embedded).toBeGreaterThanOrEqual(before);
  await embedded(page);
  expect((await ask(page, 'overview')).embedded).toBe(1000);
});

test('photographs are recognised, and the person can overrule that', async ({ page }, testInfo) => {
  await page.goto('/');
  await start(page, 'sort', await writeFolder(testInfo.outputPath('photos'), await shapes(page, 3, { photos: true })));
  await embedded(page);
  await expect(page.getByLabel('Kind of image')).toContainText('Recognised: photographs');
  expect(await ask(page, 'overview')).toMatchObject({ recipe: 'dinov2', embedded: 6 });

  await page.getByLabel('Kind of image').selectOption('specimen');
  await expect.poll(() => ask(page, 'overview')).toMatchObject({ recipe: 'specimen', embedded: 6 });
});

test('a drop with no images says so', async ({ page }) => {
  await page.goto('/');
  await start(page, 'sort', {
    name: 'notes.txt',
    mimeType: 'text/plain',
    buffer: Buffer.from('Station 4, at noon'),
  });
  await expect(page.getByText('Skipped 1 duplicate or unusable file')).toBeVisible();
  await expect(heading(page, 'This project has no images yet')).toBeVisible();
});

test('the encoding chosen for one table is taken for the others too', async ({ page }, testInfo) => {
  await page.goto('/');
  const images = await shapes(page, 2);
  const tables = Object.keys(images).map((path, i) => [
    `${i}.csv`,
    Buffer.from(`path,label\n${path},Copépode`, 'latin1'),
  ]);
  await page.setInputFiles(
    'input[name=folder]',
    await writeFolder(testInfo.outputPath('haul'), { ...images, ...Object.fromEntries(tables) }),
  );
  await page.getByLabel('is not UTF-8').first().selectOption('windows-1252');
  await expect(page.getByText('It then reads')).toHaveCount(4);
  await button(page, 'Sort images into groups').click();
  await embedded(page);
  expect((await exportedRows(page)).map(({ label }) => label)).toEqual(Array(4).fill('Copépode'));
});
