import { range } from 'd3-array';
import { crc32 } from 'hash-wasm';
import { simd } from '../../../compute/cpu/simd.ts';
import { collect } from '../../../matching/correspondences.ts';
import { edgeSearcher } from '../../../matching/edge-search.ts';
import { mirrorFeatures, spreadFeatures, type Features } from '../../../matching/features.ts';
import type { Library } from '../../../matching/library.ts';
import {
  BURST_SCORING,
  BURST_SHARE,
  checkTuning,
  layersOf,
  openSearcher,
  siftOptions,
  usesEdges,
  type MatchOptions,
} from '../../../matching/methods.ts';
import { euclideanSearcher, type Searcher, type Tools } from '../../../matching/searchers.ts';
import { seededRandom } from '../../../math/random.ts';
import type { Run, StoredSearch } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import { startFinding } from '../crops/finding.ts';
import { extractAll, storedFeatures } from './extracting.ts';
import type { Crop, MatchProject } from '../match-project.ts';
import { activeCrops, burstGroups, burstPass, MIRRORED, needsSearch, passesOf, runKey } from './results.ts';

/** The index takes about a quarter of a megabyte a crop. */
const MOST_CROPS = 10_000;
/** With fewer features in all, there is nothing to index. */
const FEWEST_FEATURES = 32;
const CROPS_AT_ONCE = 8;

interface Pass {
  name: string;
  doing: string;
  crops: Crop[];
  /** Searched among, but not with. */
  decoys?: Crop[];
  features(crop: Crop): Promise<Features>;
  open(tools: Tools, library: Library): Promise<Searcher>;
  /** Matches under this are not stored. */
  least: number;
}

/** Searches the collection with each crop that has not been, and stores each result as it comes. */
async function search(project: MatchProject, pass: Pass, job: Job, run?: Run): Promise<void> {
  const crops = [...pass.crops, ...(pass.decoys ?? [])];
  const { machine, searches } = project;
  const stored = await searches.of(pass.name);
  const due = [...pass.crops.keys()].filter((crop) => needsSearch(stored.get(crops[crop].signature), crops.length));
  if (due.length === 0) return;

  job.describe('Building the index');
  const frames: Float32Array[] = [];
  let columns = 0;
  await job.each([...crops.keys()], 8, async (crop) => {
    const features = await pass.features(crops[crop]);
    [frames[crop], columns] = [features.frames, features.descriptors.columns];
  });
  const collection = collect(
    frames.splice(0),
    crops.map(({ image }) => image),
  );
  const library = { collection, columns, features: (crop: number) => pass.features(crops[crop]) };
  const tools = {
    compute: await machine.compute(),
    simd,
    random: seededRandom(project.settings.seed),
    examiners: machine.examiners,
  };
  const worthwhile = collection.owners.length >= FEWEST_FEATURES && crops.length > 1;
  const searcher = worthwhile ? await pass.open(tools, library) : undefined;

  try {
    job.describe(pass.doing);
    const among = await crc32(crops.map(({ signature }) => signature).join());
    const hasFeatures = (crop: number) => collection.starts[crop] < collection.starts[crop + 1];
    const size = Math.min(CROPS_AT_ONCE, Math.ceil(due.length / 16));
    const batches = range(0, due.length, size).map((first) => due.slice(first, first + size));
    await job.each(
      batches,
      2,
      async (batch) => {
        const asked = batch.filter(hasFeatures);
        const findings = (await searcher?.search(asked)) ?? [];
        const results = batch.map((crop): [string, StoredSearch] => {
          const { matches = [], tried = 0, passed = 0 } = findings[asked.indexOf(crop)] ?? {};
          if (run) Object.assign(run, { tried: run.tried + tried, passed: run.passed + passed });
          const kept = matches.filter(({ score }) => score > pass.least);
          const others = kept.map((match) => crops[match.crop].signature);
          return [
            crops[crop].signature,
            { among, size: crops.length, others, scores: Float32Array.from(kept, ({ score }) => score) },
          ];
        });
        await searches.add(pass.name, results);
      },
      ({ length }) => length,
    );
    if (run) run.recall = searcher?.recall;
  } finally {
    searcher?.release();
  }
}

const once = (signal: AbortSignal) => new Promise((resolve) => signal.addEventListener('abort', resolve));

async function runMatching(project: MatchProject, job: Job): Promise<void> {
  const { options } = project.settings;
  const { preset } = options;
  const { database } = project;
  startFinding(project);
  await Promise.race([project.jobs.finished('find', 'crop'), once(job.signal)]);
  await job.checkpoint();
  const run = (await database.read.get('runs', runKey(options))) ?? { options, seconds: 0, tried: 0, passed: 0 };
  const start = performance.now();

  const all = activeCrops(project);
  const mirrors = new Map(all.map((crop) => [{ ...crop, signature: crop.signature + MIRRORED }, crop]));
  await extractAll(project, preset, ['round'], all, job);
  // The quick passes need a small part of each crop's record, several times over.
  const briefs = new Map<Crop, Features>();
  async function briefOf(crop: Crop): Promise<Features> {
    if (!briefs.has(crop)) {
      const features = (await storedFeatures(project, preset, 'round', crop))!;
      briefs.set(crop, { ...spreadFeatures(features), edge: features.edge });
    }
    return briefs.get(crop)!;
  }
  await search(
    project,
    {
      name: burstPass(preset),
      doing: 'Grouping copies and bursts',
      crops: all,
      decoys: [...mirrors.keys()],
      async features(crop) {
        const features = await briefOf(mirrors.get(crop) ?? crop);
        return mirrors.has(crop) ? mirrorFeatures(features, siftOptions(preset, 'round').upright) : features;
      },
      open: (tools, library) => euclideanSearcher(tools, library, BURST_SCORING, 0),
      least: BURST_SHARE / 2,
    },
    job,
  );

  const crops = (await burstGroups(project, options)).map(([first]) => first);
  const layers = layersOf(options.method);
  await extractAll(project, preset, layers, crops, job);
  // Edges are quick, and go first so that a crop's pairs are whole as soon as it is searched.
  if (usesEdges(options)) {
    async function open(_: Tools, { collection }: Library) {
      const edges = [];
      for (const crop of crops) edges.push((await briefOf(crop)).edge);
      return edgeSearcher(simd, edges, collection.photos);
    }
    await search(
      project,
      { name: passesOf(options).at(-1), doing: 'Comparing trailing edges', crops, features: briefOf, open, least: 0 },
      job,
    );
  }

  briefs.clear();
  for (const [i, layer] of layers.entries()) {
    await search(
      project,
      {
        name: passesOf(options)[i],
        doing: layers.length > 1 ? `Searching layer ${i + 1} of ${layers.length}` : 'Searching',
        crops,
        features: async (crop) => (await storedFeatures(project, preset, layer, crop))!,
        open: (tools, library) => openSearcher(tools, library, options),
        least: 0,
      },
      job,
      run,
    );
  }

  run.seconds += (performance.now() - start) / 1000;
  await database.write(['runs'], (writing) => [writing.objectStore('runs').put(run, runKey(options))]);
  if (project.settings.options === options) await project.configure({ matching: false });
}

export function startMatching(project: MatchProject): void {
  project.jobs.start('match', (job) => runMatching(project, job));
}

/** Matches with these options, doing only what has not been done with them before. Review then follows this run. */
export async function match(project: MatchProject, options: MatchOptions = project.settings.options): Promise<void> {
  checkTuning(options);
  const { length } = activeCrops(project);
  if (length < 2) throw new Error('Matching needs at least two photos.');
  if (length > MOST_CROPS)
    throw new Error(`Baleen matches up to ${MOST_CROPS} crops in a project, and this has ${length}.`);
  await Promise.all([project.jobs.stop('match'), options.mask === false && project.jobs.stop('find')]);
  await project.configure({ options, matching: true });
  project.findsInMatched = true;
  startMatching(project);
}
