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
    window.commands = baleen.commandsOf(id);
    location.hash = '/project/' + id;
  })`);
  await page.getByRole('button', { name: 'Choose a folder' }).waitFor();

  /** The same commands that the screens call. */
  const call = (name, ...rest) => page.evaluate(([name, rest]) => window.commands[name](...rest), [name, rest]);

  return {
    page,
    call,

    /** Hands each folder, then the files together, to the app's pickers. Resolves to when the first arrived. */
    async pick(inputs, encoding) {
      const folders = [];
      const files = [];
      for (const input of inputs) ((await stat(input)).isDirectory() ? folders : files).push(input);
      const picks = [...folders.map((folder) => ['folder', folder]), ...(files.length > 0 ? [['files', files]] : [])];
      await page.evaluate(`addEventListener('change', () => (window.pickedAt ??= Date.now()), true)`);
      for (const [picker, paths] of picks) {
        await page.setInputFiles(`input[name=${picker}]`, paths);
        const [reading, confirm] = [
          page.getByText('Reading', { exact: true }),
          page.getByRole('button', { name: 'Import', exact: true }),
        ];
        await Promise.race([reading.waitFor({ state: 'hidden' }), confirm.waitFor().catch(() => undefined)]);
        if (await confirm.isVisible()) {
          const choice = page.getByRole('dialog').getByRole('combobox');
          if (encoding && encoding !== 'utf-8' && (await choice.count()))
            await choice.selectOption(encoding, { timeout: 5000 });
          await confirm.click();
          await reading.waitFor({ state: 'hidden' });
        }
        const problem = page.locator('[popover][role=alert] span');
        if (await problem.count()) throw new Error(await problem.innerText());
        if (picks.length > 1) await call('finished', 'import');
      }
      return page.evaluate('window.pickedAt');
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
