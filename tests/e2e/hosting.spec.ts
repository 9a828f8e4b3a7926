import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import sirv from 'sirv';
import { BUILT } from '../../src/cli/serve.ts';
import { matchFew } from './flukes.ts';
import { ask, button, expect, heading, press, test } from './harness.ts';
import { sortFew } from './shapes.ts';

test.use({ serviceWorkers: 'allow' });

/** A static host that sends no headers, with the app in a sub-folder. `changed` replaces files. */
const hosted = test.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  server: async ({}, use) => {
    const files = sirv(BUILT, { dev: true });
    const server = createServer((request, response) => {
      const path = request.url.match(/^\/tools\/baleen(\/.*)/)?.[1];
      server.asked.push(path);
      if (!path) return response.writeHead(404).end();
      if (server.changed[path])
        return response.writeHead(200, { 'content-type': 'text/javascript' }).end(server.changed[path]);
      request.url = path;
      files(request, response);
    });
    server.changed = {};
    server.asked = [];
    await once(server.listen(0, 'localhost'), 'listening');
    await use(server);
    server.close();
  },
});

async function readManual(page) {
  const opened = page.context().waitForEvent('page');
  await page.getByRole('link', { name: 'Read the manual' }).click();
  const manual = await opened;
  await manual.getByRole('main').getByRole('link', { name: 'Sorting' }).click();
  await expect(manual.getByRole('main').getByRole('img').first()).toHaveJSProperty('naturalWidth', 1200);
  await manual.close();
}

hosted(
  'from a plain sub-folder, both jobs run offline with threads, and an update waits to be asked',
  async ({ page, server, context }) => {
    await page.goto('/tools/baleen/');
    await expect(page.getByText('Ready to work offline')).toBeVisible();
    expect(server.asked.filter((path) => path?.includes('dinov2'))).toEqual([]);
    await button(page, 'store it now').click();
    await expect(page.getByText('Ready to work offline, with the large model')).toBeVisible();

    server.changed['/service-worker.js'] = `${await readFile(`${BUILT}/service-worker.js`)}// The next release`;
    await page.evaluate('navigator.serviceWorker.ready.then((registration) => registration.update()).then(() => 0)');
    await expect(page.getByText('A new version of Baleen is ready')).toBeVisible();
    await sortFew(page);
    expect(await page.evaluate('navigator.serviceWorker.ready.then(({ waiting }) => !!waiting)')).toBe(true);
    // An answer that nobody reads keeps the old service worker busy, as any late request may.
    await page.evaluate("fetch('models/resnet18.onnx').then((response) => void (window.unread = response))");
    const address = page.url();
    await button(page, 'Update and reload').click();
    await page.waitForURL(/update=/);
    await page.waitForURL(address);
    expect(await page.evaluate('navigator.serviceWorker.ready.then(({ waiting }) => !!waiting)')).toBe(false);

    server.close();
    server.closeAllConnections();
    const client = await context.newCDPSession(page);
    await client.send('Network.clearBrowserCache');
    await page.goto('/tools/baleen/');
    expect(await page.evaluate('crossOriginIsolated')).toBe(true);
    expect(await client.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
    await expect(page.getByRole('link', { name: /shapes/ })).toBeVisible();
    await readManual(page);
    await sortFew(page);
    await page.getByRole('link', { name: 'All projects' }).click();
    await matchFew(page);
    expect(await ask(page, 'overview')).toMatchObject({ finderIsMissing: false, uncropped: 0 });
  },
);

test('on plain HTTP, as in a workshop, both jobs run on the processor', async ({ page, server }) => {
  await page.goto(`http://workshop.test:${server.address().port}/`);
  expect(await page.evaluate('isSecureContext')).toBe(false);
  await sortFew(page);
  await press(page, 'a');
  expect(await ask(page, 'computePath')).toBe('cpu');
  expect((await ask(page, 'overview')).sorted).toBeGreaterThan(0);
  await page.getByRole('link', { name: 'All projects' }).click();
  await matchFew(page);
  await press(page, 's');
  await page.reload();
  await expect(heading(page, 'Same whale?')).toBeVisible();
  expect((await ask(page, 'overview')).verdicts).toBe(1);
});

test('the page and its workers may not reach any other address', async ({ context, server }) => {
  // The same server under another name is another origin.
  const elsewhere = `http://workshop.test:${server.address().port}/icon.svg`;
  const page = await context.newPage();
  page.expectsRefusals = true;
  await page.goto('/');
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  const hosts = new Set();
  server.on('request', ({ headers }) => hosts.add(headers.host.split(':')[0]));
  for (const place of [page, page.workers()[0]])
    expect(await place.evaluate((url) => fetch(url, { mode: 'no-cors' }).catch(({ name }) => name), elsewhere)).toBe(
      'TypeError',
    );
  expect(hosts).not.toContain('workshop.test');
});

test('the first screen needs under 150 kB of compressed JavaScript, its worker included', async ({ openProfile }) => {
  const context = await openProfile('first', { serviceWorkers: 'block' });
  const scripts = new Set();
  context.on('request', (request) => {
    if (request.url().endsWith('.js')) scripts.add(new URL(request.url()).pathname);
  });
  const page = await context.newPage();
  await page.goto('/', { waitUntil: 'networkidle' });
  await page.evaluate('baleen.listProjects()');
  const sizes = await Promise.all([...scripts].map(async (path) => gzipSync(await readFile(BUILT + path)).length));
  expect([...scripts].join()).toContain('project.worker');
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(150_000);
});
