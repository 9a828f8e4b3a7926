import { ROUND_SIFT } from '../../../matching/extractors.ts';
import type { Preset } from '../../../matching/presets.ts';
import { importTables } from '../../import/inspection.ts';
import { identifyCrop, type IdentifyParts } from '../identify/identifying.ts';
import type { Match } from '../parts.ts';
import { extractMissing, storedRoundFeatures, type ExtractingParts } from '../search/extracting.ts';

/** The first step of matching by itself. */
function extractFeatures(parts: ExtractingParts & Match<'jobs'>, preset: Preset): Promise<void> {
  return parts.jobs.run('match', (job) => extractMissing(parts, preset, ROUND_SIFT, parts.crops.list(), job));
}

/** With a catalogue and a truth table: for each other photo of a catalogued animal, whether that is among its candidates. */
async function scoreCatalogue(
  parts: IdentifyParts,
): Promise<{ found: boolean; isRight: boolean; probability?: number; pigment?: number }[]> {
  const truth = await parts.stores.truth.get();
  const origins = await parts.origins.all();
  const catalogued = parts.identities.graph.individuals.filter(({ known }) => known.length > 0);
  const known = new Map(catalogued.flatMap(({ id, crops }) => crops.map((crop) => [crop, id])));
  const ids = new Set(known.values());
  const scores = [];
  for (const crop of parts.crops.list()) {
    const animal = truth?.get(origins[crop.image].path);
    if (known.has(crop.id) || !ids.has(animal ?? '')) continue;
    const { candidates } = (await identifyCrop(parts, crop.id))!;
    const features = await storedRoundFeatures(parts, parts.settings.current.options.preset, crop);
    const place = candidates.findIndex(({ individual }) => individual?.id === animal);
    scores.push({
      found: place >= 0,
      isRight: place === 0,
      probability: candidates.at(0)?.probability,
      pigment: features?.pigment,
    });
  }
  return scores;
}

/** A photo's label is the id of its individuals. */
function importedFiles(parts: Match<'images' | 'imports' | 'crops' | 'identities'>) {
  const crops = parts.crops.byImage();
  const idsIn = (image: number) =>
    crops.get(image)!.flatMap(({ id }) => parts.identities.graph.individualOf(id)?.id ?? []);
  return importTables(parts, ({ image }) => idsIn(image).join(' '));
}

export const benchmarkCommands = {
  extractFeatures,
  scoreCatalogue,
  importedFiles,
};
