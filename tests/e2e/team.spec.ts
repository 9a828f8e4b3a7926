import { readFile, writeFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import Papa from 'papaparse';
import { matchFew, shownPair, whaleOf } from './flukes.ts';
import { ask, button, download, drop, expect, expectAccessible, heading, press, saved, step, test } from './harness.ts';

test('a curator deals packs, two volunteers disagree offline, and the curator settles it', async ({
  page,
  openProfile,
}, testInfo) => {
  await matchFew(page, { whales: 'efghk', finding: false });
  await step(page, 'Team');
  await page.getByLabel('pairs', { exact: true }).fill('2');
  const packs = Object.values(unzipSync(await readFile(await saved(page, 'Download the packs'))));
  expect(packs).toHaveLength(2);

  // The four best pairs are all true. The first volunteer says so, and the second denies every one.
  const returned = [];
  const volunteers = [
    { person: 'First', key: 's' },
    { person: 'Second', key: 'd' },
  ];
  for (const [i, { person, key }] of volunteers.entries()) {
    const context = await openProfile(person, { serviceWorkers: 'allow' });
    const own = await context.newPage();
    await own.goto('/');
    await expect(own.getByText('Ready to work offline')).toBeVisible();
    await context.setOffline(true);
    await writeFile(testInfo.outputPath(`${i}.baleen-pack`), packs[i]);
    await drop(own, [testInfo.outputPath(`${i}.baleen-pack`)]);
    await own.getByLabel('Your name').fill(person);
    await button(own, 'Start').click();
    for (let pair = 0; pair < 3; pair++) {
      await expect(heading(own, 'Same whale?')).toBeVisible();
      await expect(own.getByText(`${pair} judged`)).toBeVisible();
      await press(own, key);
    }
    await expect(heading(own, 'That was the last pair')).toBeVisible();
    await expectAccessible(own);
    returned.push(await saved(own, 'Download my answers'));
    await context.close();
  }

  await drop(page, [returned[1], returned[0], returned[1]]);
  for (const name of ['First', 'Second'])
    await expect(page.getByRole('row', { name }).getByRole('cell')).toHaveText(['3', '–', '0% of 2']);
  await expectAccessible(page);
  expect((await ask(page, 'overview')).verdicts).toBe(0);

  await button(page, 'Settle 2 pairs').click();
  await expect(page.getByText(/First: Same · Second: Different|Second: Different · First: Same/)).toBeVisible();
  const [a, b] = await shownPair(page);
  expect(whaleOf(a)).toBe(whaleOf(b));
  await press(page, 's');
  await step(page, 'Team');
  await expect(page.getByRole('row', { name: 'First' }).getByRole('cell').nth(1)).toHaveText('100% of 1');
  await button(page, /Accept [12] undisputed/).click();

  await step(page, 'Export');
  const log = Papa.parse(await download(page, 'Verdict log'), { header: true, skipEmptyLines: true }).data;
  expect(log[0]).toMatchObject({ image_a: a, image_b: b, decision: 'match', reviewer: 'curator' });
  expect(log.length).toBeGreaterThan(1);
  for (const { reviewer, decision } of log.slice(1))
    expect(decision).toBe({ First: 'match', Second: 'nomatch' }[reviewer]);
});
