import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { serve } from '../../src/cli/serve.ts';
import { launchOptions } from '../chromium.ts';

/** The production build in headless Chromium with a new on-disk profile, and an empty project on its first screen. */
export async function openApp(compute, kind = 'sort') {
  const server = await serve(0);
  const profile = await mkdtemp(join(tmpdir(), 'baleen-'));
  const context = await chromium.launchPersistentContext(profile, launchOptions);
  const page = await context.newPage();
  page.setDefaultTimeout(0);
  await page.goto(`http://localhost:${server.address().port}/${compute ? `?compute=${compute}` : ''}`);
  // Storing the app for offline use would otherwise compete with the job.
  await page.getByText('Ready to work offline').waitFor();
  await page.evaluate(`baleen.createProject('Benchmark', '${kind}').then((id) => {
    window.commands = baleen.benchmarkCommandsOf(id);
    location.hash = '/project/' + id;
  })`);
  await page.getByRole('button', { name: 'Choose a folder' }).waitFor();

  /** The commands that the screens call, and those that give intermediate results. */
  const call = (name, ...rest) => page.evaluate(([name, rest]) => window.commands[name](...rest), [name, rest]);

  const dialog = page.getByRole('dialog');
  const problem = page.locator('[popover][role=alert] span');
  const reading = page.getByText('Reading', { exact: true });

  /** Choosing an encoding for a zip can bring more files that need one. */
  async function chooseEncoding(encoding) {
    const menus = dialog.getByRole('combobox').filter({ has: page.locator(`option[value="${encoding}"]`) });
    for (let i = 0; i < (await menus.count()); i++) {
      await menus.nth(i).selectOption(encoding);
      await dialog.locator('[aria-busy=false]').waitFor();
    }
  }

  /** Waits until a drop has been handed over, and gives each dialog on the way its default answer. */
  async function answerDialogs(encoding) {
    for (;;) {
      await dialog
        .or(page.locator('body', { hasNot: reading }))
        .first()
        .waitFor();
      if (!(await dialog.isVisible())) break;
      if (encoding) await chooseEncoding(encoding);
      const open = await dialog.elementHandle();
      await dialog.locator('button.primary').click();
      await open.waitForElementState('hidden');
    }
    if (await problem.count()) throw new Error(await problem.innerText());
  }

  /** A picker takes one folder, or any number of files. */
  async function picksOf(inputs) {
    const folders = [];
    const files = [];
    for (const input of inputs) ((await stat(input)).isDirectory() ? folders : files).push(input);
    await page.evaluate(`addEventListener('change', () => (window.pickedAt ??= Date.now()), true)`);
    return [...folders.map((folder) => ['folder', folder]), ...(files.length > 0 ? [['files', files]] : [])];
  }

  return {
    page,
    call,

    /** Hands each folder, then the files together, to the app's pickers. Resolves to when the first arrived. */
    async pick(inputs, encoding) {
      const picks = await picksOf(inputs);
      for (const [picker, paths] of picks) {
        await page.setInputFiles(`input[name=${picker}]`, paths);
        await answerDialogs(encoding);
        if (picks.length > 1) await call('finished', 'import');
      }
      return page.evaluate('window.pickedAt');
    },

    /** Gives a backup to the first screen, and goes on in the project that it makes. */
    async restore(inputs, encoding) {
      const [[picker, paths]] = await picksOf(inputs);
      await page.getByRole('link', { name: 'All projects' }).click();
      await page.getByText('Try a sample').first().waitFor();
      await page.setInputFiles(`input[name=${picker}]`, paths);
      const opened = page.getByRole('navigation').or(problem);
      await opened.or(dialog).first().waitFor();
      await answerDialogs(encoding);
      await opened.first().waitFor();
      await answerDialogs(encoding);
      await page.evaluate(`void (window.commands = baleen.benchmarkCommandsOf(location.hash.split('/')[2]))`);
      return page.evaluate('window.pickedAt');
    },

    /** Opens the first step afresh, and waits for its import report. */
    async showImages() {
      const steps = page.getByRole('navigation').getByRole('link');
      await steps.and(page.locator('[href$="/export"], [href$="/results"]')).first().click();
      await page.locator('[data-import-report]').waitFor({ state: 'detached' });
      await steps.first().click();
      await page.locator('[data-import-report][aria-busy=false]').waitFor({ state: 'attached' });
    },

    /** Makes files from disk available to the page, by name, as `given`. */
    async give(paths) {
      await page.evaluate(
        `document.body.insertAdjacentHTML('beforeend', '<input type=file multiple hidden id=giving>')`,
      );
      await page.setInputFiles('#giving', paths);
      await page.evaluate(
        `window.given = Object.fromEntries([...giving.files].map((file) => [file.name, file])); giving.remove()`,
      );
    },

    /** Saves the files, by name, that an expression in the page resolves to. */
    async save(expression, folder) {
      for (const name of await page.evaluate(`(async () => Object.keys((window.saving = await ${expression})))()`)) {
        const download = page.waitForEvent('download');
        await page.evaluate((name) => {
          Object.assign(document.createElement('a'), {
            href: URL.createObjectURL(window.saving[name]),
            download: name,
          }).click();
        }, name);
        await (await download).saveAs(join(folder, name));
      }
    },

    async close() {
      await context.close();
      server.close();
      await rm(profile, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
