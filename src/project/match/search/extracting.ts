import { ROUND_SIFT, type CropReader, type Extractor, type Layer } from '../../../matching/extractors.ts';
import type { Features } from '../../../matching/features.ts';
import type { LearnedDescriptor } from '../../../matching/learning/descriptor.ts';
import { REVISION } from '../../../matching/methods.ts';
import { PRESETS, type Preset } from '../../../matching/presets.ts';
import { sizeOf } from '../../../math/box.ts';
import type { Job } from '../../core/jobs.ts';
import type { ExtractorModel, Source } from '../../core/machine.ts';
import type { Crop } from '../crops/crop.ts';
import type { Match } from '../parts.ts';

type ReadingParts = Match<'stores' | 'pixels' | 'machine'>;
export type ExtractingParts = ReadingParts & Match<'crops'>;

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

/** A crop that is set aside, or was adjusted a moment ago, has none stored. */
export async function storedOrExtracted(
  parts: ReadingParts,
  preset: Preset,
  extractor: Extractor,
  crop: Crop,
  model?: ExtractorModel,
): Promise<Features> {
  const stored = await storedFeatures(parts, preset, extractor.layers[0], crop);
  return stored ?? (await extract(parts, preset, extractor, crop, model))[0];
}

export function roundFeatures(parts: ReadingParts, preset: Preset, crop: Crop): Promise<Features> {
  return storedOrExtracted(parts, preset, ROUND_SIFT, crop);
}

export async function descriptorNetwork({ stores }: Match<'stores'>, { hash }: LearnedDescriptor): Promise<Blob> {
  const network = await stores.descriptors.get(hash);
  if (!network) throw new Error('This project no longer has its learned descriptor. Find matches again.');
  return network;
}

export async function openModelOf(
  parts: Match<'machine' | 'stores'>,
  { network }: Extractor,
): Promise<ExtractorModel | undefined> {
  if (network === 'resnet') return parts.machine.openNetwork('resnet18-stage3.onnx', 'mean3');
  return network && parts.machine.openDescriber(await descriptorNetwork(parts, network));
}

/** One crop's features for each of the extractor's layers. An extractor that uses a network needs its `model`. */
export async function extract(
  parts: ReadingParts,
  preset: Preset,
  extractor: Extractor,
  crop: Crop,
  model?: ExtractorModel,
): Promise<Features[]> {
  const stored = () => storedRoundFeatures(parts, preset, crop);
  return extractFrom(parts, preset, extractor, { ...crop, source: await parts.pixels.sourceOf(crop), stored }, model);
}

/** The same, from pixels that need not be the project's. */
export function extractFrom(
  { machine }: Match<'machine'>,
  preset: Preset,
  extractor: Extractor,
  {
    source,
    stored,
    ...crop
  }: Pick<Crop, 'box' | 'mask' | 'skipsPoses'> & { source: Source; stored?: CropReader['storedFeatures'] },
  model?: ExtractorModel,
): Promise<Features[]> {
  const reader: CropReader = {
    localFeatures: (size, options) =>
      machine.localFeatures(source, crop.box, size, { ...options, findsPoses: !crop.skipsPoses }),
    maps: async (size, outputs) => model!.maps!(await machine.view(source, crop.box, size), size, outputs),
    storedFeatures: async () => stored?.(),
    describe: async (...where) => model!.describe!(await machine.patches(source, crop.box, ...where)),
  };
  return extractor.extract(reader, preset, PRESETS[preset].workingSize(sizeOf(crop.box)), crop.mask);
}

/** For an extractor that will not be used again. */
export async function forgetFeatures(
  { stores }: Match<'stores'>,
  preset: Preset,
  { layers }: Extractor,
): Promise<void> {
  const kinds = layers.map((layer) => kindOf(preset, layer));
  await stores.localFeatures.delete(kinds, await stores.localFeatures.signatures(kinds[0]));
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
  const inUse = new Set([...crops.map(({ signature }) => signature), ...parts.crops.signaturesInUse()]);
  const unused = [...stored].filter((signature) => !inUse.has(signature));
  await localFeatures.delete(kinds, unused);
  const missing = crops.filter(({ signature }) => !stored.has(signature));
  if (missing.length === 0) return;

  job.describe('Finding the marks in each photo');
  const model = await openModelOf(parts, extractor);
  try {
    await job.each(missing, 2 * machine.threads, async (crop) => {
      const features = await extract(parts, preset, extractor, crop, model);
      await localFeatures.put(kinds, crop.signature, features);
    });
  } finally {
    model?.stop();
  }
}
