import { readFile, writeFile } from 'node:fs/promises';
import {
  ask,
  button,
  drop,
  embedded,
  expect,
  exportedRows,
  heading,
  press,
  saved,
  start,
  step,
  test,
} from './harness.ts';
import { shapesZip, sortFew } from './shapes.ts';

test.use({ serviceWorkers: 'allow' });

test('a backup restores in another profile, a truncated one says so, and a lesson resets', async ({
  page,
  openProfile,
}) => {
  await page.goto('/');
  await sortFew(page);
  await press(page, 'a');
  await button(page, 'Back up').click();
  await expect(page.getByText('Never backed up')).toBeVisible();
  const backup = await saved(page, 'Back up everything');
  const lesson = await saved(page, 'Save as a lesson');
  await expect(page.getByText(/^Backed up/)).toBeVisible();
  await page.keyboard.press('Escape');
  const rows = await exportedRows(page);

  const other = await (await openProfile('other')).newPage();
  await other.goto('/');
  const cut = backup.replace('.baleen', ' cut.baleen');
  await writeFile(cut, (await readFile(backup)).subarray(0, 20_000));
  await drop(other, [cut]);
  await expect(other.getByRole('alert')).toContainText('damaged or cut short, so nothing was restored');
  await drop(other, [backup]);
  expect(await exportedRows(other)).toEqual(rows);

  await other.getByRole('link', { name: 'All projects' }).click();
  await other.setInputFiles('input[name=files]', lesson);
  await step(other, 'Validate');
  await heading(other, /belong together/).waitFor();
  await press(other, 'a');
  expect(await exportedRows(other)).not.toEqual(rows);
  await button(other, 'Back up').click();
  await button(other, 'Reset the lesson').click();
  await other.getByRole('button', { name: 'Reset', exact: true }).click();
  await expect(other.getByText('The lesson is back at its start')).toBeVisible();
  expect(await exportedRows(other)).toEqual(rows);
});

test('when the browser deletes the decisions, they are recovered from their mirror', async ({ page }) => {
  await page.goto('/');
  await sortFew(page);
  await press(page, 'a');
  await press(page, 'a');
  const rows = await exportedRows(page);
  const id = page.url().split('/')[5];
  await page.goto('/');
  await page.evaluate(
    (id) =>
      new Promise((done) => {
        indexedDB.deleteDatabase(`baleen/${id}/decisions`).onsuccess = () => done();
      }),
    id,
  );
  await page.reload();
  await button(page, 'Recover').click();
  expect(await exportedRows(page)).toEqual(rows);
  await page.getByRole('link', { name: 'All projects' }).click();
  await expect(page.getByText(/24 images · [1-9][\d.]*% sorted/)).toBeVisible();
});

test('with the quota full the import stops and says why, decisions stay, and it resumes once there is room', async ({
  page,
  context,
}) => {
  await page.goto('/');
  await expect(page.getByText('Ready to work offline')).toBeVisible();
  const client = await context.newCDPSession(page);
  const { usage } = await page.evaluate('navigator.storage.estimate()');
  const limit = (quotaSize) =>
    client.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize });
  await limit(usage + 6e6);
  await sortFew(page);
  await press(page, 'a');
  const { sorted } = await ask(page, 'overview');

  // Bytes after the end of a PNG are ignored, which makes these as large as need be.
  await step(page, 'Images');
  const png = await readFile(`${import.meta.dirname}/../../public/icon-192.png`);
  const large = [1, 2, 3].map((fill) => ({
    name: `${fill}.png`,
    mimeType: 'image/png',
    buffer: Buffer.concat([png, Buffer.alloc(4e6, fill)]),
  }));
  await page.setInputFiles('input[name=files]', large);
  await expect(page.getByRole('alert')).toContainText('storage is full. Free some disk space');
  await limit(undefined);
  await button(page, 'Try again').click();
  await expect(heading(page, '27 images')).toBeVisible();
  await page.reload();
  await expect(heading(page, '27 images')).toBeVisible();
  expect((await ask(page, 'overview')).sorted).toBe(sorted);
});

test(
  'after the graphics process dies, the decisions are there and clustering works again',
  { tag: '@slow' },
  async ({ page, context }) => {
    await page.goto('/?compute=gpu');
    await start(page, 'sort', await shapesZip(page, 4));
    await embedded(page);
    await ask(page, 'moveImages', { selected: [0], seen: [], clicks: 1 });
    await ask(page, 'cluster', { k: 2 });
    await (await context.browser().newBrowserCDPSession()).send('Browser.crashGpuProcess');
    await expect(() => ask(page, 'cluster', { k: 3 })).toPass({ timeout: 60_000 });
    expect(await ask(page, 'overview')).toMatchObject({ sorted: 1, toValidate: 3 });
  },
);

test('a dead worker stops its job with a message, and trying again finishes it', async ({ page }) => {
  await page.goto('/');
  const input = await shapesZip(page, 1500);
  const model = page.waitForEvent('worker', (worker) => worker.url().includes('model.worker'));
  page.expectsErrors = true;
  await start(page, 'sort', input);
  const crash = (worker) => worker.evaluate('setTimeout(() => { throw new Error("Out of luck"); })');
  await page.getByText(/^[1-9][\d,]* of 3,000/).waitFor();
  await crash(await model);
  await expect(page.getByRole('alert')).toContainText(/Embedding stopped.*Out of luck.*Try again/);
  for (const name of ['image.worker', 'kernel.worker'])
    await crash(page.workers().find((worker) => worker.url().includes(name)));
  await button(page, 'Try again').click();
  await embedded(page);
  await button(page, 'Find clusters').click();
  await expect(heading(page, /belong together/)).toBeVisible();

  await crash(page.workers().find((worker) => worker.url().includes('project.worker')));
  await expect(page.getByText('Reload the page; your work is saved')).toBeVisible();
  await page.reload();
  await expect(heading(page, /belong together/)).toBeVisible();
});

test('a damaged model file is fetched anew, or with no connection the message says so', async ({ page, server }) => {
  await page.goto('/');
  await expect(page.getByText('Ready to work offline')).toBeVisible();
  await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys()).find((name) => name.includes('precache')));
    const request = (await cache.keys()).find(({ url }) => url.includes('stage3.onnx'));
    const bytes = new Uint8Array(await (await cache.match(request)).arrayBuffer());
    bytes.fill(0, 2e6, 2e6 + 8);
    await cache.put(request, new Response(bytes));
  });
  const { port } = server.address();
  server.close();
  server.closeAllConnections();
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await start(page, 'sort', await shapesZip(page, 4));
  await expect(page.getByRole('alert')).toContainText('The model could not be loaded. Check the connection');
  server.listen(port, 'localhost');
  await button(page, 'Try again').click();
  await embedded(page);
  expect((await ask(page, 'overview')).embedded).toBe(8);
});
