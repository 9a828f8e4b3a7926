import { poolingModel } from '../onnx.ts';
import {
  ask,
  button,
  download,
  embedded,
  expect,
  expectAccessible,
  heading,
  press,
  start,
  step,
  test,
  writeFolder,
} from './harness.ts';
import { shapes } from './shapes.ts';

const file = (name, bytes) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });

async function started(page, folder, count) {
  await page.goto('/');
  await start(page, 'sort', await writeFolder(folder, await shapes(page, count)));
  await embedded(page);
}

test('a head is trained, saved, and used in another project', async ({ page }, testInfo) => {
  await started(page, testInfo.outputPath('first'), 12);
  await step(page, 'Models');
  await expect(page.getByLabel('Kind of image')).toContainText(/DINOv2 · about \d+ s/);
  await expectAccessible(page);
  await button(page, 'Train a head').click();
  await button(page, 'Cancel').click();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await page.getByLabel('Reduction').selectOption('multi');
  await button(page, 'Train a head').click();
  await expect(page.getByText('In use: self-supervised, trained on 24 images')).toBeVisible({ timeout: 60_000 });
  const saved = await download(page, 'Save it as a file');

  await started(page, testInfo.outputPath('second'), 4);
  await page.setInputFiles('input[name=files]', file('first.baleen-head', saved));
  await button(page, 'Use this head').click();
  await expect.poll(() => ask(page, 'overview')).toMatchObject({ head: { images: 24 }, images: 8 });
  await button(page, 'Find clusters').click();
  await expect(heading(page, /belong together/)).toBeVisible();
});

test(
  'the whole network trains, and is kept untested while there are no labels',
  { tag: '@slow' },
  async ({ page }, testInfo) => {
    await started(page, testInfo.outputPath('shapes'), 55);
    await step(page, 'Models');
    await button(page, 'Train the whole network…').click();
    await page.getByLabel('Epochs').fill('1');
    await expect(page.getByText(/^1 epoch on \d+ images will take about/)).toBeVisible({ timeout: 30_000 });
    await page.getByRole('button', { name: 'Train', exact: true }).click();
    await expect(page.getByText('It has not been tested.')).toBeVisible({ timeout: 120_000 });
    await expect(page.getByRole('img', { name: 'Loss against epochs' })).toBeVisible();
    await expectAccessible(page);
    expect((await download(page, 'Save it as ONNX')).length).toBeGreaterThan(1e7);
    await button(page, 'Use it anyway').click();
    await expect
      .poll(() => ask(page, 'overview'), { timeout: 60_000 })
      .toMatchObject({ recipe: 'trained', embedded: 110 });
  },
);

test('a person’s own model is tried first, and embeds with every decision kept', async ({ page }, testInfo) => {
  await started(page, testInfo.outputPath('shapes'), 5);
  await ask(page, 'adoptFolders', ['ring']);
  async function add(bytes, side) {
    await page.setInputFiles('input[name=files]', file('mine.onnx', bytes));
    await page.getByLabel('Input size').fill(String(side));
    await button(page, 'Try it and add').click();
  }
  for (const [bytes, problem] of [
    [poolingModel(32).subarray(0, 40), /not a whole ONNX model/],
    [poolingModel(32), /takes images of 32 × 32 pixels, not 64 × 64/],
    [poolingModel(64, { inputs: { mask: [1] } }), /takes 2 inputs/],
  ]) {
    await add(bytes, 64);
    await expect(page.getByRole('alert')).toContainText(problem);
    await button(page, 'Close').click();
  }
  await add(poolingModel(32, { channelsLast: true }), 32);
  await expect(page.getByText('The model runs')).toBeVisible();
  await page.getByLabel('Kind of image').selectOption('own');
  await expect.poll(() => ask(page, 'overview')).toMatchObject({ recipe: 'own', embedded: 10, sorted: 5 });
});

test('one key approves a cluster and gives it the suggested name', async ({ page }, testInfo) => {
  await started(page, testInfo.outputPath('shapes'), 40);
  await ask(
    page,
    'labelByFolder',
    [0, 1, 2, 3, 4, 5].flatMap((i) => [`ring/${i}.png`, `cross/${i}.png`]),
  );
  await ask(page, 'learned');
  await ask(page, 'cluster');
  await step(page, 'Validate');
  // A few clusters are too unlike the twelve labelled images to get a suggestion.
  for (let skips = 0; skips < 5 && !(await ask(page, 'nextCandidate')).likely; skips++) await press(page, 's');
  const { likely, images } = await ask(page, 'nextCandidate');
  expect((await ask(page, 'imageDetails', images[0])).path).toContain(likely.title);
  await expect(button(page, `Approve as ${likely.title}`)).toBeVisible();
  await press(page, 'y');
  expect((await ask(page, 'listClusters')).at(-1).name).toBe(likely.title);
});
