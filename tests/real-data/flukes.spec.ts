import { unzipSync, zipSync } from 'fflate';
import { imageSize } from 'image-size';
import Papa from 'papaparse';
import { ask, button, download, expect, heading, start, step, test } from '../e2e/harness.ts';
import { readData } from './data.ts';

/** The same photo again, zoomed in a little, shifted, brighter and saved anew; or else mirrored. */
function retake(page, bytes, mirrored) {
  return page.evaluate(
    async ([bytes, mirrored]) => {
      const photo = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const pen = new OffscreenCanvas(photo.width, photo.height).getContext('2d');
      pen.filter = 'brightness(1.1)';
      pen.setTransform(...(mirrored ? [-1, 0, 0, 1, photo.width, 0] : [1.03, 0.01, -0.01, 1.03, -12, -9]));
      pen.drawImage(photo, 0, 0);
      return [
        ...new Uint8Array(await (await pen.canvas.convertToBlob({ type: 'image/jpeg', quality: 0.7 })).arrayBuffer()),
      ];
    },
    [[...bytes], mirrored],
  );
}

test('among 100 real photos, resightings lead, bursts are grouped and mirror images do not match', async ({ page }) => {
  const table = (name) =>
    Papa.parse(String(readData(`flukes/flukes-500-${name}.csv`)), { header: true, skipEmptyLines: true }).data;
  const truth = table('truth')
    .sort((a, b) => a.individual.localeCompare(b.individual))
    .slice(0, 100);
  const whales = new Map(truth.map(({ image, individual }) => [image, individual]));
  const files = unzipSync(readData('flukes/flukes-500.zip'), { filter: ({ name }) => whales.has(name) });
  const boxes = table('boxes').filter(({ image }) => whales.has(image));

  await page.goto('/');
  for (const [index, box] of boxes.slice(0, 16).entries()) {
    const mirrored = index % 2 === 1;
    const image = `${mirrored ? 'mirrored' : 'burst'}-${box.image}`;
    files[image] = Uint8Array.from(await retake(page, files[box.image], mirrored));
    whales.set(image, mirrored ? image : whales.get(box.image));
    const { width } = imageSize(files[image]);
    boxes.push({ ...box, image, ...(mirrored && { x0: width - box.x1, x1: width - box.x0 }) });
  }
  await start(page, 'match', [
    { name: 'slice.zip', mimeType: 'application/zip', buffer: Buffer.from(zipSync(files)) },
    { name: 'boxes.csv', mimeType: 'text/csv', buffer: Buffer.from(Papa.unparse(boxes)) },
  ]);
  await button(page, 'Go on to matching').click();
  await button(page, 'Find matches').click();
  await expect(heading(page, 'Same whale?')).toBeVisible({ timeout: 120_000 });
  await ask(page, 'finished', 'match');
  expect((await ask(page, 'overview')).uncropped).toBe(0);

  const paths = async (queue, count) =>
    (await ask(page, 'nextPairs', queue, count)).map(({ a, b }) => [a.path, b.path]);
  const bursts = await paths('bursts', 100);
  expect(bursts).toHaveLength(8);
  expect(bursts.filter(([a, b]) => a.replace('burst-', '') !== b.replace('burst-', ''))).toEqual([]);
  expect((await paths('best', 25)).filter(([a, b]) => whales.get(a) !== whales.get(b))).toEqual([]);

  expect((await paths('best', 10_000)).filter(([a, b]) => a.endsWith(b) || b.endsWith(a))).toEqual([]);

  await step(page, 'Export');
  const head = (await download(page, 'Download the run file')).split('\n', 25).map((line) => line.split(' '));
  expect(head.filter(([a, b]) => whales.get(a) !== whales.get(b) || a.endsWith(b) || b.endsWith(a))).toEqual([]);
});
