import { group, range } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { readVectors, writeMatrix, writeNpy } from '../../../formats/npy.ts';
import { matrix, takeRows } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { SURE_SCORE } from '../../../sorting/classifier/classifier.ts';
import { runClusterer } from '../../../sorting/clusterers.ts';
import { nccF1 } from '../../../sorting/ncc.ts';
import { EXACT_UP_TO } from '../../../sorting/neighbour-graph.ts';
import { predictionReader, standingReader } from '../../../sorting/record/standing.ts';
import { clusterSettings, type ClusterSettings } from '../../../sorting/schedule.ts';
import { spanningTree } from '../../../sorting/spanning-tree.ts';
import { folderOf } from '../../core/folders.ts';
import { importTables } from '../../import/inspection.ts';
import { predictRest, type Predicting } from '../classifier/predicting.ts';
import { rowsByFile } from '../exchange/exporting.ts';
import { roundedScore } from '../exchange/prediction-columns.ts';
import { moveImages } from '../labels/editing.ts';
import { objectId } from '../labels/objects.ts';
import { CATEGORY } from '../labels/taxa.ts';
import { waitingCandidates } from '../loop/validating.ts';
import type { Sort } from '../parts.ts';
import { truthFrom } from './comparing.ts';
import { cacheFiles, offerCache } from './feature-cache.ts';
import { generateDecisions } from './generated-decisions.ts';
import { generateObjects } from './generated.ts';
import { findPlantedMistakes } from './label-noise.ts';
import { simulate, type SimulationOptions } from './simulated-user.ts';

/** Intermediate results by file name, for benchmarks to check from outside. */
export type Files = Record<string, Blob>;

/** Every imported path's id, one a line, and its image. */
async function everyFile({ images }: Sort<'images'>) {
  const files = await images.allFiles();
  const ids = new Blob([files.map((file) => `${objectId(file)}\n`).join('')]);
  return { ids, images: Uint32Array.from(files, ({ image }) => image) };
}

/** An object's label is the one that it was given or came with, or else its folder. */
async function importedFiles(parts: Sort<'images' | 'imports' | 'journal' | 'metadata'>) {
  const { state } = parts.journal;
  const categories = await parts.metadata.column(CATEGORY);
  return importTables(parts, (file) => {
    const owner = state.clusterOf(file.image);
    if (owner) return state.branches.labelOf(owner);
    return categories.get(objectId(file)) ?? (file.id ? '' : folderOf(file.path));
  });
}

async function reduceFeatures({ features }: Sort<'features'>): Promise<void> {
  await features.space.vectors();
}

async function featureFiles(parts: Sort<'images' | 'features'>): Promise<Files> {
  const { space } = parts.features;
  const { ids, images } = await everyFile(parts);
  const features = await space.features(Uint32Array.from(range(parts.images.count)));
  return {
    'ids.txt': ids,
    'features.npy': writeMatrix(takeRows(features, images)),
    'reduced.npy': writeMatrix(takeRows(await space.vectors(), images)),
  };
}

/** NCC-F1 against the folders' names, without the objects that served as examples. */
async function scoreFeatures(parts: Sort<'images' | 'features' | 'machine'>, examples: string[]) {
  const { space } = parts.features;
  const listed = new Set(examples);
  const files = (await parts.images.allFiles()).filter((file) => !listed.has(objectId(file)));
  const images = Uint32Array.from(files, ({ image }) => image);
  const truth = files.map(({ path }) => folderOf(path));
  const compute = await parts.machine.compute();
  return {
    features: await nccF1(compute, await space.features(images), truth),
    reduced: await nccF1(compute, takeRows(await space.vectors(), images), truth),
  };
}

/** For each of that many members, the index of its group, or -1. */
function labelsOf(count: number, groups: Iterable<number>[]): Int32Array {
  const labels = new Int32Array(count).fill(-1);
  for (const [label, members] of groups.entries()) {
    for (const member of members) labels[member] = label;
  }
  return labels;
}

async function candidateFiles(parts: Sort<'images' | 'journal' | 'rounds'>): Promise<Files> {
  const { ids, images } = await everyFile(parts);
  const candidates = (await waitingCandidates(parts)).map((candidate) => candidate.images);
  const byImage = labelsOf(parts.images.count, candidates);
  const byFile = Int32Array.from(images, (image) => byImage[image]);
  return { 'ids.txt': ids, 'labels.npy': writeNpy(byFile, [images.length]) };
}

/** Clusters vectors from elsewhere, as they are, the way a first round would. `exact` overrules HDBSCAN*'s own choice. */
async function clusterVectors(
  parts: Sort<'machine' | 'settings'>,
  file: Blob,
  chosen: Partial<ClusterSettings>,
  exact?: boolean,
) {
  const points = await readVectors(file);
  const settings = clusterSettings(points.rows, 0, chosen);
  const compute = await parts.machine.compute();
  const random = seededRandom(parts.settings.current.seed);
  const tree = (minSamples: number) =>
    spanningTree(compute, points, minSamples, { exact: exact ?? points.rows <= EXACT_UP_TO, random });
  const approved = () => ({ means: matrix(0, points.columns), sizes: [], forbidden: new Map() });

  const start = performance.now();
  const clusters = await runClusterer({ compute, points, random, tree, approved }, settings);
  const seconds = (performance.now() - start) / 1000;
  const members = clusters.map(({ rows }) => rows);
  const files: Files = { 'labels.npy': writeNpy(labelsOf(points.rows, members), [points.rows]) };
  return { files, seconds, settings, objects: points.rows, clusters: clusters.length };
}

/** The simulated user, with folder names for the truth. It starts from the project's earlier work, if it has any. */
async function simulationFiles(
  parts: Sort<'images' | 'journal' | 'features' | 'machine' | 'settings' | 'classifiers'>,
  options: SimulationOptions,
) {
  const truth = await truthFrom(parts, 'folders');
  if (!truth.some(Boolean))
    throw new Error('The simulation takes folder names as the truth, and no image is in a folder.');
  const space = await parts.features.openSpace({ only: (image) => !!truth[image] });
  const classifier = await parts.classifiers.get('earlier');
  const { user, rehearsal } = await simulate(parts, space, truth, { ...options, classifier }, () => Promise.resolve());
  const { state } = rehearsal.journal;
  const rows = rowsByFile(parts, (file) => [objectId(file), state.clusterOf(file.image)?.number ?? '']);
  const files: Files = {
    'labels.csv': await writeCsv(['object_id', 'cluster'], rows, 'program'),
    'actions.jsonl': new Blob(user.actions.map((action) => `${JSON.stringify(action)}\n`)),
  };
  return { files, rounds: user.rounds, retrainings: rehearsal.learning.seconds };
}

/** Labels the listed paths by their folders. */
async function labelByFolder(parts: Sort<'images' | 'journal'>, paths: string[]): Promise<void> {
  const listed = new Set(paths);
  const examples = (await parts.images.allFiles()).filter((file) => listed.has(objectId(file)));
  for (const [name, files] of group(examples, ({ path }) => folderOf(path))) {
    await moveImages(parts, { selected: files.map(({ image }) => image), seen: [], clicks: 1 }, undefined, name);
  }
}

/** Every predicted image's best label, even if it is unfamiliar. */
async function predictionFiles(parts: Sort<'images' | 'journal'>): Promise<Files> {
  const { state } = parts.journal;
  const predictionOf = predictionReader(state);
  const rows = rowsByFile(parts, (file) => {
    const prediction = predictionOf(file.image);
    if (!prediction) return [objectId(file), '', '', false];
    return [objectId(file), state.titleOf(prediction.bearer), roundedScore(prediction.score), prediction.isFamiliar];
  });
  return { 'predictions.csv': await writeCsv(['object_id', 'label', 'score', 'familiar'], rows, 'program') };
}

/** The sure predictions for the familiar images. */
async function prelabelFiles(parts: Predicting): Promise<Files> {
  await predictRest(parts);
  const standingOf = standingReader(parts.journal.state);
  const rows = rowsByFile(parts, (file) => {
    const { label, prediction } = standingOf(file.image);
    return [objectId(file), prediction && prediction.score > SURE_SCORE ? label : ''];
  });
  return { 'suggestions.csv': await writeCsv(['object_id', 'label'], rows, 'program') };
}

/** Waits until the classifier has caught up, and gives the seconds that each training took. */
async function learned({ learning }: Sort<'learning'>): Promise<number[]> {
  await learning.catchUp();
  return learning.seconds;
}

export const benchmarkCommands = {
  importedFiles,
  reduceFeatures,
  featureFiles,
  scoreFeatures,
  candidateFiles,
  clusterVectors,
  simulationFiles,
  labelByFolder,
  predictionFiles,
  prelabelFiles,
  findPlantedMistakes,
  cacheFiles,
  offerCache,
  generateObjects,
  generateDecisions,
  learned,
};
