import { ask, button, embedded, expect, heading, start, test, writeFolder } from './harness.ts';
import { shapes } from './shapes.ts';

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
  await expect(button(second, 'Back up everything')).toBeVisible();
  await button(second, 'Delete project').click();
  await expect(heading(second, 'Your projects')).toBeHidden();
  expect(await second.evaluate('indexedDB.databases()')).toEqual([]);
});
