import { group } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { readVectors, writeMatrix, writeNpy } from '../../../formats/npy.ts';
import { matrix, takeRows } from '../../../math/matrix.ts';
import { seededRandom } from '../../../math/random.ts';
import { runClusterer } from '../../../sorting/clusterers.ts';
import { EXACT_UP_TO } from '../../../sorting/neighbour-graph.ts';
import { clusterSettings, type ClusterSettings } from '../../../sorting/schedule.ts';
import { spanningTree } from '../../../sorting/spanning-tree.ts';
import { truthFrom } from './comparing.ts';
import { moveImages } from '../labels/editing.ts';
import { rowsByFile } from '../exchange/exporting.ts';
import { folderOf } from '../../core/folders.ts';
import { importTables } from '../../import/inspection.ts';
import { objectId } from '../labels/objects.ts';
import { simulate, type SimulationOptions } from './simulated-user.ts';
import type { SortProject } from '../sort-project.ts';
import { prelabel } from '../loop/suggesting.ts';
import { CATEGORY } from '../labels/taxa.ts';
import { waitingCandidates } from '../loop/validating.ts';

/** Intermediate results by file name, for benchmarks to check from outside. */
export type Files = Record<string, Blob>;

async function everyFile({ images }: SortProject) {
  const files = await images.allFiles();
  const ids = new Blob([files.map((file) => `${objectId(file)}\n`).join('')]);
  return { files, ids, images: Uint32Array.from(files, ({ image }) => image) };
}

/** An object's label is the one that it was given or came with, or else its folder. */
export async function importedFiles(project: SortProject) {
  const { state } = project.journal;
  const categories = await project.metadata.column(CATEGORY);
  return importTables(project, (file) => {
    const owner = state.clusterOf(file.image);
    if (owner) return state.branches.labelOf(owner);
    return categories.get(objectId(file)) ?? (file.id ? '' : folderOf(file.path));
  });
}

export async function reduceFeatures({ space }: SortProject): Promise<void> {
  await space.vectors();
}

export async function featureFiles(project: SortProject): Promise<Files> {
  const { ids, images } = await everyFile(project);
  const features = await project.space.features(new Uint32Array(project.images.count).map((_, image) => image));
  return {
    'ids.txt': ids,
    'features.npy': writeMatrix(takeRows(features, images)),
    'reduced.npy': writeMatrix(takeRows(await project.space.vectors(), images)),
  };
}

function labelsOf(count: number, groups: Iterable<number>[]): Int32Array {
  const labels = new Int32Array(count).fill(-1);
  groups.forEach((group, label) => {
    for (const member of group) labels[member] = label;
  });
  return labels;
}

export async function candidateFiles(project: SortProject): Promise<Files> {
  const { ids, images } = await everyFile(project);
  const candidates = (await waitingCandidates(project)).map((candidate) => candidate.images);
  const labels = labelsOf(project.images.count, candidates);
  return {
    'ids.txt': ids,
    'labels.npy': writeNpy(
      Int32Array.from(images, (image) => labels[image]),
      [images.length],
    ),
  };
}

/** Clusters vectors from elsewhere, as they are, the way a first round would. `exact` overrules HDBSCAN*'s own choice. */
export async function clusterVectors(
  project: SortProject,
  file: Blob,
  chosen: Partial<ClusterSettings>,
  exact?: boolean,
) {
  const points = await readVectors(file);
  const settings = clusterSettings(points.rows, 0, chosen);
  const compute = await project.machine.compute();
  const random = seededRandom(project.settings.seed);
  exact ??= points.rows <= EXACT_UP_TO;
  const start = performance.now();
  const groups = await runClusterer(
    {
      compute,
      points,
      random,
      tree: (minSamples) => spanningTree(compute, points, minSamples, { exact, random }),
      approved: () => ({ means: matrix(0, points.columns), sizes: [], forbidden: new Map() }),
    },
    settings,
  );
  const seconds = (performance.now() - start) / 1000;
  const files: Files = {
    'labels.npy': writeNpy(
      labelsOf(
        points.rows,
        groups.map(({ rows }) => rows),
      ),
      [points.rows],
    ),
  };
  return { files, seconds, settings, objects: points.rows, clusters: groups.length };
}

/** The simulated user, with folder names for the truth. */
export async function simulationFiles(project: SortProject, options: SimulationOptions) {
  const truth = await truthFrom(project, 'folders');
  if (!truth.some(Boolean))
    throw new Error('The simulation takes folder names as the truth, and no image is in a folder.');
  const space = await project.loadSpace({ only: (image) => !!truth[image] });
  const { user, rehearsal } = await simulate(project, space, truth, options, () => Promise.resolve());
  const rows = rowsByFile(project, (file) => [
    objectId(file),
    rehearsal.journal.state.clusterOf(file.image)?.number ?? '',
  ]);
  const files: Files = {
    'labels.csv': await writeCsv(['object_id', 'cluster'], rows, 'program'),
    'actions.jsonl': new Blob(user.actions.map((action) => `${JSON.stringify(action)}\n`)),
  };
  return { files, rounds: user.rounds, retrainings: rehearsal.learning.seconds };
}

/** Labels the listed paths by their folders. */
export async function labelByFolder(project: SortProject, paths: string[]): Promise<void> {
  const listed = new Set(paths);
  const examples = (await everyFile(project)).files.filter((file) => listed.has(objectId(file)));
  for (const [name, files] of group(examples, ({ path }) => folderOf(path))) {
    await moveImages(project, { selected: files.map(({ image }) => image), seen: [], clicks: 1 }, undefined, name);
  }
}

/** What pre-labelling suggests for the unsorted images. */
export async function prelabelFiles(project: SortProject): Promise<Files> {
  await prelabel(project);

  const suggested: string[] = [];
  for (const { images, into } of await waitingCandidates(project))
    for (const image of images) suggested[image] = project.cluster(into!).name;
  const rows = rowsByFile(project, (file) => [objectId(file), suggested[file.image] ?? '']);
  return { 'suggestions.csv': await writeCsv(['object_id', 'label'], rows, 'program') };
}
