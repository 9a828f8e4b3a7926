import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { max, mean, median, quantile } from 'd3-array';
import Papa from 'papaparse';
import { IMAGE } from '../../src/project/core/image-files.ts';
import { isSystem } from '../../src/project/import/queue.ts';
import { importImages, requireImages, since } from './importing.ts';

async function queriesIn(folder) {
  const entries = (await stat(folder)).isDirectory() ? await readdir(folder, { recursive: true }) : [];
  const names = entries.filter((name) => IMAGE.test(name) && !isSystem(name)).sort();
  if (names.length === 0) throw new Error('--queries must name a folder of photos.');
  return names.map((name) => join(folder, name));
}

/**
 * Runs in the page. Times the next photo that is picked, until it and all its candidates' pictures are drawn. It names
 * no inner function, since tsx would wrap that in a helper that the page lacks.
 */
function watchNextQuestion() {
  const former = document.querySelector('[data-asked]');
  const picking = new Promise((picked) => addEventListener('change', picked, { capture: true, once: true }));
  window.answered = picking.then(async ({ timeStamp }) => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const problem = document.querySelector('[popover][role=alert] span');
      if (problem) return { problem: problem.innerText };
      const pair = document.querySelector('[data-asked]');
      if (!pair || pair === former) continue;
      const items = [...document.querySelectorAll('[data-probability]')];
      const images = [...pair.querySelectorAll('figure'), ...items].map((holder) => holder.querySelector('img'));
      if (!images.every((image) => image?.complete)) continue;
      await new Promise(requestAnimationFrame);
      return { ms: performance.now() - timeStamp, candidates: items.map(({ dataset }) => ({ ...dataset })) };
    }
  });
}

/** Read only once the candidates are written. Top-1 and top-10 are of the queries whose animal is in the catalogue. */
async function score(rows, { truth, catalogue }) {
  const read = async (file) => Papa.parse(await readFile(file, 'utf8'), { header: true, skipEmptyLines: true }).data;
  const animals = new Map((await read(truth)).map(({ image, individual }) => [basename(image), individual]));
  const catalogued = new Set((await read(catalogue)).map(({ individual }) => individual));
  const isRight = ({ image, individual }) => animals.get(basename(image)) === individual;
  const known = rows.filter(({ image, rank }) => rank === 1 && catalogued.has(animals.get(basename(image))));
  const top = (ranks) => rows.filter((row) => row.rank <= ranks && isRight(row)).length / known.length;
  const bands = [0, 0.1, 0.5, 0.9].map((over, band, limits) => {
    const inside = rows.filter(({ probability }) => probability > over && probability <= (limits[band + 1] ?? 1));
    return { over, candidates: inside.length, right: mean(inside, (row) => Number(isRight(row))) };
  });
  return { inCatalogue: known.length, top1: top(1), top10: top(10), bands };
}

async function importCatalogue(app, file) {
  await app.give([file]);
  const { problems } = await app.page.evaluate(
    'commands.importCatalogue(Object.entries(given).map(([path, blob]) => ({ path, blob }))[0])',
  );
  if (problems.length > 0) console.error(`${problems.length} rows of the catalogue were not used. ${problems[0]}`);
}

export async function identify(app, options) {
  if (!options.catalogue || !options.queries) throw new Error('identify needs --catalogue CSV and --queries DIR.');
  await queriesIn(options.queries);
  await app.call('setPreset', options.preset);
  const { start, images } = await importImages(app, options);
  await requireImages(app, images);
  return { ...(await askQueries(app, options, start)), images };
}

/** For a project whose photos are in. The times count from `start`. */
export async function askQueries(app, options, start) {
  const { catalogue, queries: folder, preset, truth, out } = options;
  const queries = await queriesIn(folder);
  const { page } = app;
  await importCatalogue(app, catalogue);
  await page.evaluate(`location.hash = location.hash.split('/').slice(0, 3).join('/') + '/identify'`);
  await page.getByRole('heading', { name: 'Who is this?' }).waitFor();
  await page.locator('main [aria-busy=false]').first().waitFor();
  await app.call('startIdentifying');
  const readySeconds = since(start);

  const rows = [];
  const times = [];
  for (const [done, path] of queries.entries()) {
    const image = relative(folder, path);
    await page.evaluate(watchNextQuestion);
    await page.setInputFiles('input[name=asked]', path);
    const { problem, ms, candidates } = await page.evaluate('answered');
    if (problem) throw new Error(problem);
    times.push(ms);
    for (const [i, { individual, probability }] of candidates.entries())
      rows.push({ image, rank: i + 1, individual, probability: Number(probability) });
    if (done % 10 === 0) console.error(`identify: ${done + 1} of ${queries.length}, ${Math.round(ms)} ms`);
  }
  const columns = ['image', 'rank', 'individual', 'probability'];
  await writeFile(join(out, 'candidates.csv'), `${Papa.unparse(rows, { columns, newline: '\n' })}\n`);
  return {
    seconds: since(start),
    readySeconds,
    preset,
    queries: queries.length,
    queryMedianMs: median(times),
    queryP95Ms: quantile(times, 0.95),
    queryLongestMs: max(times),
    ...(truth && (await score(rows, options))),
  };
}
