import { writeFile } from 'node:fs/promises';
import { writeNpy } from '../../src/formats/npy.ts';
import { seededRandom } from '../../src/math/random.ts';
import { zipOf } from '../zips.ts';
import { drawnFlukes } from './flukes.ts';
import { ask, button, expect, heading, start, test } from './harness.ts';
import { shapes } from './shapes.ts';

test.setTimeout(420_000);
const random = seededRandom(50);

/** Ends every process of this test's own browser at once, as a power cut would, and opens the page again in a new one. */
async function killer(openProfile) {
  const open = async () => (await openProfile('killed')).newPage();
  let page = await open();
  async function killAfter(milliseconds) {
    const context = page.context();
    const url = page.url();
    const { processInfo } = await (await context.browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    await page.waitForTimeout(milliseconds);
    const closed = context.waitForEvent('close');
    for (const { id } of processInfo) {
      try {
        process.kill(id, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
    await closed;
    page = await open();
    await page.goto(url);
    await page.getByRole('navigation').waitFor();
    return page;
  }
  return { page, killAfter };
}

/** Presses keys until the browser dies, then checks that it has at least the decisions that the screen showed as saved. */
async function killWhileDeciding({ page, killAfter }, times, keys, shownIn, storedIn) {
  let shown = 0;

  async function keepPressing(tab) {
    for (;;) {
      await tab.keyboard.press(keys[Math.floor(random() * keys.length)]);
      await tab.waitForTimeout(25);
      shown = await shownIn(tab);
    }
  }
  for (let kill = 0; kill < times; kill++) {
    await page.locator('[aria-busy=false]').waitFor();
    // The presses end with an error when the browser dies.
    const pressing = keepPressing(page).catch(() => undefined);
    page = await killAfter(30 + 250 * random());
    await pressing;
    expect(storedIn(await ask(page, 'overview'))).toBeGreaterThanOrEqual(shown);
  }
  expect(shown).toBeGreaterThan(times / 2);
}

test(
  'killed 14 times during an import and 18 during sorting, nothing saved is lost',
  { tag: '@slow' },
  async ({ openProfile }, testInfo) => {
    const { killAfter, ...first } = await killer(openProfile);
    let { page } = first;
    await page.goto('/');
    const [png] = Object.values(await shapes(page, 1));
    const ids = Array.from({ length: 12_000 }, (_, i) => `${i}.png`);
    const vectors = Float32Array.from({ length: 8 * ids.length }, random);
    const zip = testInfo.outputPath('many.zip');
    await writeFile(
      zip,
      await zipOf(Object.fromEntries(ids.map((id) => [id, Buffer.concat([png, Buffer.from(id)])])), { level: 0 }),
    );
    await start(page, 'sort', [zip]);
    await page.getByText(/needs about/).waitFor();

    let images = 0;
    for (let kill = 0; kill < 14; kill++) {
      page = await killAfter(300 + 600 * random());
      const overview = await ask(page, 'overview');
      expect(overview.images).toBeGreaterThanOrEqual(images);
      images = overview.images;
    }
    expect(images).toBeGreaterThan(0);
    await ask(page, 'finished', 'import');
    await ask(page, 'pause', 'embed');
    expect(await ask(page, 'importReport')).toMatchObject({ skipped: [], interrupted: [] });
    await expect(heading(page, '12,000 images')).toBeVisible();

    await page.setInputFiles('input[name=files]', [
      {
        name: 'features.npy',
        mimeType: '',
        buffer: Buffer.from(await writeNpy(vectors, [ids.length, 8]).arrayBuffer()),
      },
      { name: 'ids.txt', mimeType: 'text/plain', buffer: Buffer.from(ids.join('\n')) },
    ]);
    await page.getByRole('button', { name: 'Import', exact: true }).click();
    await page.getByText('They use imported features').waitFor();
    await ask(page, 'cluster', { k: 500 });
    await button(page, /^Validate/).click();
    const clicks = async (own) =>
      Number((await own.locator('header p[title]').getAttribute('title')).match(/in (\d+) clicks/)[1]);
    await killWhileDeciding({ page, killAfter }, 18, ['a', 'd'], clicks, ({ clicks }) => clicks);
  },
);

test('killed 18 times during review, no verdict is lost', async ({ openProfile }) => {
  const killing = await killer(openProfile);
  const { page } = killing;
  await drawnFlukes(page);
  await page.getByRole('link', { name: /Sample/ }).click();
  await page.getByRole('navigation').waitFor();
  await ask(page, 'match');
  await ask(page, 'finished', 'match');
  await page.getByRole('link', { name: 'Review' }).first().click();
  const verdicts = async (own) => Number(await own.locator('header p strong').first().innerText());
  await killWhileDeciding(killing, 18, ['d', 'c'], verdicts, ({ verdicts }) => verdicts);
});
