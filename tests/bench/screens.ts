import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { range } from 'd3-array';
import Papa from 'papaparse';
import { seededRandom } from '../../src/math/random.ts';
import { importImages } from './importing.ts';
import { stopwatchOn, timed } from './stopwatch.ts';

const OBJECTS_PER_SAMPLE = 1000;
const LONGEST_WAIT_MS = 300_000;
const PHOTOS_PER_INDIVIDUAL = 3;

const dayOf = (number) => new Date(Date.UTC(2020, 0, 1 + number)).toISOString().slice(0, 10);

/** Does what a person does, and keeps how many seconds each thing took. */
async function visitorOf(app, { out, kind }) {
  const { page } = app;
  const { stage, longestTasks } = await stopwatchOn(page);
  await page.reload();
  await page.evaluate(`void (window.commands = baleen.benchmarkCommandsOf(location.hash.split('/')[2]))`);
  // A screen that never gets ready should end the job.
  page.setDefaultTimeout(LONGEST_WAIT_MS);
  const waits = {};
  const time = async (name, work) => (waits[name] = (await stage(name, () => timed(work))) / 1000);
  const button = (name) => page.getByRole('button', { name, disabled: false }).first();
  const go = (step) =>
    page.evaluate((step) => (location.hash = `${location.hash.split('/', 3).join('/')}/${step}`), step);

  return {
    result: { waits, longestTasks },
    button,
    /** Goes to a screen, and waits for something that it shows only when it is ready. */
    open: (name, step, landmark) =>
      time(name, async () => {
        await go(step);
        await landmark.first().waitFor();
      }),
    press: (name, landmark) =>
      time(name, async () => {
        await button(name).click();
        await landmark.first().waitFor();
      }),
    async save(name) {
      const started = page.waitForEvent('download');
      await time(name, () => Promise.all([started, button(name).click()]));
      return (await started).path();
    },
    async drop(name, rows) {
      const path = join(out, `${name}.csv`);
      await writeFile(path, Papa.unparse(rows));
      await go(kind === 'match' ? 'photos' : 'images');
      await time(`Drop the ${name}`, async () => {
        await app.pick([path]);
        await app.call('finished', 'import');
      });
    },
  };
}

/** A ZooScan's columns for the generated objects. */
function cruiseOf(objects) {
  const random = seededRandom(0);
  return range(objects).map((object) => {
    const sample = Math.floor(object / OBJECTS_PER_SAMPLE);
    const major = 40 / (0.1 + random());
    return {
      img_file_name: `${object}.jpg`,
      sample_id: `st${sample}`,
      object_date: dayOf(sample),
      object_lat: 43,
      object_lon: 7.5,
      object_depth_min: 50 * (sample % 4),
      object_depth_max: 50 * (sample % 4) + 50,
      sample_tot_vol: 20,
      acq_sub_part: 16,
      process_particle_pixel_size_mm: 0.0106,
      object_major: major.toFixed(1),
      object_minor: (major / 2.5).toFixed(1),
    };
  });
}

async function sortScreens(app, options) {
  const { page } = app;
  await app.call('generateObjects', options.objects);
  await app.call('generateDecisions', options.decisions, options.labels);
  const { result, button, open, press, save, drop } = await visitorOf(app, options);
  await drop('cruise', cruiseOf(options.objects));

  await open('Predict', 'predict', button('Predict the rest'));
  await press('Predict the rest', button('Predict again'));
  await save('Save the classifier');
  await open('Quality', 'audit', button('Look for mistakes'));
  await press('Look for mistakes', button('Look again'));

  await open('Results', 'results', page.getByRole('img', { name: 'Size spectrum' }));
  await open('Counts', 'export/counts', page.getByRole('rowheader'));
  await save('Download the counts');
  await save('Download the wide form');
  await open('Archive', 'export/archive', button('Download the names'));
  const names = Papa.parse(await readFile(await save('Download the names'), 'utf8'), {
    header: true,
    skipEmptyLines: true,
  });
  await drop(
    'WoRMS answer',
    names.data.map((row, i) => ({ ...row, AphiaID: i + 1, 'Match type': 'exact' })),
  );
  await open('Archive, with ids', 'export/archive', button('Download the archive'));
  await page.getByLabel('Contact').fill('The curator');
  await save('Download the archive');
  await open('Methods', 'export/methods', button('Copy the text'));
  await open('Exports', 'export', button('Record'));
  await save('Record');
  return result;
}

async function matchScreens(app, options) {
  const { page } = app;
  await app.call('setFinding', false);
  await importImages(app, options);
  const photos = Papa.parse(await page.evaluate('commands.exportCatalogue().then((file) => file.text())'), {
    header: true,
    skipEmptyLines: true,
  }).data;
  const { result, button, open, save, drop } = await visitorOf(app, options);
  const random = seededRandom(0);
  const catalogue = photos.map(({ image }, photo) => ({
    image,
    individual: `MN${Math.floor(photo / PHOTOS_PER_INDIVIDUAL)}`,
    date: dayOf(Math.floor(2000 * random())),
    latitude: 43,
    longitude: 7.5,
  }));
  await drop('catalogue', catalogue);

  await open('Catalogue', 'catalogue', page.getByRole('link', { name: /MN\d/ }));
  await open('Results', 'results', button('Download the curve'));
  await open('Capture histories', 'export/histories', button('MARK .inp'));
  await save('MARK .inp');
  await open('Archive', 'export/archive', page.getByLabel('Species'));
  await page.getByLabel('Species').fill('Megaptera novaeangliae');
  await page.getByLabel('AphiaID').fill('137092');
  await page.getByLabel('Contact').fill('The curator');
  await save('Download the archive');
  await open('Methods', 'export/methods', button('Copy the text'));
  await open('Exports', 'export', button('Download the catalogue'));
  await save('Download the catalogue');
  await save('Folders');
  return result;
}

/** How long a person waits at each screen that leads to a result, and for each of its downloads. */
export async function screens(app, options) {
  const start = performance.now();
  const result = await (options.kind === 'match' ? matchScreens : sortScreens)(app, options);
  return { seconds: (performance.now() - start) / 1000, ...result };
}
