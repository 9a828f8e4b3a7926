import { ask, button, embedded, expect, expectAccessible, heading, press, shownPaths, start, test } from './harness.ts';
import { shapesZip } from './shapes.ts';

test('the map keeps two kinds apart, shows them close up, and a lasso starts a cluster of one', async ({ page }) => {
  await page.goto('/');
  await start(page, 'sort', await shapesZip(page, 60));
  await embedded(page);
  await button(page, 'Map').click();
  const map = page.getByRole('img', { name: 'Map of the images' });
  await expect(map.getByText('Unsorted')).toBeVisible();

  // The two kinds lie at the two ends of the map's longer side, so one half holds just one.
  const leftStrip = [
    [0, 0],
    [0.1, 0],
    [0.1, 1],
    [0, 1],
  ];
  const atLeftEdge = Object.values(await ask(page, 'lassoed', leftStrip));
  const isWide = atLeftEdge.length > 0;
  const { x, y, width, height } = await map.boundingBox();
  const right = isWide ? width / 2 : width - 2;
  const bottom = isWide ? height - 2 : height / 2;
  await press(page, 'l');
  await page.mouse.move(x + 2, y + 2);
  await page.mouse.down();
  for (const [across, down] of [
    [right, 2],
    [right, bottom],
    [2, bottom],
  ])
    await page.mouse.move(x + across, y + down, { steps: 5 });
  await page.mouse.up();
  await expect(heading(page, '60 unsorted images from the map')).toBeVisible();
  expect(new Set((await shownPaths(page)).map((path) => path.split('/')[0])).size).toBe(1);
  await press(page, 'c');
  await expect(heading(page, /belong with/)).toBeVisible();
  expect((await ask(page, 'overview')).sorted).toBe(60);

  await page.goBack();
  await page.getByLabel('Colour by').selectOption('status');
  await expect(map.getByText('Sorted, seen')).toBeVisible();
  const thumbnails = await page.evaluate(async () => {
    const { drawMap } = window.baleen.commandsOf(location.hash.split('/')[2]);
    return (await drawMap({ x: 0, y: 0, k: 1600, width: 1600, height: 1600, colourBy: 'label' })).thumbnails;
  });
  await page.mouse.move(
    x + (width - height) / 2 + (height * thumbnails[0].x) / 1600,
    y + (height * thumbnails[0].y) / 1600,
  );
  await page.mouse.wheel(0, -900);
  await expect(map.locator('img').first()).toBeVisible();
});

test('the device test checks the kernels and the model, and times them', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('link', { name: 'Test this device' }).click();
  await button(page, 'Run the test').click();
  await expect(page.getByRole('row', { name: /Embedding specimens.* \d+ a second/ })).toBeVisible({ timeout: 90_000 });
  await expect(page.getByRole('row', { name: /on the processor right answers/ })).toHaveCount(2);
  await expectAccessible(page);
});
