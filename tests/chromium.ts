import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from '@playwright/test';
import which from 'which';

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const found = process.env.BALEEN_CHROMIUM ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (found) return found;
  if (!existsSync(chromium.executablePath())) {
    const cli = createRequire(import.meta.url).resolve('@playwright/test/cli');
    execFileSync(process.execPath, [cli, 'install', 'chromium'], { stdio: ['ignore', 2, 2] });
  }
  return chromium.executablePath();
}

export const launchOptions = {
  executablePath: findChromium(),
  args: [
    // Without a GPU this gives a software adapter, so every shader still executes.
    '--enable-unsafe-webgpu',
    // A name for this machine that the browser does not trust, as it would not a workshop's address.
    '--host-resolver-rules=MAP workshop.test localhost',
    '--no-proxy-server',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
};
