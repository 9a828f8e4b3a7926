import Papa from 'papaparse';
import { drawnFlukes, shownPair, whaleOf } from './flukes.ts';
import {
  ask,
  button,
  download,
  drop,
  expect,
  expectAccessible,
  heading,
  press,
  settled,
  start,
  step,
  test,
  writeFolder,
} from './harness.ts';

const transforms = (page) =>
  page.locator('.pane img').evaluateAll((images) => images.map((image) => new DOMMatrix(image.style.transform).a));

test('dropped photos are matched, reviewed and exported, with a reload in the middle', async ({ page }, testInfo) => {
  const photos = await drawnFlukes(page);
  await drop(page, [await writeFolder(testInfo.outputPath('season'), Object.fromEntries(photos))]);
  await button(page, 'Find the same animal').click();
  await expect(heading(page, '31 photos')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Go on to matching').click();
  await expectAccessible(page);
  await button(page, 'Find matches').click();
  await expect(page.getByText(/Finding the marks in each photo · \d+ of/)).toBeVisible({ timeout: 90_000 });
  await page.reload();
  await expect(heading(page, 'Same whale?')).toBeVisible({ timeout: 90_000 });
  await ask(page, 'finished', 'match');
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await settled(page);

  const first = await shownPair(page);
  expect(whaleOf(first[0])).toBe(whaleOf(first[1]));
  const before = await transforms(page);
  await press(page, '+');
  expect(await transforms(page)).toEqual(before.map((scale) => expect.closeTo(1.6 * scale, 3)));
  await press(page, 'm');
  expect(await page.locator('.pane circle').count()).toBeGreaterThan(40);
  await press(page, 'b');
  await expectAccessible(page);
  await press(page, 'b');

  await press(page, 'd');
  expect(await shownPair(page)).not.toEqual(first);
  await press(page, 'u');
  await expect.poll(() => shownPair(page)).toEqual(first);
  await settled(page);
  await press(page, 's');

  await press(page, 'g');
  await expect(page.getByRole('checkbox')).toHaveCount(6);
  await expectAccessible(page);
  await press(page, '2');
  await press(page, 'a');
  expect((await ask(page, 'overview')).verdicts).toBe(6);
  await press(page, 'Control+z');
  expect((await ask(page, 'overview')).verdicts).toBe(1);

  // Ten whales were seen again, 25 times in all, which takes 15 confirmed pairs. They must all come before any other.
  await press(page, 'o');
  for (let confirmed = 1; confirmed < 15; confirmed++) {
    await expect(heading(page, 'Same whale?')).toBeVisible();
    const [a, b] = await shownPair(page);
    expect(whaleOf(a)).toBe(whaleOf(b));
    await press(page, 's');
    if (await heading(page, 'Merge these two individuals?').isVisible()) await press(page, 's');
  }
  await press(page, 'c');

  await step(page, 'Catalogue');
  await expect(heading(page, '10 individuals seen more than once')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: /^Individual 1 / }).click();
  await page.getByLabel('Name', { exact: true }).fill('Salt');
  await page.keyboard.press('Enter');
  await heading(page, 'Salt').waitFor();

  await step(page, 'Export');
  const rows = Papa.parse(await download(page, 'Download the catalogue'), { header: true, skipEmptyLines: true }).data;
  expect(rows).toHaveLength(31);
  for (const { image, individual, name } of rows) {
    const sameWhale = rows.filter((row) => whaleOf(row.image) === whaleOf(image));
    const sameIndividual = rows.filter((row) => row.individual === individual);
    if (individual) expect(sameIndividual, `the photos catalogued with ${image}`).toEqual(sameWhale);
    else expect(sameWhale, `the photos of the unmatched whale in ${image}`).toHaveLength(1);
    expect(name).toBe(whaleOf(image) === whaleOf(first[0]) ? 'Salt' : '');
  }
  const lines = (await download(page, 'Download the run file'))
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  const scores = lines.map(([, , score]) => Number(score));
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(Math.max(...scores)).toBeLessThanOrEqual(1);
  expect(Math.min(...scores)).toBeGreaterThanOrEqual(0);
  expect(lines.slice(0, 21).filter(([a, b]) => whaleOf(a) !== whaleOf(b))).toEqual([]);
});

test('every method runs, and the runs are scored side by side', { tag: '@slow' }, async ({ page }, testInfo) => {
  const photos = (await drawnFlukes(page)).filter(([path]) => 'efgh'.includes(whaleOf(path)));
  await start(page, 'match', await writeFolder(testInfo.outputPath('few'), Object.fromEntries(photos)));
  await button(page, 'Go on to matching').click();
  await page.getByText('Advanced').click();
  for (const method of ['siftgeo', 'expansion', 'cnn', 'fisher', 'default']) {
    await page.getByLabel('Method').selectOption(method);
    if (method === 'default') await page.getByLabel('Any patterned animal').check();
    await button(page, 'Find matches').click();
    await expect(page).toHaveURL(/review$/);
    await ask(page, 'finished', 'match');
    await step(page, 'Match');
  }

  await page.getByText('Advanced').click();
  const buffer = Buffer.from(['Image;Whale', ...photos.map(([path]) => `${path};${whaleOf(path)}`)].join('\r\n'));
  await page.setInputFiles('input[name=truth]', { name: 'truth.csv', mimeType: 'text/csv', buffer });
  await expect(page.getByRole('img', { name: 'precision against recall' }).locator('path')).toHaveCount(5);
  for (const run of ['siftgeo, flukes', 'expansion, flukes', 'default, general']) {
    await expect(page.getByRole('row', { name: run }).getByRole('cell').first()).toHaveText('1.000');
  }
  // Chance would give about 0.2.
  expect(Number(await page.getByRole('row', { name: 'cnn' }).getByRole('cell').first().innerText())).toBeGreaterThan(
    0.5,
  );
});

test('descriptors are searched on WebGPU when it is asked for', { tag: '@slow' }, async ({ page }, testInfo) => {
  const photos = (await drawnFlukes(page)).filter(([path]) => 'ek'.includes(whaleOf(path)));
  await page.goto('/?compute=gpu');
  await page.evaluate(`baleen.createProject('Few', 'match').then((id) => (location.hash = '/project/' + id))`);
  await expect(page.getByText('GPU', { exact: true })).toBeVisible();
  // A software adapter would take many minutes over the finder's network.
  await ask(page, 'setFinding', false);
  await page.setInputFiles(
    'input[name=folder]',
    await writeFolder(testInfo.outputPath('few'), Object.fromEntries(photos)),
  );
  await button(page, 'Go on to matching').click();
  await button(page, 'Find matches').click();
  await expect(page).toHaveURL(/review$/);
  await ask(page, 'finished', 'match');
  const [{ a, b }] = await ask(page, 'nextPairs', 'best', 1);
  expect([a.path, b.path].map(whaleOf)).toEqual(['e', 'e']);
});

test('a 20-megapixel photo is kept as a preview, and its crop in full once the original is dropped again', async ({
  page,
}) => {
  const large = `${import.meta.dirname}/../fixtures/images/20-megapixels.png`;
  async function storedCrop() {
    await ask(page, 'finished', 'import', 'find', 'crop');
    return page.evaluate(async () => {
      const { listCatalogue, cropSource } = window.baleen.commandsOf(location.hash.split('/')[2]);
      const [{ id, box }] = (await listCatalogue()).unmatched;
      const { blob, covers } = await cropSource(id);
      return { id, box, detail: (await createImageBitmap(blob)).width / (covers.x1 - covers.x0) };
    });
  }

  await page.goto('/');
  await start(page, 'match', [large]);
  await expect(heading(page, '1 photo')).toBeVisible();
  await ask(page, 'setFinding', false);
  await page.reload();
  await expect(heading(page, '1 photo')).toBeVisible();
  const whole = await storedCrop();
  expect(whole.detail).toBeCloseTo(2048 / 5472);

  await page.getByRole('option', { name: '20-megapixels.png' }).click();
  await expect(page.getByText('This is a preview')).toBeVisible();
  const { x, y, width, height } = await page.getByRole('dialog').getByRole('img').boundingBox();
  await page.mouse.move(x + 0.4 * width, y + 0.45 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.6 * width, y + 0.55 * height, { steps: 4 });
  await page.mouse.up();
  await page.getByLabel('Rotate').fill('10');
  await expectAccessible(page);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  const near = (value) => expect.closeTo(value, -1.5);
  expect(await storedCrop()).toMatchObject({
    ...whole,
    box: { x0: near(2189), y0: near(1642), x1: near(3283), y1: near(2006), rotate: 10 },
  });

  await page.setInputFiles('input[name=files]', large);
  await expect(page.getByText('The project already had 1 file')).toBeVisible();
  await ask(page, 'finished', 'crop');
  await page.reload();
  await expect(heading(page, '1 photo')).toBeVisible();
  expect((await storedCrop()).detail).toBe(1);
});
