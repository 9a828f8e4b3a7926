import { range } from 'd3-array';
import { zipOf } from '../zips.ts';
import {
  ask,
  button,
  embedded,
  expect,
  heading,
  press,
  settled,
  start,
  test,
  tile,
  expectAccessible,
} from './harness.ts';
import { expectEndInView, expectNoKeyHints, LAPTOP, LONG_LABEL, PHONES, twice, visit, wholeInView } from './rooms.ts';
import { shapes, shapesZip } from './shapes.ts';

test.use({ hasTouch: true });

const time = async (page) => (await ask(page, 'overview')).time;
const titles = async (page) => (await ask(page, 'listClusters')).map(({ title }) => title);
const make = (page, selected, name) => ask(page, 'moveImages', { selected, seen: [], clicks: 1 }, undefined, name);
const nameField = (page) => page.getByLabel('Name', { exact: true });

async function doubleClicks(page) {
  await ask(page, 'cluster', { k: 10, smallestCore: 4 });
  await visit(page, 'validate');
  const before = await time(page);
  await twice(page, button(page, /^Approve$/));
  expect(await time(page)).toBe(before + 1);
  await twice(page, button(page, /^Approve$/), 'touch');
  expect(await time(page)).toBe(before + 2);
  await button(page, 'Skip').tap();
  await settled(page);
  await button(page, 'Skip').tap();
  await expect.poll(() => time(page)).toBe(before + 4);

  await visit(page, 'grow');
  await twice(page, button(page, 'Accept page'));
  expect(await time(page)).toBe(before + 5);
  await button(page, 'Accept up to here').click();
  await twice(page, tile(page, 0));
  expect(await time(page)).toBe(before + 6);
  await expect(page.locator('[aria-selected=true]')).toHaveCount(0);

  await button(page, 'Undo').click({ clickCount: 6 });
  await expect.poll(() => titles(page)).toEqual([LONG_LABEL, 'cross']);
}

async function typedNames(page) {
  await ask(page, 'cluster', { k: 2, smallestCore: 35 });
  await ask(page, 'learned');
  await visit(page, 'validate');
  await expect(button(page, /^Approve as/)).toBeVisible();
  await nameField(page).fill('half a na');
  await press(page, 'Escape');
  await expect(nameField(page)).toHaveValue('');
  await nameField(page).fill('mine');
  await button(page, 'Approve as mine').click();
  await settled(page);
  await expect(nameField(page)).toHaveValue('');
  expect(await titles(page)).toEqual([LONG_LABEL, 'cross', 'mine']);

  await visit(page, 'name');
  await page
    .getByLabel(/Name of cluster/)
    .first()
    .fill('half a na');
  await press(page, 'Escape');
  await page.getByLabel('Project name').fill('half a na');
  await press(page, 'Escape');
  await expect(page.getByLabel('Project name')).toHaveValue('shapes');
  expect(await titles(page)).toEqual([LONG_LABEL, 'cross', 'mine']);
  await ask(page, 'reverse', 'undo');
}

async function filters(page) {
  await visit(page, 'images');
  await button(page, 'Filter').click();
  await button(page, 'Add a filter').click();
  await page.getByLabel('Contains').fill('cross');
  await page.keyboard.press('Enter');
  await expect(heading(page, '5 of 100 images')).toBeVisible();
  await page.getByLabel('Filter by').focus();
  await page.getByLabel('Filter by').selectOption('size');
  await expect(heading(page, '100 of 100 images')).toBeVisible();
  await press(page, 't');
  await expect(button(page, 'True size')).toHaveAttribute('aria-pressed', 'true');
  await press(page, 't');
}

async function longLabels(page) {
  await visit(page, 'audit/sample');
  await expectEndInView(page.getByText(LONG_LABEL));
  await press(page, 'o');
  await expectEndInView(page.getByRole('dialog').getByText(LONG_LABEL));
  await press(page, 'Escape');
  await visit(page, 'images/map');
  await expectEndInView(page.getByText(LONG_LABEL));
}

async function phones(page) {
  await ask(page, 'cluster', { k: 2, smallestCore: 40 });
  const buffer = await zipOf(await shapes(page, 100, { first: 200 }));
  await visit(page, 'images');
  await page.setInputFiles('input[name=files]', { name: 'more.zip', mimeType: 'application/zip', buffer });
  await page.getByRole('progressbar', { name: 'Embedding' }).waitFor();
  await ask(page, 'pause', 'embed');
  const { id } = (await ask(page, 'listClusters'))[0];

  for (const size of PHONES) {
    await page.setViewportSize(size);
    for (const path of ['images', `grow/${id}`, 'validate']) {
      await visit(page, path);
      await expect(page.locator('[data-banner]:visible')).toHaveText(/Embedding.*1 of \d/s);
      const whole = await wholeInView(page, '[data-image]');
      const total = await page.locator('[data-image]').count();
      expect(whole.length, `whole tiles on ${path}`).toBeGreaterThanOrEqual(Math.min(10, total));
      await expectEndInView(page.getByRole('heading', { level: 1 }));
      await expectNoKeyHints(page);
    }
  }

  await page.setViewportSize(PHONES[0]);
  await visit(page, 'validate');
  await expect(button(page, /^Show \d+ more/)).toBeVisible();
  const before = await ask(page, 'overview');
  const shown = new Set();
  while ((await time(page)) === before.time) {
    // Tiles take no pointer for a moment after a scroll.
    await expect.poll(() => wholeInView(page, '[data-image]')).not.toEqual([]);
    for (const image of await wholeInView(page, '[data-image]')) shown.add(image);
    await press(page, 'a');
  }
  expect((await ask(page, 'overview')).sorted - before.sorted).toBe(shown.size);

  await page.setViewportSize(LAPTOP);
  await visit(page, 'validate');
  await press(page, 'a');
  expect(await time(page)).toBe(before.time + 2);
}

async function appearance(page) {
  await ask(page, 'cluster', { k: 2, smallestCore: 40 });
  await visit(page, 'images');
  await button(page, 'Appearance of the images').click();
  await page.getByLabel('Tile size').selectOption('Largest');
  await page.getByLabel('Invert').check();
  await expectAccessible(page);
  await page.reload();
  await visit(page, 'validate');
  await expect(tile(page, 0).locator('span').first()).toHaveCSS('filter', 'invert(1)');
  const unshown = await button(page, /^Show \d+ more/).innerText();

  // Small tiles that were only tried, behind the dialog, have not been shown.
  await button(page, 'Appearance of the images').click();
  await page.getByLabel('Tile size').selectOption('Small');
  await settled(page);
  await page.getByLabel('Tile size').selectOption('Largest');
  await press(page, 'Escape');
  expect(await button(page, /^Show \d+ more/).innerText()).toBe(unshown);

  await button(page, 'Appearance of the images').click();
  await button(page, 'Reset').click();
  await press(page, 'Escape');
  await expect(button(page, /^Show \d+ more/)).toBeHidden();
}

async function tree(page) {
  for (const image of range(0, 90, 2)) {
    const id = await make(page, [image], `kind ${image}`);
    if (image % 4 === 0) await ask(page, 'groupNodes', [id], `branch ${image}`);
  }
  await visit(page, 'name');
  await page.locator('.tree').evaluate((tree) => (tree.scrollTop = 0.8 * tree.scrollHeight));
  await settled(page);
  const gaps = await page.locator('div[data-node]').evaluateAll((rows) => {
    const middle = ({ top, bottom }) => (top + bottom) / 2;
    const dotOf = (row) => document.querySelector(`g[data-node="${row.dataset.node}"]`);
    return rows.map((row) =>
      Math.abs(middle(row.getBoundingClientRect()) - middle(dotOf(row).getBoundingClientRect())),
    );
  });
  expect(gaps.length).toBeGreaterThan(3);
  expect(Math.max(...gaps)).toBeLessThan(1);

  const [from, onto] = await wholeInView(page, 'div.cluster');
  const middleOf = async (id) => {
    const { y, height } = await page.locator(`div[data-node="${id}"]`).boundingBox();
    return y + height / 2;
  };
  const { x, width } = await page.locator(`g[data-node="${from}"]`).boundingBox();
  await page.mouse.move(x + width / 2, await middleOf(from));
  await page.mouse.down();
  await page.mouse.move(x + width / 2, await middleOf(onto), { steps: 3 });
  await page.mouse.up();
  await settled(page);
  const ids = (await ask(page, 'listClusters')).map(({ id }) => id);
  expect(ids).toContain(onto);
  expect(ids).not.toContain(from);

  const before = await time(page);
  await page.locator('g.fork').first().dispatchEvent('pointerdown', { button: 0 });
  await page.mouse.up();
  await press(page, 'm');
  const question = await heading(page, /^Merge \d+ clusters into one\?/).innerText();
  const merged = Number(question.match(/\d+/)[0]);
  expect(merged).toBeGreaterThan(1);
  expect(await time(page)).toBe(before);
  await press(page, 'Enter');
  expect(await titles(page)).toHaveLength(ids.length - merged + 1);
}

test('the sorting screens decide only what the person did', async ({ page }) => {
  await page.goto('/');
  await start(page, 'sort', await shapesZip(page, 50));
  await embedded(page);
  await make(page, range(5), LONG_LABEL);
  await make(page, range(50, 55), 'cross');

  await test.step('a typed name beats a suggested one, and Escape abandons it', () => typedNames(page));
  await test.step('a double click or tap counts once, except on Undo', () => doubleClicks(page));
  await test.step('a changed filter forgets its text, and gives the keys back', () => filters(page));
  await test.step('a long label keeps its end', () => longLabels(page));
  await test.step('the appearance is remembered, and trying a size shows nothing', () => appearance(page));
  await test.step('a phone has whole tiles, and accepts only those that it showed', () => phones(page));
  await test.step('the tree keeps dots on their rows, and asks before merging all', () => tree(page));
});
