import { mkdir, readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';

const defined = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));
const since = (start) => (Date.now() - start) / 1000;

async function importImages(app, { inputs }) {
  const start = await app.pick(inputs);
  await app.call('finished', 'import');
  const importSeconds = since(start);
  const { images } = await app.call('overview');
  return { start, importSeconds, images };
}

async function requireImages(app, images) {
  if (images > 0) return;
  const [first] = (await app.call('importReport')).skipped;
  throw new Error(`No image could be imported.${first ? ` ${first.path}: ${first.reason}.` : ''}`);
}

async function embedImages(app, options) {
  const { model, dimensions, cache } = options;
  await app.call('configure', defined({ dimensions }));
  await app.call('chooseRecipe', model);
  if (cache) {
    await mkdir(cache, { recursive: true });
    const kept = (await readdir(cache)).filter((name) => /\.(keys|npy)$/.test(name));
    await app.give(kept.map((name) => join(cache, name)));
    await app.page.evaluate('commands.offerCache(given)');
  }
  const { start, importSeconds, images } = await importImages(app, options);
  await requireImages(app, images);
  await app.call('finished', 'embed');
  const embedSeconds = since(start) - importSeconds;
  await app.call('reduceFeatures');
  const seconds = since(start);
  if (cache) await app.save('commands.cacheFiles()', cache);
  const { recipe, provider, settings } = await app.call('overview');
  return { seconds, importSeconds, embedSeconds, images, model: recipe, provider, dimensions: settings.dimensions };
}

function clusterChoices({ algorithm, k, iterations, ...options }) {
  const numbers = { k, iterations, minClusterSize: options['min-cluster-size'], minSamples: options['min-samples'] };
  const plainKmeans = algorithm === 'kmeans' && { algorithm: 'shrunken', coreShare: 1 };
  return defined({ algorithm, coreShare: options['core-share'], ...numbers, ...plainKmeans });
}

export const jobs = {
  async simulate(app, options) {
    const { plain, clicks, out } = options;
    const embedded = await embedImages(app, { ...(plain && { model: 'paper', dimensions: 32 }), ...defined(options) });
    const start = Date.now();
    const rounds = await app.page.evaluate(
      async (options) => {
        const { files, rounds } = await window.commands.simulationFiles(options);
        window.simulated = files;
        return rounds;
      },
      { chosen: clusterChoices(options), clicks, plain },
    );
    const simulateSeconds = since(start);
    await app.save('simulated', out);
    return { ...embedded, seconds: embedded.seconds + simulateSeconds, simulateSeconds, rounds };
  },

  async prelabel(app, options) {
    if (!options.train) throw new Error('--train must name a file of the ids that serve as examples, one a line.');
    const paths = (await readFile(options.train, 'utf8')).split(/\r?\n/);
    const embedded = await embedImages(app, options);
    const start = Date.now();
    await app.save(`commands.prelabelFiles(${JSON.stringify(paths)})`, options.out);
    return { ...embedded, seconds: since(start) };
  },

  async import(app, options) {
    const { importSeconds, images } = await importImages(app, options);
    await app.call('pause', 'embed');
    await app.save('commands.importedFiles()', options.out);
    await requireImages(app, images);
    return { seconds: importSeconds, images };
  },

  async embed(app, options) {
    const result = await embedImages(app, options);
    await app.save('commands.featureFiles()', options.out);
    return result;
  },

  async match(app, options) {
    const { boxes, preset, method, recall, out } = options;
    const { start, importSeconds, images } = await importImages(app, options);
    await requireImages(app, images);
    if (boxes) {
      await app.give([boxes]);
      const { problems } = await app.page.evaluate('commands.importBoxes(Object.values(given)[0])');
      if (problems.length > 0) console.error(`${problems.length} rows of the boxes were not used. ${problems[0]}`);
    }
    await app.call('match', defined({ preset, method, recall }));
    await app.call('finished', 'match');
    await app.save(`commands.exportRun().then((file) => ({ 'run.txt': file }))`, out);
    const seconds = since(start);
    const [{ tried, passed, recall: measured }] = await app.call('listRuns');
    const { bursts } = await app.call('overview');
    return {
      seconds,
      importSeconds,
      images,
      preset,
      method,
      bursts,
      rejectedEarly: tried > 0 ? 1 - passed / tried : undefined,
      recall: measured,
    };
  },

  async cluster(app, options) {
    const { inputs, exact, out } = options;
    const chosen = clusterChoices(options);
    if (inputs.length === 1 && /\.npy$/i.test(inputs[0])) {
      await app.give(inputs);
      const result = await app.page.evaluate(
        async ([name, chosen, exact]) => {
          const { files, ...result } = await window.commands.clusterVectors(window.given[name], chosen, exact);
          window.clustered = files;
          return result;
        },
        [basename(inputs[0]), chosen, exact],
      );
      await app.save('clustered', out);
      return result;
    }

    const embedded = await embedImages(app, options);
    const settings = await app.call('nextClusterSettings', chosen);
    const start = Date.now();
    await app.call('cluster', chosen);
    const seconds = since(start);
    await app.save('commands.candidateFiles()', out);
    return { ...embedded, seconds, settings };
  },
};
