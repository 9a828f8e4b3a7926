import { group, max } from 'd3-array';
import { readNumbers } from '../../../formats/numbers.ts';
import { binFinder, rebinned } from '../../../sorting/counts/depth-bins.ts';
import type { Stratum, Weighed } from '../../../sorting/counts/tallies.ts';
import { remembering } from '../../core/remembering.ts';
import type { Sort } from '../parts.ts';
import { importedEffort, type Effort } from '../samples/effort.ts';
import { COLUMNS, samplesOf, type Sample } from '../samples/listing.ts';
import { membersOf } from '../samples/members.ts';
import { importFaults, sharedNotes } from './count-notes.ts';
import { countColumns, isUnknown } from './measures.ts';
import { sizesOf, type Sizing } from './sizes.ts';
import { workedExamples, type WorkedExample } from './working.ts';

export type Weighing = Sizing & Sort<'imports' | 'journal' | 'settings'>;

/** All that the counts need apart from the labels. */
export interface Census extends Weighed {
  /** For each object. */
  images: Uint32Array;
  /** Why samples lack a figure, and all else that bears on the figures. */
  notes: string[];
  examples: WorkedExample[];
}

const NO_VOLUME = 'The sampled volume is missing or unreadable.';
const NO_CAST = 'A UVP’s volumes are not in EcoTaxa’s export. Drop EcoPart’s table of sampled volume by depth.';
const NO_SUBSAMPLE = 'The subsample is missing or unreadable. If everything was imaged, type 1 for it.';
const NO_DEPTH = 'The depth of some objects is missing or unreadable.';
const NO_BIN = 'The table of samples has no volume for the depth of these objects.';
const OWN_VOLUME = 'The instrument’s is used, since only one of it and the table’s is an imaged volume.';
const NO_SIZE = 'The size of some objects, or of their pixels, is missing or unreadable.';

/** The middle of each object's least and greatest depth, or whichever it has. */
async function depthsOf({ metadata }: Sort<'metadata'>, ids: string[]): Promise<Float64Array> {
  async function read(names: string[]): Promise<Float64Array> {
    const cells: (string | undefined)[] = [];
    for (const name of names.filter((own) => !own.startsWith('sample_'))) {
      const column = await metadata.column(name);
      ids.forEach((id, i) => (cells[i] ||= column.get(id)));
    }
    return readNumbers(cells).map((depth) => (isUnknown(depth) ? NaN : depth));
  }
  const [least, most] = [await read(COLUMNS.minDepth), await read(COLUMNS.maxDepth)];
  return least.map((depth, i) => (Number.isNaN(depth + most[i]) ? depth : (depth + most[i]) / 2));
}

/** What was typed for a sample comes first, then its table, and then each object's own columns. */
function overrule({ volumes, fractions, shares, tabled }: Effort, { name, typed }: Sample, objects: number[]): void {
  const { volume, subsample } = { ...tabled.get(name)?.details, ...typed };
  if (subsample) shares.delete(name);
  for (const object of objects) {
    if (volume) volumes[object] = volume;
    if (subsample) fractions[object] = 1 / subsample;
  }
}

function whyNoConcentration({ volumes, fractions, instruments, shares }: Effort, sample: string, objects: number[]) {
  const unmeasured = objects.find((object) => !(volumes[object] > 0));
  if (unmeasured !== undefined) return instruments[unmeasured] === 'UVP' ? NO_CAST : NO_VOLUME;
  if (Number.isNaN(shares.get(sample)?.fraction)) return shares.get(sample)!.note;
  if (objects.some((object) => !(fractions[object] > 0 && fractions[object] <= 1))) return NO_SUBSAMPLE;
}

async function weigh(parts: Weighing): Promise<Census> {
  const columns = await countColumns(parts);
  const members = await membersOf(parts, columns.sample);
  const effort = await importedEffort(parts, members, columns);
  const samples = await samplesOf(parts, members, effort);
  const sizes = await sizesOf(parts, members, effort.instruments, columns);
  const { notes: doubts, incomplete } = await importFaults(parts, members, columns.sample);
  const hasBins = [...members.tabled.values()].some(({ bins }) => bins);
  const depths = hasBins ? await depthsOf(parts, members.ids) : new Float64Array();

  const { biovolumes } = sizes;
  const { volumes, fractions } = effort;
  const strata: Stratum[] = [];
  const places = new Uint32Array(members.ids.length);
  const weights = new Float64Array(members.ids.length);
  const hasSizes = biovolumes.some(Number.isFinite);
  const unsized = new Map<string, string>();

  function addStratum(stratum: Omit<Stratum, 'heaviest'>, objects: number[]): void {
    for (const object of objects) {
      places[object] = strata.length;
      if (stratum.isBin) volumes[object] = stratum.volume ?? NaN;
      // One object with no weight would leave a total too low, so then none has one.
      weights[object] = stratum.lacking ? NaN : 1 / (volumes[object] * fractions[object]);
    }
    const heaviest = max(objects, (object) => weights[object]) ?? (stratum.subsample ?? 1) / stratum.volume!;
    strata.push({ ...stratum, heaviest });
  }

  const objectsBySample = group(members.samples.keys(), (object) => members.samples[object]);
  for (const own of samples) {
    const {
      name: sample,
      typed,
      group: cruise,
      date,
      latitude,
      longitude,
      minDepth,
      maxDepth,
      volume,
      subsample,
    } = own;
    const objects = objectsBySample.get(sample)!;
    overrule(effort, own, objects);
    const tabledBins = typed.volume ? undefined : members.tabled.get(sample)?.bins;
    const lacksDepths = tabledBins && objects.some((object) => Number.isNaN(depths[object]));
    const lacking = incomplete.get(sample) ?? (lacksDepths ? NO_DEPTH : whyNoConcentration(effort, sample, objects));
    const isSized = objects.some((object) => Number.isFinite(biovolumes[object]));
    if (!lacking && hasSizes && objects.some((object) => Number.isNaN(biovolumes[object])))
      unsized.set(sample, NO_SIZE);
    const whole = { sample, group: cruise, date, latitude, longitude, minDepth, maxDepth, volume, subsample, isSized };
    if (!tabledBins || lacking) {
      addStratum({ ...whole, isBin: false, lacking }, objects);
      continue;
    }

    const { bins, places: joined } = rebinned(tabledBins, columns.binning ?? 'table');
    const binAt = binFinder(tabledBins);
    const byBin = group(objects, (object) => joined[binAt(depths[object])] ?? -1);
    bins.forEach((bin, place) => addStratum({ ...whole, ...bin, isBin: true }, byBin.get(place) ?? []));
    const noBin = { minDepth: undefined, maxDepth: undefined, volume: undefined, isBin: true, lacking: NO_BIN };
    if (byBin.has(-1)) addStratum({ ...whole, ...noBin }, byBin.get(-1)!);
  }

  const reasons = (isBin: boolean) =>
    new Map(strata.flatMap((own) => (own.lacking && own.isBin === isBin ? [[own.sample, own.lacking]] : [])));
  const lacking = reasons(false);
  const formulas = [...effort.shares].filter(([sample]) => !lacking.has(sample));
  const notes = [
    ...sharedNotes(lacking, 'no concentration'),
    ...sharedNotes(reasons(true), 'objects outside every depth bin, which are counted apart'),
    ...sharedNotes(unsized, 'labels with no biovolume'),
    ...sharedNotes(new Map(effort.mismatched.map((sample) => [sample, OWN_VOLUME])), 'two volumes'),
    ...doubts,
    ...sharedNotes(new Map(formulas.map(([sample, { note }]) => [sample, note])), 'a PlanktoScope’s columns'),
  ];
  const weighed = { strata, places, weights, biovolumes };
  const examples = await workedExamples(parts, { ...weighed, columns, members, effort, sizes });
  return { ...weighed, images: Uint32Array.from(members.files, ({ image }) => image), notes, examples };
}

const remembered = remembering<Promise<Census>>();

/** It reads whole columns, which takes seconds in a large project, so it is kept until one of them changes. */
export function takeCensus(parts: Weighing): Promise<Census> {
  const { images, metadata, settings, journal } = parts;
  const { sampleDetails, tabledSamples } = journal.state;
  const said = [...sampleDetails, ...tabledSamples.values()].flat();
  const inputs = [images.additions, metadata.stamp, settings.current.countColumns, said.length, ...said];
  const census = remembered(metadata, inputs, () => weigh(parts));
  // A failure, such as a job that was stopped, must not be kept.
  census.catch(() => remembered(metadata, [Symbol()], () => census));
  return census;
}
