import {
  ask,
  button,
  embedded,
  expect,
  expectAccessible,
  exportedRows,
  heading,
  press,
  settled,
  shownPaths,
  step,
  start,
  test,
  tile,
  writeFolder,
} from './harness.ts';
import { shapes } from './shapes.ts';

const selected = (page) => page.locator('[data-position][aria-selected=true]');
const sizes = async (page) => (await ask(page, 'listClusters')).map(({ name, size }) => `${name}:${size}`);

async function openShapes(page, testInfo) {
  await page.goto('/');
  await start(page, 'sort', await writeFolder(testInfo.outputPath('shapes'), await shapes(page, 20)));
  await embedded(page);
}

async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

test('clusters are opened, split, moved between, merged, renamed and dissolved', async ({ page }, testInfo) => {
  await openShapes(page, testInfo);
  await button(page, 'Use folder names').click();
  await button(page, 'Label 40 images').click();
  await step(page, 'Name');
  await page.getByRole('link', { name: 'Open ring' }).click();
  const paths = await shownPaths(page);

  await tile(page, 0).click();
  await tile(page, 3).click({ modifiers: ['Shift'] });
  await expect(selected(page)).toHaveCount(4);
  await press(page, 's');
  expect(await sizes(page)).toEqual(['cross:20', 'ring:16', ':4']);

  const from = await middleOf(tile(page, 0));
  const to = await middleOf(tile(page, 2));
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 5 });
  await page.mouse.up();
  await expect(selected(page)).toHaveCount(3);
  await press(page, 'm');
  await page.getByRole('dialog').getByRole('button', { name: /cross/ }).click();
  await expect.poll(() => sizes(page)).toEqual(['cross:23', 'ring:13', ':4']);
  await settled(page);

  for (const key of ['ArrowRight', 'ArrowRight', 'Space']) await press(page, key);
  await expect(tile(page, 1)).toHaveAttribute('aria-selected', 'true');
  await press(page, 'x');
  await press(page, 'm');
  await page.getByRole('dialog').getByRole('searchbox').fill('3');
  await expect(page.getByRole('dialog').getByRole('button', { name: /image/ })).toHaveCount(1);
  await page.keyboard.press('Enter');
  await expect.poll(() => sizes(page)).toEqual(['cross:23', 'ring:16']);

  await expect(page).toHaveURL(/name\/.+/);
  await expect(page.getByText('16 images, the least typical first')).toBeVisible();
  await page.getByLabel('Name', { exact: true }).fill('<i>ring</i>');
  await page.keyboard.press('Enter');
  await expect(heading(page, '<i>ring</i>')).toBeVisible();
  await press(page, 'd');
  await expect(heading(page, '1 cluster')).toBeVisible();
  await press(page, 'Control+z');
  const rows = await exportedRows(page);
  expect(rows.find((row) => row.object_id === paths[0])).toMatchObject({
    label: '<i>ring</i>',
    cluster: '3',
    seen: 'true',
  });
  expect(rows.filter(({ cluster }) => !cluster)).toHaveLength(1);
});

test('a cluster starts from one zoomed image, and later grows into added images', async ({ page }, testInfo) => {
  await openShapes(page, testInfo);
  const position = (await shownPaths(page)).findIndex((path) => path.startsWith('ring/'));
  await tile(page, position).hover();
  await press(page, 'z');
  await expect(page.getByRole('dialog')).toContainText('64 × 64 px · unsorted');
  await press(page, 'c');
  await expect(heading(page, /belong with Cluster 1/)).toBeVisible();
  await press(page, 'f');
  expect((await shownPaths(page)).map((path) => path[0]).join('')).toBe('rrrrrrrrrc');
  await tile(page, 9).click();
  await press(page, 'f');
  await press(page, 'j');
  await expect(page.getByText('Added 19 images to Cluster 1. Ranking again')).toBeVisible();
  await press(page, 'j');
  await ask(page, 'learned');
  expect((await ask(page, 'overview')).toGrow).toBe(0);
  await expect(heading(page, 'No clusters are waiting to grow')).toBeVisible();

  await step(page, 'Images');
  await page.setInputFiles(
    'input[name=folder]',
    await writeFolder(testInfo.outputPath('more'), await shapes(page, 10, { first: 100 })),
  );
  await expect(heading(page, '60 images')).toBeVisible();
  await embedded(page);
  await ask(page, 'learned');
  await button(page, 'Grow 1 cluster').click();
  await expect(heading(page, /belong with Cluster 1/)).toBeVisible();
  expect((await shownPaths(page)).sort()).toEqual(Array.from({ length: 10 }, (_, i) => `ring/${100 + i}.png`));
});

test.describe('on a tablet', () => {
  test.use({ hasTouch: true, viewport: { width: 820, height: 1100 } });

  test('a tap and a sideways swipe select, and only the selected are kept', async ({ page }, testInfo) => {
    await openShapes(page, testInfo);
    await ask(page, 'cluster', { k: 2, smallestCore: 9 });
    await button(page, 'Validate 2 clusters').tap();
    await expect(heading(page, /these 9 images/)).toBeVisible();
    const paths = await shownPaths(page);
    await tile(page, 8).tap();

    const client = await page.context().newCDPSession(page);
    const from = await middleOf(tile(page, 0));
    const to = await middleOf(tile(page, 1));
    await client.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [from] });
    for (const share of [0.2, 0.6, 1]) {
      await client.send('Input.dispatchTouchEvent', {
        type: 'touchMove',
        touchPoints: [{ x: from.x + share * (to.x - from.x), y: from.y }],
      });
    }
    // A finger lifted at speed is a fling, and the next tap would only stop it.
    await page.waitForTimeout(200);
    await client.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect(selected(page)).toHaveCount(3);
    await button(page, 'Keep only selected').tap();
    await settled(page);
    const kept = (await exportedRows(page)).filter(({ cluster }) => cluster).map((row) => row.object_id);
    expect(kept.sort()).toEqual([paths[0], paths[1], paths[8]].sort());
  });
});

test('images are labelled by typing, on any grid, and the tree counts them', async ({ page }, testInfo) => {
  await openShapes(page, testInfo);
  async function labelAs(text, ...positions) {
    for (const position of positions) await tile(page, position).click();
    await page.keyboard.press('l');
    await page.getByRole('combobox', { name: 'Label' }).fill(text);
    await press(page, 'Enter');
    await expect(page.getByText(/^Labelled \d/)).toBeVisible();
  }
  await labelAs('Shapes/100% odd', 0, 1);

  await step(page, 'Grow');
  await settled(page);
  const offered = await shownPaths(page);
  await labelAs('bubble', 0);
  await expect(heading(page, 'Do these belong with Shapes/100% odd?')).toBeVisible();
  expect(await shownPaths(page)).toEqual(offered.slice(1));

  await step(page, 'Tree');
  await expect(page.getByRole('link', { name: /bubble/ })).toContainText('1 validated, 0 predicted');
  await expectAccessible(page);
  await page.getByRole('link', { name: /100% odd/ }).click();
  await expect(page.locator('[data-image] img')).toHaveCount(2);
  await labelAs('BUBBLE', 0);
  await expect(page.locator('[data-image]')).toHaveCount(1);
  expect(await sizes(page)).toEqual(['100% odd:1', 'bubble:2']);
});
