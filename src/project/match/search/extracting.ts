import { ROUND_SIFT, type CropReader, type Extractor, type Layer } from '../../../matching/extractors.ts';
import type { Features } from '../../../matching/features.ts';
import { REVISION } from '../../../matching/methods.ts';
import { PRESETS, type Preset } from '../../../matching/presets.ts';
import { sizeOf } from '../../../math/box.ts';
import type { Job } from '../../core/jobs.ts';
import type { Model, Source } from '../../core/machine.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

export type ExtractingParts = Match<'stores' | 'crops' | 'pixels' | 'machine'>;

const kindOf = (preset: Preset, layer: Layer) => `${REVISION} ${preset} ${layer}`;

export function storedFeatures(
  { stores }: Match<'stores'>,
  preset: Preset,
  layer: Layer,
  crop: Crop,
): Promise<Features | undefined> {
  return stores.localFeatures.get(kindOf(preset, layer), crop.signature);
}

/** The features that every run extracts, whatever its method. */
export function storedRoundFeatures(parts: Match<'stores'>, preset: Preset, crop: Crop): Promise<Features | undefined> {
  return storedFeatures(parts, preset, ROUND_SIFT.layers[0], crop);
}

/** One crop's features for each of the extractor's layers. An extractor that uses a network needs its `model`. */
export async function extract(
  parts: Match<'machine' | 'pixels'>,
  preset: Preset,
  extractor: Extractor,
  crop: Crop,
  model?: Model,
): Promise<Features[]> {
  return extractFrom(parts, preset, extractor, { ...crop, source: await parts.pixels.sourceOf(crop) }, model);
}

/** The same, from pixels that need not be the project's. */
export function extractFrom(
  { machine }: Match<'machine'>,
  preset: Preset,
  extractor: Extractor,
  { source, ...crop }: Pick<Crop, 'box' | 'mask'> & { source: Source },
  model?: Model,
): Promise<Features[]> {
  const reader: CropReader = {
    localFeatures: (size, options) => machine.localFeatures(source, crop.box, size, options),
    maps: async (size, outputs) => model!.maps(await machine.view(source, crop.box, size), size, outputs),
  };
  return extractor.extract(reader, preset, PRESETS[preset].workingSize(sizeOf(crop.box)), crop.mask);
}

/** Stores the features that are missing, and drops those of boxes that are gone. */
export async function extractMissing(
  parts: ExtractingParts,
  preset: Preset,
  extractor: Extractor,
  crops: Crop[],
  job: Job,
): Promise<void> {
  const { machine } = parts;
  const { localFeatures } = parts.stores;
  const kinds = extractor.layers.map((layer) => kindOf(preset, layer));
  const stored = new Set(await localFeatures.signatures(kinds[0]));
  const inUse = new Set([...crops, ...parts.crops.list()].map(({ signature }) => signature));
  const unused = [...stored].filter((signature) => !inUse.has(signature));
  await localFeatures.delete(kinds, unused);
  const missing = crops.filter(({ signature }) => !stored.has(signature));
  if (missing.length === 0) return;

  job.describe('Finding the marks in each photo');
  const model = extractor.usesNetwork ? await machine.openNetwork('resnet18-stage3.onnx', 'mean3') : undefined;
  try {
    await job.each(missing, 2 * machine.threads, async (crop) => {
      const features = await extract(parts, preset, extractor, crop, model);
      await localFeatures.put(kinds, crop.signature, features);
    });
  } finally {
    model?.stop();
  }
}
