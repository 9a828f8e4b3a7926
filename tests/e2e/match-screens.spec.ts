import { drawnFlukes, shownPair, whaleOf } from './flukes.ts';
import {
  ask,
  button,
  drop,
  expect,
  expectAccessible,
  heading,
  press,
  settled,
  start,
  step,
  test,
  writeFolder,
} from './harness.ts';
import { expectNoKeyHints, LAPTOP, PHONES, twice, visit, wholeInView } from './rooms.ts';

const dialogTitle = (page) => page.getByRole('dialog').getByRole('heading', { level: 2 }).innerText();
const time = async (page) => (await ask(page, 'overview')).time;

async function match(page) {
  await step(page, 'Match');
  await button(page, /^(Find matches|Match .*photo)/).click();
  await expect(page).toHaveURL(/review$/);
  await ask(page, 'finished', 'match');
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await heading(page, 'Same whale?').waitFor();
  await settled(page);
}

async function phones(page) {
  for (const size of PHONES) {
    await page.setViewportSize(size);
    await visit(page, 'review');
    expect(await wholeInView(page, '.pane')).toHaveLength(2);
    expect((await page.locator('.pane').first().boundingBox()).height).toBeGreaterThan(150);
    await visit(page, 'review/grid');
    const { length } = await wholeInView(page, '.cell');
    await expect(button(page, `Confirm ${length} pairs`)).toBeVisible();
    await expectNoKeyHints(page);
  }
  await page.setViewportSize(LAPTOP);
}

async function newPhoto(page, photo) {
  await visit(page, 'review');
  await twice(page, button(page, /^Same/));
  expect((await ask(page, 'overview')).verdicts).toBe(1);
  await step(page, 'Photos');
  await page.setInputFiles('input[name=files]', photo);
  await heading(page, '6 photos').waitFor();
  await ask(page, 'finished', 'import');
  await match(page);
  await expect.poll(() => shownPair(page)).toContain(photo.name);
}

async function dialogKeys(page) {
  const before = await time(page);
  await visit(page, 'catalogue');
  await page.getByRole('link', { name: /^Individual 1 / }).click();
  await button(page, /^Open /)
    .first()
    .click();
  const photo = await dialogTitle(page);
  await press(page, 'ArrowRight');
  await expect.poll(() => dialogTitle(page)).not.toBe(photo);
  await press(page, 'Escape');

  await visit(page, 'photos');
  await page.getByRole('listbox').getByRole('option').first().click();
  const cropped = await dialogTitle(page);
  await press(page, 'ArrowRight');
  await expect.poll(() => dialogTitle(page)).not.toBe(cropped);
  expect(await time(page)).toBe(before);
  await page.getByLabel('Rotate').click({ position: { x: 30, y: 8 } });
  await press(page, 's');
  await expect(page.getByRole('dialog')).toBeHidden();
}

async function manyPhotos(page) {
  const cards = page.getByRole('listbox').getByRole('option');
  await cards.nth(0).getByTitle('Select').click();
  await cards.nth(2).click({ modifiers: ['Shift'] });
  await press(page, 'd');
  await page.getByLabel('Place').fill('Fjord');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  const places = (await ask(page, 'listPhotos')).map(({ facts }) => facts.place ?? '');
  expect(places).toEqual(['Fjord', 'Fjord', 'Fjord', '', '', '']);
  await page.getByLabel('Order').selectOption('Sharpest first');
  await expect(cards.filter({ hasText: /Sharpness \d/ })).toHaveCount(6);
  await expect(button(page, 'Set 3 aside')).toBeVisible();
}

async function notes(page) {
  const { individuals } = await ask(page, 'listCatalogue');
  await page.setViewportSize(PHONES[1]);
  await visit(page, `catalogue/${individuals[0].crops[0].id}`);
  const field = page.getByLabel('Notes');
  expect((await field.boundingBox()).height).toBeGreaterThan(50);
  await field.fill('Scar on the left');
  await page.reload();
  await expect(field).toHaveValue('Scar on the left');
  await field.fill('Abandoned');
  await press(page, 'Escape');
  await expect(field).toHaveValue('Scar on the left');
  await field.fill('Scar on the right');
  await page.goBack();
  await page.goForward();
  await expect(field).toHaveValue('Scar on the right');
}

async function mergeAndSplit(page) {
  const listed = async () => (await ask(page, 'listIndividuals')).map(({ id, aliases }) => [id, ...aliases].join());
  const { unmatched } = await ask(page, 'listCatalogue');
  await ask(page, 'declareNew', unmatched[0].id, true);
  await page.setViewportSize(LAPTOP);
  await button(page, 'Merge with…').click();
  await button(page, /^Individual 2/).click();
  await expect(page.getByRole('dialog')).toContainText('The id 1 stays');
  await press(page, 'o');
  await press(page, 's');
  await expect.poll(listed).toEqual(['2,1']);

  await page.getByRole('checkbox', { name: unmatched[0].path }).check();
  await press(page, 's');
  await expect(page.getByRole('dialog')).toContainText(/Staying as 1.*with notes.*Leaving as 2/s);
  await press(page, 's');
  await expect.poll(listed).toEqual(['1', '2']);
}

async function identify(page, { name, buffer }, testInfo) {
  const folder = await writeFolder(testInfo.outputPath('asked'), { [name]: buffer });
  const before = await ask(page, 'overview');
  await page.setViewportSize(LAPTOP);
  await visit(page, 'identify');
  await drop(page, [`${folder}/${name}`]);
  await expect(page.getByText('This photo is not in the project.')).toBeVisible();
  await settled(page);
  expect(await ask(page, 'overview')).toMatchObject({ images: before.images, time: before.time });
  await press(page, 'a');
  await expect(button(page, 'New animal')).toBeEnabled();
  await expectAccessible(page);

  const shown = () => page.locator('[data-asked] img').evaluateAll((images) => images.map(({ alt }) => alt));
  await expect.poll(async () => (await shown()).map(whaleOf)).toEqual(['g', 'g']);
  const [, best] = await shown();
  await press(page, 'c');
  await page.getByRole('dialog').getByRole('button', { name: '2 photos' }).click();
  await expect.poll(async () => whaleOf((await shown()).at(-1))).not.toBe('g');
  const [, unflipped] = await shown();
  await press(page, 'ArrowRight');
  await expect.poll(shown).toEqual([name, expect.not.stringContaining(unflipped)]);
  const pair = await shown();
  const crop = page.url().split('/').at(-1);
  // The second S, and the T, come before the person can have seen the next photo.
  for (const key of 'sst') await page.keyboard.press(key);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await settled(page);
  expect((await ask(page, 'overview')).verdicts).toBe(before.verdicts + 1);
  expect((await ask(page, 'openCrop', crop)).verdicts).toMatchObject([{ other: { path: pair[1] }, verdict: 'same' }]);
  await press(page, 'u');
  await expect.poll(shown).toEqual([name, best]);
}

test('the matching screens decide only what the person did', async ({ page }, testInfo) => {
  const all = (await drawnFlukes(page)).map(([name, buffer]) => ({ name, buffer, mimeType: '' }));
  const of = (whale) => all.filter(({ name }) => whaleOf(name) === whale).slice(0, 2);
  const [known, resighting] = of('f');
  await start(page, 'match', [...of('e'), known, of('g')[0], of('h')[0]]);
  await button(page, 'Go on to matching').waitFor();
  await ask(page, 'setFinding', false);
  await match(page);

  await test.step('a phone has whole pairs, and confirms only those', () => phones(page));
  await test.step('a double click is one verdict, and a new photo’s match comes first', () =>
    newPhoto(page, resighting));
  await test.step('a dialog’s keys work at once, and after a slider', () => dialogKeys(page));
  await test.step('a run of photos gets one place, and stays selected in another order', () => manyPhotos(page));
  await test.step('notes outlast a reload and leaving the screen', () => notes(page));
  await test.step('a merge keeps the chosen id, and a split gives both back', () => mergeAndSplit(page));
  await test.step('a dropped photo is only asked about, and Same is a verdict on the two that are shown', () =>
    identify(page, of('g')[1], testInfo));
});
