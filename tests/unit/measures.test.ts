import { expect, test } from 'vitest';
import { toyFiles, toyProject } from './toy-project.ts';

// Each object is a spheroid of 60 × 15 µm, as 80 × 20 pixels of 0.75 µm are, and is alone in a cubic metre.
const BIOVOLUME = (Math.PI / 6) * 0.06 * 0.015 ** 2;
const SAMPLES = {
  converted: { process_pixel: 0.75, process_pixel_applied: 'True', object_major: 60, object_minor: 15 },
  'converted area': { process_pixel_applied: 1, object_area: (Math.PI / 4) * (60 * 15 ** 2) ** (2 / 3) },
  unconverted: { process_pixel: 0.75, process_pixel_applied: 'False', object_major: 80, object_minor: 20 },
  'small pixel': { process_pixel: 0.2, process_pixel_applied: 'False', object_major: 300, object_minor: 75 },
  'small and old': { process_pixel: 0.2, acq_instrument: 'PlanktoScope v2.5', object_major: 300, object_minor: 75 },
  old: { process_pixel: 0.75, object_major: 80, object_minor: 20 },
  millimetres: { process_pixel: 0.003, object_major: 20, object_minor: 5 },
  'other column': { acq_pixel: 1.5, object_major: 40, object_minor: 10 },
  subsampled: {
    process_particle_pixel_size_mm: 0.015,
    object_major: 4,
    object_minor: 1,
    sample_tot_vol: 8,
    acq_sub_part: 8,
  },
};

test('sizes, units and subsamples are decided for each object, also once the columns are saved', async () => {
  const files = toyFiles([Object.keys(SAMPLES).length]);
  Object.entries(SAMPLES).forEach(([sample, own], i) => {
    const cells = { path: `kind0/${i}.gif`, sample, sample_volume_ml: 1e6, acq_sub_part: 1, ...own };
    files[`${i}.csv`] = `${Object.keys(cells).join()}\n${Object.values(cells).join()}`;
  });
  const toy = await (await toyProject()).drop(files);
  const expected = Object.keys(SAMPLES)
    .sort()
    .map((sample) => ({ sample, concentration: 1, biovolume: expect.closeTo(BIOVOLUME, 12) }));
  expect((await toy.previewCounts()).rows).toMatchObject(expected);
  await toy.configure({ countColumns: await toy.countColumns() });
  expect((await toy.previewCounts()).rows).toMatchObject(expected);
});

test('the zoom gets each object’s own cells and the size of its pixels, even where the axes were converted', async () => {
  const files = toyFiles([Object.keys(SAMPLES).length]);
  Object.entries(SAMPLES).forEach(([sample, own], i) => {
    const cells = { path: `kind0/${i}.gif`, sample, ...own };
    files[`${i}.csv`] = `${Object.keys(cells).join()}\n${Object.values(cells).join()}`;
  });
  const toy = await (await toyProject()).drop(files);
  const micrometres = {};
  for (const image of await toy.listImages({ status: 'all' })) {
    const { cells, pixel } = await toy.evidence(image);
    micrometres[cells.get('sample')] = pixel && Number((1000 * pixel).toPrecision(6));
    expect(await toy.captions([image], ['absent', 'sample'])).toEqual([['', cells.get('sample')]]);
  }
  expect(micrometres).toEqual({
    converted: 0.75,
    'converted area': undefined,
    unconverted: 0.75,
    'small pixel': 0.2,
    'small and old': 0.2,
    old: 0.75,
    millimetres: 3,
    'other column': 1.5,
    subsampled: 15,
  });
});
