import { button, expect, heading } from './harness.ts';

/** The sample's names end in a letter for the whale. */
export const whaleOf = (path) => path.at(-5);
export const shownPair = (page) => page.locator('figcaption .path').allInnerTexts();

/** The drawn flukes as files, by name. */
export async function drawnFlukes(page) {
  await page.goto('/');
  await button(page, 'Try a sample: drawn flukes').click();
  await expect(heading(page, '31 photos')).toBeVisible();
  const photos = await page.evaluate(async () => {
    const { listPhotos, openPhoto } = window.baleen.commandsOf(location.hash.split('/')[2]);
    const read = async ({ image, path }) => [path, new Uint8Array(await (await openPhoto(image)).blob.arrayBuffer())];
    return Promise.all((await listPhotos()).map(read));
  });
  await page.getByRole('link', { name: 'All projects' }).click();
  return photos.map(([path, bytes]) => [path, Buffer.from(bytes)]);
}
