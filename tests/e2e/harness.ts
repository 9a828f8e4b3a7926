import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, chromium, expect } from '@playwright/test';
import Papa from 'papaparse';
import { serve } from '../../src/cli/serve.ts';
import { PORT } from '../../src/cli/site.ts';
import { launchOptions } from '../chromium.ts';

export { expect };

/**
 * The built app and an on-disk profile, since a private one stores differently.
 * Any uncaught error fails the test, and so does any request, or refused attempt, to go elsewhere.
 */
export const test = base.extend({
  hasTouch: false,
  // Storing the whole app takes seconds in each new profile, so only the tests that are about that allow it.
  serviceWorkers: 'block',
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  server: async ({}, use) => {
    const server = await serve(0);
    await use(server);
    server.close();
  },
  openProfile: async ({ server, hasTouch, viewport, serviceWorkers }, use, testInfo) => {
    const baseURL = `http://localhost:${server.address().port}/`;
    const ports = [server.address().port, PORT];
    const contexts = [];
    const errors = [];
    await use(async (name, extra) => {
      // Drawing pages through a software GPU would add a tenth to every test. WebGPU still works.
      const args = [...launchOptions.args, '--disable-gpu-compositing'];
      const options = { ...launchOptions, args, baseURL, hasTouch, viewport, serviceWorkers, ...extra };
      const context = await chromium.launchPersistentContext(testInfo.outputPath(name), options);
      context.setDefaultTimeout(30_000);
      context.on('weberror', (error) => {
        if (!error.page()?.expectsErrors) errors.push(error.error().stack);
      });
      context.on('console', (message) => {
        if (message.text().includes('Content Security Policy') && !message.page()?.expectsRefusals)
          errors.push(message.text());
      });
      context.on('request', (request) => {
        const { protocol, hostname, port } = new URL(request.url());
        const isOurs = ['localhost', 'workshop.test'].includes(hostname) && ports.includes(Number(port));
        if (/^(http|ws)/.test(protocol) && !isOurs) errors.push(`Asked for ${request.url()}`);
      });
      contexts.push(context);
      return context;
    });
    for (const context of contexts) await context.close();
    expect(errors).toEqual([]);
  },
  context: async ({ openProfile }, use) => use(await openProfile('profile')),
});

export const button = (page, name) => page.getByRole('button', { name });
export const heading = (page, name) => page.getByRole('heading', { name });

/** The place that holds each step, and the other names that a step goes by. */
const PLACES = {
  Cluster: 'Sort',
  Validate: 'Sort',
  Grow: 'Sort',
  Predict: 'Sort',
  Tree: 'Labels',
  Name: 'Labels',
  Quality: 'Labels',
  Match: 'Identify',
  Review: 'Identify',
  Exports: 'Results',
};
const OTHER_NAMES = { Audit: 'Quality', Export: 'Exports' };
const IN_MENU = ['Team', 'Models', 'Compare'];

export const stepLink = (page, name) => page.getByRole('navigation').getByRole('link', { name });

/** Opens a place, a step or an entry of the project's menu, by the clicks that a person would make. */
export async function step(page, given) {
  await page.getByRole('navigation').waitFor();
  const menu = button(page, 'Project menu');
  if (!(await menu.isVisible())) return stepLink(page, given).click();
  const name = OTHER_NAMES[given] ?? given;
  if (IN_MENU.includes(name)) {
    await menu.click();
    return page
      .getByRole('dialog')
      .getByRole('link', { name: new RegExp(`^${name}`) })
      .click();
  }
  const place = PLACES[name];
  const isElsewhere = place && !(await stepLink(page, place).getAttribute('aria-current'));
  if (isElsewhere) await stepLink(page, place).click();
  await stepLink(page, name).click();
}

/** Waits until the last decision is saved and the next images are drawn. */
export async function settled(page) {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  await page.waitForFunction(() =>
    [...document.querySelectorAll('[data-image]')].every((tile) => tile.querySelector('img')?.complete),
  );
  // Whether an image is in view is only known a frame later.
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))),
  );
}

/** Goes straight to a screen of the open project, such as `export/counts`. */
export function goTo(page, path) {
  return page.evaluate((path) => {
    const project = location.hash.split('/', 3).join('/');
    location.hash = `${project}/${path}`;
  }, path);
}

export async function press(page, key) {
  await page.keyboard.press(key);
  await settled(page);
}

/** Calls a command of the open project, to learn what a person would know by looking. */
export function ask(page, name, ...rest) {
  return page.evaluate(
    ([name, rest]) => window.baleen.benchmarkCommandsOf(location.hash.split('/')[2])[name](...rest),
    [name, rest],
  );
}

export async function embedded(page) {
  await expect(button(page, /Add a folder/)).toBeVisible({ timeout: 120_000 });
  await ask(page, 'finished', 'import', 'embed');
  await expect(page.getByRole('progressbar')).toHaveCount(0);
}

/** The paths of the images in the grid, in order. */
export async function shownPaths(page) {
  await expect(page.locator('[data-image]').first()).toBeVisible();
  await settled(page);
  return page.evaluate(() => {
    const { imageDetails } = window.baleen.commandsOf(location.hash.split('/')[2]);
    const tiles = [...document.querySelectorAll('[data-image]')];
    return Promise.all(tiles.map(async (tile) => (await imageDetails(Number(tile.dataset.image))).path));
  });
}

export const tile = (page, position) => page.locator(`[data-position="${position}"]`);

/** The path of the file that a button downloads. */
export async function saved(page, name) {
  const started = page.waitForEvent('download');
  await button(page, name).click();
  const path = test.info().outputPath('saved', (await started).suggestedFilename());
  await (await started).saveAs(path);
  return path;
}

export const download = async (page, name) => readFile(await saved(page, name), 'utf8');

export async function exportedRows(page) {
  await step(page, 'Export');
  return Papa.parse(await download(page, 'Download CSV'), { header: true, skipEmptyLines: true }).data;
}

export async function writeFolder(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

/** A drop as the system makes it, with real file and folder entries. */
export async function drop(page, files) {
  const client = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await client.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
}

/** Starts a project from the home screen, with a folder's path or with files. */
export async function start(page, job, input) {
  // A project that is being left has pickers of the same names.
  await button(page, 'Try a sample: drawn flukes').waitFor();
  await page.setInputFiles(typeof input === 'string' ? 'input[name=folder]' : 'input[name=files]', input);
  await button(page, job === 'sort' ? 'Sort images into groups' : 'Find the same animal').click();
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
