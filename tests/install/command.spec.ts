import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { serve } from '../../src/cli/serve.ts';
import { HOST, PORT } from '../../src/cli/site.ts';
import { button, embedded, expect, heading, test } from '../e2e/harness.ts';

test.setTimeout(600_000);
const root = resolve(import.meta.dirname, '../..');
const env = { ...process.env, BALEEN_WEIGHTS: process.env.BALEEN_WEIGHTS ?? join(root, 'models/weights') };
const npm = (cwd, ...words) =>
  execFileSync('npm', [...words, '--no-audit', '--no-fund', '--loglevel=error'], { cwd, env, encoding: 'utf8' });

const SOURCES = {
  'a packed file, with no network': (folder) => [
    '--offline',
    join(folder, npm(root, 'pack', '--pack-destination', folder).trim().split('\n').at(-1)),
  ],
  'a git URL': () => [`git+file://${root}`],
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from ${name}, the command serves the app and the sample runs`, async ({ page }) => {
    const folder = mkdtempSync(join(tmpdir(), 'baleen-install-'));
    npm(folder, 'install', '--prefix', folder, ...source(folder));
    const command = join(folder, 'node_modules/.bin/baleen');
    expect(spawnSync(command, ['--port'], { encoding: 'utf8' })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Usage'),
    });
    const running = spawn(command, { cwd: folder });
    try {
      expect(String(await once(running.stdout, 'data'))).toContain(`http://${HOST}:${PORT}/`);
      await page.goto(`http://${HOST}:${PORT}/`);
      await button(page, 'Try a sample: drawn plankton').click();
      await embedded(page);
      await button(page, 'Find clusters').click();
      await expect(heading(page, /belong together/)).toBeVisible();
    } finally {
      running.kill();
      rmSync(folder, { recursive: true });
    }
  });
}

test('only --lan listens beyond this machine', async () => {
  for (const [lan, address] of [
    [false, /^(127\.0\.0\.1|::1)$/],
    [true, /^(0\.0\.0\.0|::)$/],
  ]) {
    const server = await serve(0, { lan });
    expect(server.address().address).toMatch(address);
    server.close();
  }
});
