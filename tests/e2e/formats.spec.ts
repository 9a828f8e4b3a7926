import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import {
  ask,
  button,
  embedded,
  expect,
  expectAccessible,
  exportedRows,
  heading,
  start,
  step,
  test,
  writeFolder,
} from './harness.ts';
import { shapes } from './shapes.ts';

const fixture = (path) => readFileSync(`${import.meta.dirname}/../fixtures/${path}`);
const file = (name, buffer) => ({ name, mimeType: 'application/octet-stream', buffer });

test('an EcoTaxa export is shown first, filtered, counted and sent back', async ({ page }, testInfo) => {
  await page.goto('/');
  const images = await shapes(page, 6);
  const rows = Object.keys(images).map((path, i) => [
    path,
    `o${i}`,
    i < 3 ? 'validated' : 'predicted',
    i < 6 ? 'Ostracodé' : 'Crux',
    `s${i % 2}`,
    2,
    0.1,
    50 * 2 ** i,
  ]);
  const header =
    'img_file_name object_id object_annotation_status object_annotation_category sample_id sample_tot_vol acq_pixel object_area';
  const table = Buffer.from(
    [header.split(' '), ...rows, ['no.png', 'lost']].map((row) => row.join('\t')).join('\n'),
    'latin1',
  );
  await page.setInputFiles(
    'input[name=folder]',
    await writeFolder(testInfo.outputPath('export'), { ...images, 'ecotaxa_a.tsv': table }),
  );
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(['12 images', '1 EcoTaxa table']);
  await expect(page.getByLabel('is not UTF-8')).toBeVisible();
  await expect(page.getByText('It then reads')).toBeHidden();
  await page.getByLabel('is not UTF-8').selectOption('windows-1252');
  await expect(page.getByText('It then reads')).toContainText('é');
  await expect(page.getByLabel('Find each row’s image by')).toHaveValue('file');
  await button(page, 'Sort images into groups').click();
  await embedded(page);
  await expect(page.getByText('has 13 rows: 12 used, 1 waiting for an image')).toBeVisible();
  await button(page, 'See the report').click();
  await expect(page.getByRole('dialog').getByText('lost', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Close').click();

  await button(page, 'Filter').click();
  await button(page, 'Add a filter').click();
  await page.getByLabel('Filter by').selectOption('object_area');
  await page.getByLabel('at most').fill('200');
  await page.keyboard.press('Tab');
  await expect(heading(page, '3 of 12 images')).toBeVisible();
  await expectAccessible(page);

  await step(page, 'Cluster');
  await button(page, 'Check the predictions').click();
  await expect(heading(page, 'Do these 6 images belong with Crux?')).toBeVisible();
  await expect(page.locator('[data-image] img')).toHaveCount(6);
  await page.waitForTimeout(300);
  await page.keyboard.press('a');
  await expect(heading(page, 'Do these 3 images belong with Ostracodé?')).toBeVisible();

  await step(page, 'Export');
  await button(page, 'Counts…').click();
  await expect(page.getByText('s0, s1 have no concentration. The subsample is missing')).toBeVisible();
  await page.getByRole('link', { name: 'Edit the samples' }).click();
  await page.getByLabel('All samples').check();
  await button(page, 'Edit 2 samples').click();
  await page.getByLabel('Group').fill('Cruise');
  await page.getByLabel('Subsample').fill('1');
  await page.keyboard.press('Enter');
  await expect(heading(page, '2 samples in 1 group')).toBeVisible();
  await button(page, 'Counts').click();
  await expect(page.getByRole('row', { name: 's0 Crux 3 0% 1.5' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Other exports' }).click();
  await button(page, 'EcoTaxa update…').click();
  await expect(page.getByRole('row', { name: 'Crux Crux 6 0 0 0' })).toBeVisible();
  await expectAccessible(page);
  const saved = page.waitForEvent('download');
  await button(page, 'Download the update').click();
  expect(readFileSync(await (await saved).path(), 'utf8')).toContain('\no6\tvalidated\tCrux\t');
});

test('HDF5 features and an xlsx table, dropped later, are confirmed and applied', async ({ page }) => {
  await page.goto('/');
  const drawn = Object.values(await shapes(page, 2));
  await start(
    page,
    'sort',
    ['007', 'ring-1', 'é'].map((id, i) => file(`${id}.png`, drawn[i])),
  );
  await embedded(page);
  const cut = file('cut.h5', fixture('tables/features.h5').subarray(0, 900));
  await page.setInputFiles('input[name=files]', [
    cut,
    ...['features.h5', 'labels.xlsx'].map((name) => file(name, fixture(`tables/${name}`))),
  ]);
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(['1 table', /2 sets of features/]);
  await button(page, 'Import').click();
  await expect(page.getByText('They use imported features.')).toBeVisible();
  await ask(page, 'finished', 'import');
  expect((await ask(page, 'importReport')).skipped).toMatchObject([
    { path: 'cut.h5', reason: expect.stringMatching(/not an HDF5 file/) },
    { path: 'labels.xlsx', reason: expect.stringContaining('The sheet “Sheet” was left out') },
  ]);
  expect((await exportedRows(page)).map(({ label }) => label)).toEqual(['Copepoda', '', '']);

  await ask(page, 'moveImages', { selected: [1], seen: [1], clicks: 1 }, undefined, 'mine');
  await step(page, 'Images');
  await page.setInputFiles('input[name=files]', file('edited.csv', Buffer.from('id,label\nring-1,edited\nlost,x')));
  await expect(page.getByText('1 of 2 rows finds an image.')).toBeVisible();
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  await button(page, 'Take its 1 label').click();
  await expect(page.getByText('Took 1 label')).toBeVisible();
  expect((await exportedRows(page)).map(({ label }) => label)).toEqual(['Copepoda', 'edited', '']);
});

test('deep images share one stretch', async ({ page }) => {
  await page.goto('/');
  await start(
    page,
    'sort',
    ['deep-dim.tif', 'deep-bright.tif', 'deep.png'].map((name) => file(name, fixture(`images/${name}`))),
  );
  await embedded(page);
  const greys = await page.evaluate(async () => {
    const pen = new OffscreenCanvas(2, 3).getContext('2d');
    for (const image of [0, 1, 2]) {
      const { blob } = await window.baleen.commandsOf(location.hash.split('/')[2]).imageDetails(image);
      pen.drawImage(await createImageBitmap(blob), 0, image);
    }
    return [...pen.getImageData(0, 0, 2, 3).data].filter((_, at) => at % 4 === 0);
  });
  expect(greys).toEqual([0, 64, 64, 255, 0, 191]);
});

test('stacks, other depths and FlowCam runs are read in the built app', async ({ page }) => {
  await page.goto('/');
  const images = ['pages5.tif', 'thumbfirst.tif', 'cam12.tif', 'cam16.tif', 'float01.tif'];
  const variants = unzipSync(fixture('images/variants.zip'));
  const zstd = Object.keys(variants).find((name) => name.includes(' zstd'));
  await page.setInputFiles('input[name=files]', [
    ...images.map((name) => file(name, fixture(`images/${name}`))),
    ...['run1.lst', 'run1_000001.tif'].map((name) => file(name, fixture(`flowcam/${name}`))),
    file('zstd.tif', Buffer.from(variants[zstd])),
  ]);
  await button(page, 'Sort images into groups').click();
  await embedded(page);
  expect((await ask(page, 'importReport')).skipped).toEqual([]);
  expect(await exportedRows(page)).toHaveLength(5 + 1 + 3 + 6 + 1);
  const stored = await page.evaluate(async () => {
    const found = [];
    for (let image = 0; image < 16; image++) {
      const { blob } = await window.baleen.commandsOf(location.hash.split('/')[2]).imageDetails(image);
      const bitmap = await createImageBitmap(blob);
      const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
      pen.drawImage(bitmap, 0, 0);
      const greens = pen.getImageData(0, 0, bitmap.width, bitmap.height).data.filter((_, at) => at % 4 === 1);
      found.push({ width: bitmap.width, contrast: Math.max(...greens) - Math.min(...greens) });
    }
    return found;
  });
  expect(stored.filter(({ width }) => width === 96)).toHaveLength(15);
  expect(stored.filter(({ contrast }) => contrast < 128)).toEqual([]);
});
