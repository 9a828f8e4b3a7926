import { ask, button, embedded, expect, heading, start, test, writeFolder } from './harness.ts';
import { shapes } from './shapes.ts';

test('after one visit it is installable, and works with the server gone', async ({
  page,
  context,
  server,
}, testInfo) => {
  await page.goto('/');
  await expect(page.getByText('Ready to work offline')).toBeVisible();
  const client = await context.newCDPSession(page);
  expect(await client.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });

  server.close();
  server.closeAllConnections();
  await client.send('Network.clearBrowserCache');
  await page.goto('/?compute=cpu');
  expect(await page.evaluate('crossOriginIsolated')).toBe(true);
  await start(page, 'sort', await writeFolder(testInfo.outputPath('shapes'), await shapes(page, 8)));
  await embedded(page);
  await button(page, 'Find clusters').click();
  await expect(heading(page, /belong together/)).toBeVisible();
});

test('a second tab says so and can take over; deleting asks first', async ({ page, context }, testInfo) => {
  await page.goto('/');
  await start(page, 'sort', await writeFolder(testInfo.outputPath('shapes'), await shapes(page, 2)));
  await embedded(page);

  const second = await context.newPage();
  await second.goto(page.url());
  await expect(heading(second, 'This project is open in another tab')).toBeVisible();
  await button(second, 'Use it here').click();
  await expect(heading(second, '4 images')).toBeVisible();
  await expect(heading(page, 'This project is open in another tab')).toBeVisible();
  await expect(ask(page, 'cluster')).rejects.toThrow(/no longer open/);

  await second.getByRole('link', { name: 'All projects' }).click();
  await button(second, 'Delete shapes').click();
  await button(second, 'Delete project').click();
  await expect(heading(second, 'Your projects')).toBeHidden();
  expect(await second.evaluate('indexedDB.databases()')).toEqual([]);
});
