import { readFileSync } from 'node:fs';
import { groups } from 'd3-array';
import { unzipSync, zipSync } from 'fflate';
import { InferenceSession, Tensor } from 'onnxruntime-web';
import { probe } from '../../src/embedding/known-answer.ts';
import { ask, button, embedded, expect, exportedRows, start, step, test } from '../e2e/harness.ts';
import { sorter } from '../e2e/sorter.ts';
import { readData } from './data.ts';

const classOf = (path) => path.split('/')[0];

test('800 real images in 40 classes are sorted through the screens', async ({ page }) => {
  const classes = groups(Object.entries(unzipSync(readData('plankton/ndsb.zip'))), ([path]) => classOf(path));
  const chosen = classes
    .filter(([, files]) => files.length >= 20)
    .filter((_, i) => i % 2 === 0)
    .slice(0, 40);
  const buffer = Buffer.from(zipSync(Object.fromEntries(chosen.flatMap(([, files]) => files.slice(0, 20)))));
  await page.goto('/');
  await start(page, 'sort', { name: 'slice.zip', mimeType: 'application/zip', buffer });
  await embedded(page);
  expect(await ask(page, 'overview')).toMatchObject({ images: 800, embedded: 800, recipe: 'specimen' });

  await button(page, 'Find clusters').click();
  const person = sorter(page, classOf);
  await person.validate();
  await step(page, 'Grow');
  await person.grow();

  // Without useful features, next to no core of 40 equal classes would be pure enough to approve.
  const labelled = (await exportedRows(page)).filter(({ label }) => label);
  expect(labelled.length).toBeGreaterThan(100);
  expect(new Set(labelled.map(({ label }) => label)).size).toBeGreaterThan(12);
  expect(labelled.filter((row) => row.label === classOf(row.object_id)).length).toBeGreaterThan(0.95 * labelled.length);
});

test('every channel of the model agrees with torchvision', async () => {
  const answers = JSON.parse(readData('model-answers.json'))['resnet18, 96 px, mean of each channel'];
  const session = await InferenceSession.create(
    readFileSync(`${import.meta.dirname}/../../public/models/resnet18.onnx`),
  );
  const outputs = await session.run({ image: new Tensor(probe(96), [1, 3, 96, 96]) });
  const values = [1, 2, 3, 4].flatMap((stage) => [...outputs[`mean${stage}`].data]);
  const expected = Object.values(answers).flat();
  expect(values).toHaveLength(960);
  expect(Math.max(...expected.map((answer, i) => Math.abs(answer - values[i])))).toBeLessThan(1e-3);
});
