import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  ask,
  button,
  drop,
  embedded,
  expect,
  exportedRows,
  heading,
  press,
  saved,
  settled,
  start,
  step,
  test,
  writeFolder,
} from './harness.ts';
import { shapes, sortFew } from './shapes.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures');
const goHome = (page) => page.getByRole('link', { name: 'All projects' }).click();

/** The picker needs a person, so a real folder of the origin's own stands in for the chosen one. */
const PICK_OWN_FOLDER = `window.showDirectoryPicker = async () =>
  (await navigator.storage.getDirectory()).getDirectoryHandle('Safe', { create: true })`;

async function backupsInFolder(page) {
  const files = await page.evaluate(async () => {
    const found = [];
    for await (const handle of (await window.showDirectoryPicker()).values())
      if (handle.name.endsWith('.baleen-backup'))
        found.push([handle.name, new Uint8Array(await (await handle.getFile()).arrayBuffer()).toBase64()]);
    return found.filter(([, content]) => content).sort();
  });
  return files.map(([name, content]) => ({ name, mimeType: '', buffer: Buffer.from(content, 'base64') }));
}

test('a folder is asked for once, and gets dated backups by itself that restore with their images', async ({
  page,
}, testInfo) => {
  await page.addInitScript(PICK_OWN_FOLDER);
  await page.goto('/');
  await sortFew(page);
  await button(page, 'Keep backups in a folder').click();
  await expect.poll(() => backupsInFolder(page)).toHaveLength(1);

  await press(page, 'a');
  const rows = await exportedRows(page);
  await goHome(page);
  await expect.poll(() => backupsInFolder(page)).toHaveLength(2);
  await expect(page.getByText('Decisions backed up')).toBeVisible();

  const { name, buffer } = (await backupsInFolder(page)).at(-1);
  expect(name).toMatch(/^shapes decisions \d{4}-\d\d-\d\d /);
  const folder = await writeFolder(testInfo.outputPath('shapes'), await shapes(page, 12));
  const backup = `${await writeFolder(testInfo.outputPath('kept'), { [name]: buffer })}/${name}`;
  await drop(page, [backup]);
  await expect(page.getByText(/decisions are waiting for \d+ images/)).toBeVisible();
  await goHome(page);
  await drop(page, [folder, backup]);
  await button(page, 'Restore it and add the files').click();
  await embedded(page);
  await expect(page.getByText(/decisions are waiting/)).toBeHidden();
  const labelled = (all) => all.map(({ object_id, cluster }) => `${object_id} ${cluster}`).sort();
  expect(labelled(await exportedRows(page))).toEqual(labelled(rows));
  await expect(button(page, 'Keep backups in a folder')).toBeHidden();
});

test('with no folder an hour’s work asks for a backup, and a project that was left is free for another tab', async ({
  page,
  context,
}) => {
  await page.addInitScript('delete window.showDirectoryPicker');
  await page.clock.install();
  await page.goto('/');
  await sortFew(page);
  const reminder = page.getByText('Over an hour of your work has no backup');
  await page.clock.fastForward('55:00');
  await expect(reminder).toBeHidden();
  await page.clock.fastForward('06:00');
  await expect(reminder).toBeVisible();
  await saved(page, 'Download one now');
  await expect(reminder).toBeHidden();

  const address = page.url();
  await goHome(page);
  await button(page, 'Delete shapes').click();
  await saved(page, 'Back up everything');
  await button(page, 'Keep it').click();
  await expect(page.getByText(/· Backed up/)).toBeVisible();

  const second = await context.newPage();
  await second.goto(address);
  await expect(heading(second, /belong together/)).toBeVisible();
  await page.getByRole('link', { name: /shapes/ }).click();
  await expect(heading(page, 'This project is open in another tab')).toBeVisible();
});

test('a small image of many bytes is drawn, names get their encoding, and a damaged verdict file is named', async ({
  page,
  context,
}, testInfo) => {
  await page.goto('/');
  await start(page, 'sort', [`${FIXTURES}/images/grainy_400x300.png`]);
  await embedded(page);
  await expect(page.locator('[data-image] img')).toHaveJSProperty('naturalWidth', 400);

  await drop(page, [`${FIXTURES}/zips/haul_cp932.zip`]);
  await page.getByRole('combobox', { name: /names in “haul_cp932.zip”/ }).selectOption('shift_jis');
  await expect(page.getByText('It then reads: カイアシ類')).toBeVisible();
  await button(page, /^Import/).click();
  await heading(page, '3 images').waitFor();
  await settled(page);
  await ask(page, 'adoptFolders', ['カイアシ類']);
  expect((await exportedRows(page)).map(({ label }) => label)).toContain('カイアシ類');

  await step(page, 'Team');
  await page.getByLabel('Your name').fill('Helper');
  const own = JSON.parse(await readFile(await saved(page, 'Download my labels'), 'utf8'));
  const files = {
    'bad.baleen-verdicts': '{"format',
    'good.baleen-verdicts': JSON.stringify({ ...own, device: 'other' }),
  };
  const folder = await writeFolder(testInfo.outputPath('verdicts'), files);
  await drop(
    page,
    Object.keys(files).map((name) => `${folder}/${name}`),
  );
  await expect(page.getByRole('row', { name: 'Helper' })).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('“bad.baleen-verdicts” was not merged');

  await goHome(page);
  const opened = context.waitForEvent('page');
  await page.getByRole('link', { name: 'Licences' }).click();
  await (await opened).waitForLoadState();
  const notices = await (await opened).locator('body').innerText();
  const titles = notices.match(/^.*(?=\nLicence: )/gm).join(', ');
  for (const name of [
    'libheif',
    'libde265',
    'exifreader',
    'h5wasm',
    'timm/resnet18',
    'facebook/dinov2',
    'workbox-core',
  ])
    expect(titles).toContain(name);
  for (const text of ['GNU LESSER GENERAL PUBLIC LICENSE', 'Mozilla Public License', 'The HDF Group', 'Apache License'])
    expect(notices.includes(text), `the notices hold “${text}”`).toBe(true);
});
