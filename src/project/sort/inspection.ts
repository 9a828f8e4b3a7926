import { writeCsv } from '../../formats/csv.ts';
import { readVectors, writeMatrix, writeNpy } from '../../formats/npy.ts';
import { takeRows } from '../../math/matrix.ts';
import { clusterSettings, type ClusterSettings } from '../../sorting/schedule.ts';
import { shrunkenKmeans } from './clustering.ts';
import { rowsByFile } from './exporting.ts';
import { folderOf } from './folder-labels.ts';
import type { SortProject } from './sort-project.ts';
import { waitingCandidates } from './validating.ts';

/** Intermediate results by file name, for benchmarks to check from outside. */
export type Files = Record<string, Blob>;

async function everyFile({ images }: SortProject) {
  const files = [];
  for await (const batch of images.files()) for (const file of batch) files.push(file);
  const ids = new Blob(files.map(({ path }) => `${path}\n`));
  return { ids, images: Uint32Array.from(files, ({ image }) => image) };
}

export async function importedFiles(project: SortProject): Promise<Files> {
  const objects = rowsByFile(project, ({ path, width, height }) => [path, folderOf(path), width, height]);
  const skipped = (await project.database.read.getAll('skipped')).map(({ path, reason }) => [path, reason]);
  return {
    'objects.csv': await writeCsv(['object_id', 'label', 'width', 'height'], objects, 'program'),
    'skipped.csv': await writeCsv(['path', 'reason'], [skipped], 'program'),
  };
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

/** Clusters vectors from elsewhere, as they are, the way a first round would. */
export async function clusterVectors(project: SortProject, file: Blob, chosen: Partial<ClusterSettings>) {
  const points = await readVectors(file);
  const settings = clusterSettings(points.rows, 0, chosen);
  const compute = await project.machine.compute();
  const start = performance.now();
  const cores = await shrunkenKmeans(compute, points, settings, project.settings.seed);
  const seconds = (performance.now() - start) / 1000;
  const files: Files = { 'labels.npy': writeNpy(labelsOf(points.rows, cores), [points.rows]) };
  return { files, seconds, settings, objects: points.rows };
}
