import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { button, expect, settled } from '../e2e/harness.ts';

const FOLDER = join(import.meta.dirname, '../../docs/pictures');
const WEBP_QUALITY = 80;
const MOST_BYTES = 100_000;

/** Dismisses the banners of a first visit, and waits until no message or job covers the screen. */
async function clearTheView(page) {
  // Banners show one at a time, and in this order.
  for (const name of ['Not now', 'Got it']) {
    // A dialog leaves the banner behind it out of the pointer's reach.
    if (await button(page, name).isVisible()) await button(page, name).dispatchEvent('click');
  }
  await page.mouse.move(0, 0);
  await expect(page.locator('[popover]')).toHaveCount(0);
  await expect(page.getByRole('progressbar')).toHaveCount(0);
}

/** Saves the screen as `docs/pictures/<name>.webp`. */
export async function takePicture(page, name) {
  await settled(page);
  await clearTheView(page);
  // Thumbnails outside a grid arrive with no sign that they are on their way.
  await page.waitForTimeout(1000);
  await page.waitForFunction(() => [...document.images].every((image) => image.complete));

  // Playwright's own screenshots are PNG or JPEG, which are several times as large.
  const client = await page.context().newCDPSession(page);
  const { data } = await client.send('Page.captureScreenshot', { format: 'webp', quality: WEBP_QUALITY });
  const picture = Buffer.from(data, 'base64');
  expect(picture.length, `bytes in ${name}.webp`).toBeLessThan(MOST_BYTES);
  await writeFile(join(FOLDER, `${name}.webp`), picture);
}
