import { matchFew } from './flukes.ts';
import {
  ask,
  button,
  embedded,
  expect,
  expectAccessible,
  goTo,
  heading,
  press,
  settled,
  step,
  test,
  tile,
} from './harness.ts';
import { sortFew } from './shapes.ts';

/** Presses Tab until that control has the focus, and then Enter. */
async function tabTo(page, control) {
  await control.waitFor();
  for (let tabs = 0; !(await control.evaluate((element) => element === document.activeElement)); tabs++) {
    expect(tabs).toBeLessThan(80);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
}

const link = (page, name) => page.getByRole('navigation').getByRole('link', { name });

async function everyScreen(page, paths) {
  for (const path of paths) {
    await goTo(page, path);
    await page.getByRole('heading', { level: 1 }).waitFor();
    await settled(page);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await expectAccessible(page);
    }
  }
}

test('sorting by keyboard alone, and every screen of it, light and dark', { tag: '@slow' }, async ({ page }) => {
  await page.goto('/');
  await tabTo(page, button(page, 'Try a sample: drawn plankton'));
  await embedded(page);
  await expect(page.getByText('Baleen first describes every image')).toBeVisible();
  await page.keyboard.press('Enter');
  await heading(page, /belong together/).waitFor();
  await press(page, '?');
  await expect(page.getByRole('row', { name: 'Approve and flag F' })).toBeVisible();
  await expect(page.getByRole('row', { name: 'Select an image Space' })).toBeVisible();
  await press(page, 'Escape');
  const shown = await page.locator('[data-image]').count();
  for (const key of ['ArrowRight', ' ', 'n', 'e', 'g', 'g', 'Enter']) await press(page, key);
  expect(await ask(page, 'overview')).toMatchObject({ sorted: shown - 1, names: ['egg'] });
  await tabTo(page, link(page, 'Grow'));
  await heading(page, 'belong with egg').waitFor();
  await settled(page);
  await press(page, 'f');
  await tabTo(page, link(page, 'Results'));
  await button(page, 'Download CSV').waitFor();
  await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  expect((await ask(page, 'overview')).sorted).toBeGreaterThan(shown);

  await tabTo(page, link(page, 'Images'));
  await expect(page.getByText('Baleen first describes every image')).toBeHidden();
  const [{ id }] = await ask(page, 'listClusters');
  await everyScreen(page, [
    'images',
    'images/features',
    'cluster',
    'cluster/compare',
    'validate',
    'grow',
    'name',
    'audit',
    'audit/answer',
    'team',
    'export',
    'export/ecotaxa',
    'export/counts',
    'samples',
    `name/${id}`,
    'images/map',
  ]);
});

test('matching by keyboard alone, and every screen of it, light and dark', { tag: '@slow' }, async ({ page }) => {
  await page.goto('/');
  await tabTo(page, button(page, 'Try a sample: drawn flukes'));
  await heading(page, '31 photos').waitFor();
  await ask(page, 'setFinding', false);
  for (const name of ['Go on to matching', 'Find matches']) {
    await expect(button(page, name)).toBeEnabled();
    await page.keyboard.press('Enter');
  }
  await expect(page).toHaveURL(/review$/);
  await ask(page, 'finished', 'match');
  await heading(page, 'Same whale?').waitFor();
  await settled(page);
  await press(page, 's');
  await tabTo(page, link(page, 'Catalogue'));
  await tabTo(page, page.getByRole('link', { name: /Individual 1/ }));
  await expect(heading(page, 'Individual 1')).toBeVisible();
  const individual = page.url().split('/').slice(-2).join('/');
  await everyScreen(page, [
    'photos',
    'match',
    'review',
    'review/grid',
    'catalogue',
    'team',
    'export',
    'export/wildbook',
    'export/histories',
    individual,
  ]);
  await page.goto('/');
  await page.emulateMedia({ colorScheme: 'dark' });
  await button(page, /^Delete/).click();
  await expectAccessible(page);
});

test.describe('on a tablet', () => {
  test.use({ hasTouch: true, viewport: { width: 820, height: 1100 } });

  test('both jobs work by touch', async ({ page }) => {
    await page.goto('/');
    await sortFew(page);
    await tile(page, 0).tap();
    await button(page, 'Approve without the 1 selected').tap();
    await settled(page);
    await link(page, 'Grow').tap();
    await heading(page, /belong with/).waitFor();
    await settled(page);
    await button(page, 'Accept page').tap();
    await settled(page);
    expect((await ask(page, 'overview')).undo).toBe('grow');

    await page.getByRole('link', { name: 'All projects' }).tap();
    await matchFew(page, { finding: false });
    await button(page, /^Same/).tap();
    await step(page, 'Catalogue');
    await expect(heading(page, '1 individual seen more than once')).toBeVisible();
  });
});
