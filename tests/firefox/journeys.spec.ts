import { test as base, expect } from '@playwright/test';
import { launch } from 'puppeteer-core';
import which from 'which';
import { serve } from '../../src/cli/serve.ts';
import { whaleOf } from '../e2e/flukes.ts';

// Playwright drives only its own build of Firefox, so Puppeteer drives the system's, over WebDriver BiDi.
const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  tab: async ({}, use) => {
    const server = await serve(0);
    const executablePath = which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox');
    // With more cores ONNX Runtime starts threads from its worker, which can hang a Firefox that is being driven.
    const extraPrefsFirefox = { 'dom.maxHardwareConcurrency': 1 };
    const browser = await launch({
      browser: 'firefox',
      executablePath,
      extraPrefsFirefox,
      defaultViewport: { width: 1280, height: 800 },
    });
    const tab = await browser.newPage();
    const errors = [];
    tab.on('pageerror', ({ message }) => errors.push(message));
    tab.setDefaultTimeout(120_000);
    await tab.goto(`http://localhost:${server.address().port}/`);
    await use(tab);
    await browser.close();
    server.close();
    expect(errors).toEqual([]);
  },
});

const click = (tab, text) => tab.locator(`::-p-xpath(//*[self::button or self::a][contains(., "${text}")])`).click();
const ask = (tab, call) => tab.evaluate(`baleen.commandsOf(location.hash.split('/')[2]).${call}`);
const exported = (tab, command) =>
  ask(
    tab,
    `${command}().then((file) => file.text()).then((text) => text.trim().split('\\r\\n').slice(1).map((line) => line.split(',')))`,
  );

async function decide(tab, question, key) {
  await tab.waitForSelector(`::-p-xpath(//*[@aria-busy="false"]//h1[contains(., "${question}")])`);
  const { time } = await ask(tab, 'overview()');
  await tab.keyboard.press(key);
  await expect.poll(async () => (await ask(tab, 'overview()')).time).toBeGreaterThan(time);
  await tab.evaluate('new Promise((done) => setTimeout(done, 300))');
}

test('the sample is sorted, with a reload in the middle', async ({ tab }) => {
  await click(tab, 'drawn plankton');
  await tab.waitForSelector('::-p-text(480 images)');
  await ask(tab, `finished('import', 'embed')`);
  await click(tab, 'Find clusters');
  for (let cluster = 0; cluster < 5; cluster++) await decide(tab, 'belong together', 'a');
  const { sorted: approved } = await ask(tab, 'overview()');
  await tab.reload();
  await click(tab, 'Grow');
  await decide(tab, 'belong with', 'f');
  await tab.waitForSelector('[data-image] img');

  const clusters = new Map();
  for (const [path, cluster] of await exported(tab, 'exportLabels'))
    if (cluster) clusters.set(cluster, [...(clusters.get(cluster) ?? []), path.replace(/-\d+\.png/, '')]);
  expect(clusters.size).toBe(5);
  expect([...clusters.values()].flat().length).toBeGreaterThan(approved);
  for (const kinds of clusters.values()) expect(new Set(kinds.slice(0, 4)).size).toBe(1);
  expect(await ask(tab, 'computePath()')).toBe('cpu');
});

test('the sample is matched, reviewed and catalogued', async ({ tab }) => {
  await click(tab, 'drawn flukes');
  await tab.waitForSelector('::-p-text(31 photos)');
  await click(tab, 'Go on to matching');
  await click(tab, 'Find matches');
  await tab.waitForSelector('::-p-text(Same whale?)');
  await ask(tab, `finished('match')`);
  await decide(tab, 'Same whale?', 's');
  await tab.reload();
  await click(tab, 'Catalogue');
  await tab.waitForSelector('::-p-text(1 individual seen more than once)');
  const [[firstPhoto], [secondPhoto], [, thirdIndividual]] = await exported(tab, 'exportCatalogue');
  expect(whaleOf(firstPhoto)).toBe(whaleOf(secondPhoto));
  expect(thirdIndividual).toBe('');
  expect(await ask(tab, 'overview()')).toMatchObject({ proposed: 31 });
});
