import { ask, button, embedded, expect, expectAccessible, exportedRows, heading } from './harness.ts';
import { press, shownPaths, start, step, test, writeFolder } from './harness.ts';
import { shapes } from './shapes.ts';

test('a second collection starts from the first project, and its predictions stay predictions', async ({
  page,
}, testInfo) => {
  await page.goto('/');
  const all = Object.entries(await shapes(page, 30));
  const half = (name, rest) =>
    writeFolder(testInfo.outputPath(name), Object.fromEntries(all.filter((_, i) => i % 2 === rest)));
  await start(page, 'sort', await half('may', 0));
  await embedded(page);
  const folders = await ask(page, 'listFolders');
  await ask(
    page,
    'adoptFolders',
    folders.map(({ name }) => name),
  );

  await page.getByRole('link', { name: 'All projects' }).click();
  await button(page, 'Try a sample: drawn flukes').waitFor();
  await page.setInputFiles('input[name=folder]', await half('june', 1));
  await page.getByLabel('Earlier work to start from').selectOption({ index: 1 });
  await button(page, 'Sort images into groups').click();
  await button(page, /^Validate \d/).waitFor({ timeout: 60_000 });
  await step(page, 'Predict');
  await expect(heading(page, 'Predicted by “may”')).toBeVisible();
  await expect(page.getByRole('row')).toHaveCount(1 + folders.length);
  await expectAccessible(page);

  await press(page, 'Enter');
  const [, label] = (await heading(page, /belong with/).innerText()).match(/with (.*)\?/);
  const shown = await shownPaths(page);
  await press(page, 'a');
  const rows = await exportedRows(page);
  const validated = rows.filter((row) => row.seen === 'true');
  expect(validated.map((row) => `${row.label} ${row.object_id}`).sort()).toEqual(
    shown.map((path) => `${label} ${path}`).sort(),
  );
  const predicted = rows.filter((row) => row.predicted_label);
  expect(predicted.length).toBeGreaterThan(5);
  expect(predicted.filter((row) => row.label || !row.object_id.startsWith(`${row.predicted_label}/`))).toEqual([]);
});
