import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { cruiseTable } from './cruise.ts';
import {
  button,
  download,
  embedded,
  expect,
  expectAccessible,
  saved,
  start,
  step,
  test,
  writeFolder,
} from './harness.ts';
import { shapes } from './shapes.ts';

test('a cruise goes from a drop to charts, an archive and a methods record', async ({ page }, testInfo) => {
  await page.goto('/');
  const images = await shapes(page, 12);
  const table = cruiseTable(Object.keys(images), (path) =>
    path.startsWith('ring') ? 'living>Metazoa>Oncaeidae' : 'not-living>detritus',
  );
  await start(page, 'sort', await writeFolder(testInfo.outputPath('cruise'), { ...images, 'ecotaxa_a.tsv': table }));
  await embedded(page);

  await step(page, 'Results');
  for (const name of ['Composition', 'Depth profile', 'Time series', 'Size spectrum'])
    await expect(page.getByRole('img', { name })).toBeVisible();
  await page.getByLabel('Living only').check();
  await expect(page.getByRole('rowheader')).toHaveText(['Oncaeidae']);
  await expectAccessible(page);
  const saving = page.waitForEvent('download');
  await button(page, 'Save as SVG').first().click();
  expect(readFileSync(await (await saving).path(), 'utf8')).toMatch(
    /^<svg xmlns.*<metadata>sample,taxon,concentration_per_m3.*living only/s,
  );

  await step(page, 'Export');
  await button(page, 'Darwin Core…').click();
  await expect(page.getByText('1 label left out, with no WoRMS id')).toBeVisible();
  expect(await download(page, 'Download the names')).toBe('ScientificName\r\nOncaeidae\r\n');
  const answer = Buffer.from('ScientificName,AphiaID,Match type\nOncaeidae,128586,exact');
  await page.setInputFiles('input[name=worms]', { name: 'matched.csv', mimeType: 'text/csv', buffer: answer });
  await page.getByRole('dialog').locator('button.primary').click();
  await expect(page.getByText('128586 · Animalia')).toBeVisible();
  await page.getByLabel('Contact').fill('The curator');
  await expectAccessible(page);
  const files = unzipSync(readFileSync(await saved(page, 'Download the archive')));
  expect(strFromU8(files['occurrence.txt'])).toContain('taxname:128586');
  expect(strFromU8(files['eml.xml'])).toContain('The curator');

  await page.getByRole('link', { name: 'Other exports' }).click();
  await button(page, 'Methods…').click();
  expect(JSON.parse(await download(page, 'Download the full record')).objects).toMatchObject({
    all: 24,
    validated: 24,
  });
});
