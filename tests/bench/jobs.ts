import { copyFile, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { max, mean, rollup } from 'd3-array';
import Papa from 'papaparse';
import { basename, join } from 'node:path';
import { askQueries, identify } from './identify.ts';
import { importImages, importJob, requireImages, since } from './importing.ts';
import { trainNetwork } from './network.ts';
import { scale } from './scale.ts';
import { screens } from './screens.ts';
import { classesFound, examplesIn, scorePredictions, scoreSuggestions } from './scores.ts';

const defined = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

async function labelExamples(app, { train }) {
  if (!train) throw new Error('--train must name a file of the ids that serve as examples, one a line.');
  await app.call('labelByFolder', await examplesIn(train));
}

const setClickLearning = (app, options) => app.call('configure', { clickLearning: options['click-learning'] === 'on' });

const saveNetwork = (app, out) => app.save(`commands.exportNetwork().then((file) => ({ 'network.onnx': file }))`, out);

async function embedImages(app, options) {
  const { model, dimensions, cache, learn = 'none', reduction, head, classifier, out } = options;
  const trainsLater = options.job === 'train' && options.network === 'whole';
  if (learn === 'none' && reduction !== 'pca' && !trainsLater)
    throw new Error(`--reduction ${reduction} is trained, so it needs --learn.`);
  // The classifier of clicks has no part in these results, and would only compete for the cores.
  await app.call('configure', defined({ dimensions, clickLearning: false }));
  await app.call('chooseRecipe', model);
  if (head && learn === 'none') {
    await app.give([head]);
    await app.page.evaluate('commands.importHead(Object.values(given)[0])');
  }
  if (classifier) {
    await app.give([classifier]);
    await app.page.evaluate('commands.startFromFile(Object.values(given)[0])');
  }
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
  const isWhole = options.network === 'whole';
  let trainSeconds;
  let training;
  if (learn !== 'none') {
    if (learn === 'supervised') await labelExamples(app, options);
    const began = Date.now();
    if (isWhole) {
      training = await trainNetwork(app, learn, options);
      // Its features are what was asked for, whether or not it has won its test.
      await app.call('chooseRecipe', 'trained');
    } else {
      await app.call('trainHead', { learned: learn, projection: reduction });
    }
    await app.call('finished', 'train', 'embed');
    trainSeconds = since(began);
  }
  await app.call('reduceFeatures');
  const seconds = since(start);
  if (training) await saveNetwork(app, out);
  if (learn !== 'none' && !isWhole) {
    await app.save(`commands.exportHead().then((file) => ({ 'head.json': file }))`, out);
    if (head) await copyFile(join(out, 'head.json'), head);
  }
  if (cache) await app.save('commands.cacheFiles()', cache);
  const { recipe, provider, settings } = await app.call('overview');
  const times = { seconds, importSeconds, embedSeconds, trainSeconds };
  return { ...times, ...training, images, model: recipe, provider, dimensions: settings.dimensions };
}

function clusterChoices({ algorithm, k, iterations, ...options }) {
  const numbers = { k, iterations, minClusterSize: options['min-cluster-size'], minSamples: options['min-samples'] };
  const plainKmeans = algorithm === 'kmeans' && { algorithm: 'shrunken', coreShare: 1 };
  return defined({ algorithm, coreShare: options['core-share'], ...numbers, ...plainKmeans });
}

/** Only once the run file is written: a simulated review, and a search of a catalogue of each animal's first photo. */
async function scoreRun(app, { truth, out }) {
  const text = await readFile(truth, 'utf8');
  const take = (command, text) =>
    app.page.evaluate(
      ([command, text]) => window.commands[command]({ path: 'table.csv', blob: new Blob([text]) }),
      [command, text],
    );
  await take('importTruth', text);
  const [{ evaluation }] = await app.call('listRuns');
  await writeFile(join(out, 'review.csv'), Papa.unparse([['verdicts', 'found'], ...evaluation.review]));
  const rows = Papa.parse(text, { header: true, skipEmptyLines: true }).data;
  await take(
    'importCatalogue',
    Papa.unparse([
      ...rollup(
        rows,
        ([first]) => first,
        (row) => row.individual,
      ).values(),
    ]),
  );
  const searched = await app.call('scoreCatalogue');
  const sure = searched.filter(({ probability }) => probability > 0.9);
  const missed = (some) => ({ photos: some.length, missed: mean(some, ({ found }) => (found ? 0 : 1)) });
  return {
    ap: evaluation.ap,
    top1: evaluation.top1,
    first100: evaluation.first100,
    foundIn2000Verdicts: evaluation.review.findLast(([verdicts]) => verdicts <= 2000)[1],
    catalogue: {
      ...missed(searched),
      top1: mean(searched, ({ isRight }) => Number(isRight)),
      overNineTenths: { answers: sure.length, right: sure.filter(({ isRight }) => isRight).length },
      byPigment: Object.fromEntries(rollup(searched, missed, ({ pigment }) => pigment)),
    },
  };
}

export const jobs = {
  scale,
  screens,
  import: importJob,
  identify,

  async simulate(app, options) {
    const { plain, clicks, out } = options;
    const embedded = await embedImages(app, { ...(plain && { model: 'paper', dimensions: 32 }), ...defined(options) });
    await app.call('finished', 'predict');
    await setClickLearning(app, options);
    const start = Date.now();
    const { rounds, retrainings } = await app.page.evaluate(
      async (options) => {
        const { files, ...rest } = await window.commands.simulationFiles(options);
        window.simulated = files;
        return rest;
      },
      { chosen: clusterChoices(options), clicks, plain },
    );
    const simulateSeconds = since(start);
    await app.save('simulated', out);
    return {
      ...embedded,
      seconds: embedded.seconds + simulateSeconds,
      simulateSeconds,
      longestRetrainingSeconds: max(retrainings),
      classesFound: await classesFound(out),
      rounds,
    };
  },

  async train(app, options) {
    const embedded = await embedImages(app, options);
    // Labels that came in a table are used as they are.
    if ((await app.call('overview')).sorted === 0) {
      const folders = await app.call('listFolders');
      await app.call(
        'adoptFolders',
        folders.map(({ name }) => name),
      );
    }
    const start = Date.now();
    const training = options.network === 'whole' && (await trainNetwork(app, 'supervised', options));
    if (training) await saveNetwork(app, options.out);
    await app.page.evaluate('commands.exportClassifier().then((file) => (window.trained = file))');
    const trainSeconds = since(start);
    await app.save(`({ 'model.baleen-classifier': trained })`, options.out);
    const scores = await app.page.evaluate(async () => {
      const { images, labels, accuracy } = (await window.commands.classifierSummary()).latest;
      return { examples: images, labels: labels.length, crossValidatedAccuracy: accuracy };
    });
    const times = { seconds: embedded.seconds + trainSeconds, trainSeconds };
    return {
      ...embedded,
      ...times,
      ...scores,
      network: options.network,
      model: (await app.call('overview')).recipe,
      imagesPerSecond: scores.examples / trainSeconds,
      ...training,
    };
  },

  async predict(app, options) {
    if (!options.classifier) throw new Error('--classifier must name a file that Baleen saved.');
    const embedded = await embedImages(app, options);
    const start = Date.now();
    await app.call('finished', 'predict');
    const { prediction } = await app.call('overview');
    if (!prediction) throw new Error('Nothing was predicted. A head has no labels, and labelled images keep theirs.');
    await app.save('commands.predictionFiles()', options.out);
    const { predicted, unfamiliar } = await app.call('predictionSummary');
    if (!prediction.fits) console.error('Most of the images are unfamiliar, so this classifier does not fit them.');
    const seconds = embedded.seconds + since(start);
    return {
      ...embedded,
      seconds,
      predicted,
      unfamiliar,
      fits: prediction.fits,
      ...(await scorePredictions(options.out)),
    };
  },

  async compare(app, options) {
    const embedded = await embedImages(app, options);
    const start = Date.now();
    await setClickLearning(app, options);
    await app.give(options.transfer);
    const networks = options.network === 'whole' ? { epochs: options.epochs } : undefined;
    await app.page.evaluate(
      (networks) => window.commands.compare('folders', [], Object.values(window.given), networks),
      networks,
    );
    await app.call('finished', 'compare');
    const { clusterers, features, heads } = await app.call('latestComparison');
    if (options.cache) await app.save('commands.cacheFiles()', options.cache);
    const scores = clusterers.map(({ name, scores }) => ({ name, scores }));
    return { ...embedded, seconds: embedded.seconds + since(start), clusterers: scores, features, heads };
  },

  async prelabel(app, options) {
    const embedded = await embedImages(app, options);
    if (options.learn !== 'supervised') await labelExamples(app, options);
    const start = Date.now();
    await app.save('commands.prelabelFiles()', options.out);
    return { ...embedded, seconds: since(start), ...(await scoreSuggestions(options)) };
  },

  async mislabelled(app, options) {
    const embedded = await embedImages(app, options);
    const start = Date.now();
    const { changed, queued, places } = await app.page.evaluate(
      async ([share, noise]) => {
        const { files, ...rest } = await window.commands.findPlantedMistakes(share, noise);
        window.queue = files;
        return rest;
      },
      [options.changed, options.noise],
    );
    const seconds = since(start);
    await app.save('queue', options.out);
    const foundAmong = (first) => places.filter((place) => place < first).length / changed;
    const lengths = [changed, 2 * changed, 3000, queued];
    const foundAmongFirst = Object.fromEntries(lengths.map((first) => [first, foundAmong(first)]));
    return { ...embedded, seconds, changed, queued, foundAmongFirst };
  },

  async embed(app, options) {
    const result = await embedImages(app, options);
    await app.save('commands.featureFiles()', options.out);
    const nccF1 = await app.call('scoreFeatures', await examplesIn(options.train));
    return { ...result, imagesPerSecond: result.images / (result.importSeconds + result.embedSeconds), nccF1 };
  },

  async match(app, options) {
    const { boxes, preset, method, recall, out } = options;
    // The finder starts with the matching, once any boxes are in.
    await app.call('setFinding', false);
    const { start, importSeconds, images } = await importImages(app, options);
    await requireImages(app, images);
    if (boxes) {
      await app.give([boxes]);
      const { problems } = await app.page.evaluate(
        'commands.importBoxes(Object.entries(given).map(([path, blob]) => ({ path, blob }))[0])',
      );
      if (problems.length > 0) console.error(`${problems.length} rows of the boxes were not used. ${problems[0]}`);
    }
    if (options.descriptor) {
      await app.give([options.descriptor]);
      await app.page.evaluate('commands.importDescriptor(Object.values(given)[0])');
    }
    const unlessOff = (name) => options[name] === 'on' && undefined;
    await app.call(
      'match',
      defined({ preset, method, recall, mask: unlessOff('mask'), learning: unlessOff('learning') }),
    );
    await app.call('finished', 'match');
    const firstPairsSeconds = since(start);
    await app.save(`commands.exportRun().then((file) => ({ 'first-run.txt': file }))`, out);
    if (options['first-pairs']) await app.call('cancel', 'improve');
    await app.call('finished', 'improve');
    await app.save(`commands.exportRun().then((file) => ({ 'run.txt': file }))`, out);
    const seconds = since(start);
    await app.save(`commands.exportCatalogue().then((file) => ({ 'crops.csv': file }))`, out);
    const [{ tried, passed, recall: measured }] = await app.call('listRuns');
    const { bursts, settings } = await app.call('overview');
    if (settings.descriptor)
      await app.save(`commands.exportDescriptor().then((file) => ({ 'marks.baleen-descriptor': file }))`, out);
    const scores = options.truth && (await scoreRun(app, options));
    return {
      seconds,
      firstPairsSeconds,
      importSeconds,
      images,
      descriptor: settings.descriptor,
      learning: settings.learning,
      preset,
      method,
      bursts,
      rejectedEarly: tried > 0 ? 1 - passed / tried : undefined,
      recall: measured,
      ...scores,
      identify: options.catalogue && options.queries && (await askQueries(app, options, Date.now())),
    };
  },

  async features(app, options) {
    await app.call('setFinding', false);
    const { images } = await importImages(app, options);
    await requireImages(app, images);
    const start = Date.now();
    await app.call('extractFeatures', options.preset);
    return { seconds: since(start), images };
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
