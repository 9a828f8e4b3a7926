import { gridFeatures, onAnimal, type Features } from '../../../matching/features.ts';
import { networkSize, REVISION, siftOptions, workingSize, type Layer, type Preset } from '../../../matching/methods.ts';
import { sizeOf } from '../../../math/box.ts';
import type { Job } from '../../core/jobs.ts';
import type { Model } from '../../core/machine.ts';
import { sourceOf } from '../crops/details.ts';
import type { Crop, MatchProject } from '../match-project.ts';
import { startingWith } from './search-log.ts';

const kindOf = (preset: Preset, layer: Layer) => `${REVISION} ${preset} ${layer}`;

export function storedFeatures(
  { database }: MatchProject,
  preset: Preset,
  layer: Layer,
  crop: Crop,
): Promise<Features | undefined> {
  return database.read.get('localFeatures', [kindOf(preset, layer), crop.signature]);
}

/** One crop's features for each layer. Those of a network need its model, and all come from one run of it. */
export async function extract(
  project: MatchProject,
  preset: Preset,
  layers: Layer[],
  crop: Crop,
  model?: Model,
): Promise<Features[]> {
  const { machine } = project;
  const source = await sourceOf(project, crop);
  const size = workingSize(preset, sizeOf(crop.box));
  const [first] = layers;
  if (typeof first === 'string')
    return [await machine.sift(source, crop.box, size, { ...siftOptions(preset, first), mask: crop.mask })];
  const maps = await model!.maps(
    await machine.view(source, crop.box, networkSize(size)),
    networkSize(size),
    layers.map((stage) => `stage${stage}`),
  );
  return maps.map(({ map, across }) => onAnimal(gridFeatures(map, across, size.width, size.height), crop.mask));
}

/** Stores the features that are missing, and drops those of boxes that are gone. */
export async function extractAll(
  project: MatchProject,
  preset: Preset,
  layers: Layer[],
  crops: Crop[],
  job: Job,
): Promise<void> {
  const { database, machine } = project;
  const kinds = layers.map((layer) => kindOf(preset, layer));
  const stored = new Set(
    (await database.read.getAllKeys('localFeatures', startingWith(kinds[0]))).map(([, signature]) => signature),
  );
  const missing = crops.filter(({ signature }) => !stored.has(signature));
  for (const { signature } of [...crops, ...project.crops.values()]) stored.delete(signature);
  await database.write(['localFeatures'], (writing) =>
    kinds.flatMap((kind) =>
      [...stored].map((signature) => writing.objectStore('localFeatures').delete([kind, signature])),
    ),
  );
  if (missing.length === 0) return;

  job.describe('Finding the marks in each photo');
  const model = typeof layers[0] === 'number' ? await machine.openNetwork('resnet18-stage3.onnx', 'mean3') : undefined;
  try {
    await job.each(missing, 2 * machine.threads, async (crop) => {
      const features = await extract(project, preset, layers, crop, model);
      await database.write(['localFeatures'], (writing) =>
        kinds.map((kind, i) => writing.objectStore('localFeatures').put(features[i], [kind, crop.signature])),
      );
    });
  } finally {
    model?.stop();
  }
}

/** The first step of matching by itself, for the benchmark. */
export function findMarks(project: MatchProject, preset: Preset): Promise<void> {
  return project.jobs.runOnce('match', (job) =>
    extractAll(project, preset, ['round'], [...project.crops.values()], job),
  );
}
