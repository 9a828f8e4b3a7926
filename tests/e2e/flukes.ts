import { ask, button, expect, heading, settled, start } from './harness.ts';

/** The sample's names end in a letter for the whale. */
export const whaleOf = (path) => path.at(-5);
export const shownPair = (page) => page.locator('figcaption .path').allInnerTexts();

/** The drawn flukes as files, by name. */
export async function drawnFlukes(page) {
  if (!page.url().startsWith('http')) await page.goto('/');
  await button(page, 'Try a sample: drawn flukes').click();
  await expect(heading(page, '31 photos')).toBeVisible();
  await ask(page, 'setFinding', false);
  const photos = await page.evaluate(async () => {
    const { listPhotos, openPhoto } = window.baleen.commandsOf(location.hash.split('/')[2]);
    const read = async ({ image, path }) => [
      path,
      new Uint8Array(await (await openPhoto(image)).blob.arrayBuffer()).toBase64(),
    ];
    return Promise.all((await listPhotos()).map(read));
  });
  await page.getByRole('link', { name: 'All projects' }).click();
  return photos.map(([path, text]) => [path, Buffer.from(text, 'base64')]);
}

/** From the first screen to the first pair of the photos of some of the sample's whales. */
export async function matchFew(page, { whales = 'ef', finding = true } = {}) {
  const photos = (await drawnFlukes(page)).filter(([path]) => whales.includes(whaleOf(path)));
  await start(
    page,
    'match',
    photos.map(([name, buffer]) => ({ name, buffer, mimeType: '' })),
  );
  await button(page, 'Go on to matching').waitFor();
  if (!finding) await ask(page, 'setFinding', false);
  await button(page, 'Go on to matching').click();
  await button(page, 'Find matches').click();
  await expect(page).toHaveURL(/review$/);
  await ask(page, 'finished', 'match');
  await heading(page, 'Same whale?').waitFor();
  await settled(page);
}
