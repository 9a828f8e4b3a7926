import { writeCsv } from '../../../formats/csv.ts';
import { biovolumeOf, Census, type Specimen } from '../../../sorting/census.ts';
import { standingReader, titleIn } from '../../../sorting/record/standing.ts';
import type { CountColumns } from '../../../storage/schema.ts';
import type { Sort } from '../parts.ts';
import { importedEffort } from '../samples/effort.ts';
import { samplesOf, type Sample } from '../samples/listing.ts';
import { membersOf } from '../samples/members.ts';
import type { ImagedShare } from '../samples/planktoscope.ts';
import { importFaults, notesOnPredictions, sharedNotes } from './count-notes.ts';
import { knownColumns, labelColumns } from './known-columns.ts';
import { countColumns, lengthUnits, measure } from './measures.ts';

type Counting = Sort<'images' | 'imports' | 'journal' | 'metadata' | 'settings'>;

const UNSORTED_LABEL = '(unsorted)';
const MEASURE_COLUMNS = [
  { name: 'concentration', column: 'concentration_per_m3' },
  { name: 'biovolume', column: 'biovolume_mm3_per_m3' },
] as const;

const NO_VOLUME = 'The sampled volume is missing or unreadable.';
const NO_SUBSAMPLE = 'The subsample is missing or unreadable. If everything was imaged, type 1 for it.';
const NO_SIZE = 'The size of some objects, or of their pixels, is missing or unreadable.';

async function biovolumes(parts: Counting, ids: string[], columns: CountColumns): Promise<Float64Array> {
  const area = await measure(parts, ids, 'area', columns.area);
  const major = await measure(parts, ids, 'major', columns.major);
  const minor = await measure(parts, ids, 'minor', columns.minor);
  const units = await lengthUnits(parts, ids, columns.pixel);
  return units.map((unit, i) => biovolumeOf(unit, area[i], major[i], minor[i]));
}

function whyNoConcentration(volume: number, fraction: number, share?: ImagedShare): string | undefined {
  if (!(volume > 0)) return NO_VOLUME;
  if (Number.isNaN(share?.fraction)) return share!.note;
  if (!(fraction > 0 && fraction <= 1)) return NO_SUBSAMPLE;
}

/** `lacking` says why a sample has no concentration. `notes` say that too, and all else that bears on the figures. */
async function takeCensus(parts: Counting) {
  const columns = await countColumns(parts);
  const members = await membersOf(parts, columns.sample);
  const effort = await importedEffort(parts, members, columns);
  const sizes = await biovolumes(parts, members.ids, columns);
  const { notes: doubts, incomplete } = await importFaults(parts, members, columns.sample);
  const { state } = parts.journal;
  const standingOf = standingReader(state);
  const hasSizes = sizes.some(Number.isFinite);

  const lacking = new Map(incomplete);
  const unsized = new Map<string, string>();
  const formulas = new Map<string, string>();
  const specimens = members.files.map(({ image }, i): Specimen => {
    const sample = members.samples[i];
    const typed = state.sampleDetails.get(sample);
    const volume = typed?.volume ?? effort.volumes[i];
    const fraction = typed?.subsample ? 1 / typed.subsample : effort.fractions[i];
    const share = typed?.subsample ? undefined : effort.shares.get(sample);
    const reason = whyNoConcentration(volume, fraction, share);
    if (reason && !lacking.has(sample)) lacking.set(sample, reason);
    if (!reason && share) formulas.set(sample, share.note);
    if (!reason && hasSizes && Number.isNaN(sizes[i])) unsized.set(sample, NO_SIZE);
    const standing = standingOf(image);
    const label = titleIn(state, standing) ?? UNSORTED_LABEL;
    const unseen = standing.status === 'unseen' || standing.status === 'predicted';
    return { sample, label, unseen, score: standing.prediction?.score, volume, fraction, biovolume: sizes[i] };
  });
  const census = new Census();
  // One object with no weight would leave its sample's total and spectrum too low, so the whole sample gets none.
  for (const specimen of specimens) census.add(lacking.has(specimen.sample) ? { ...specimen, volume: NaN } : specimen);
  const notes = [
    ...notesOnPredictions(specimens),
    ...sharedNotes(lacking, 'no concentration'),
    ...sharedNotes(unsized, 'labels with no biovolume'),
    ...doubts,
    ...sharedNotes(formulas, 'a PlanktoScope’s columns'),
  ];
  return { census, notes, lacking, members, effort };
}

const SHOWN_ROWS = 200;

export async function previewCounts(parts: Counting) {
  const { census, notes } = await takeCensus(parts);
  const rows = [...census.rows()];
  return { rows: rows.slice(0, SHOWN_ROWS), total: rows.length, spectrum: census.spectrum(), notes };
}

const sixDigits = (value: number) => (Number.isFinite(value) ? Number(value.toPrecision(6)) : '');

function sampleColumns(samples: Sample[]) {
  return knownColumns(new Map(samples.map((sample) => [sample.name, sample])), {
    group: ({ group }) => group,
    date: ({ date }) => date,
    latitude: ({ latitude }) => latitude,
    longitude: ({ longitude }) => longitude,
    depth_min_m: ({ minDepth }) => minDepth,
    depth_max_m: ({ maxDepth }) => maxDepth,
  });
}

/** What no row has gets no column. */
export async function exportCounts(parts: Counting & Sort<'taxonomy'>): Promise<Blob> {
  const { census, lacking, members, effort } = await takeCensus(parts);
  const rows = [...census.rows()];
  const measures = MEASURE_COLUMNS.filter(({ name }) => rows.some((row) => Number.isFinite(row[name])));
  const samples = await samplesOf(parts, members, effort);
  const ofSample = sampleColumns(samples);
  const ofLabel = labelColumns(parts);
  // With no volume anywhere, nobody is waiting for concentrations.
  const hasVolumes = measures.length > 0 || samples.some(({ volume }) => volume);
  const why = knownColumns(hasVolumes ? lacking : new Map<string, string>(), {
    why_no_concentration: (reason) => reason,
  });
  const hasPredictions = rows.some(({ predicted }) => predicted > 0);
  const header = [
    ...['sample', 'label', 'count', 'share_unseen'],
    ...measures.map(({ column }) => column),
    ...ofSample.header,
    ...ofLabel.header,
    ...why.header,
    ...(hasPredictions ? ['count_predicted', 'mean_score'] : []),
  ];
  const cells = rows.map((row) => [
    ...[row.sample, row.label, row.count, sixDigits(row.unseen / row.count)],
    ...measures.map(({ name }) => sixDigits(row[name])),
    ...ofSample.cellsOf(row.sample),
    ...ofLabel.cellsOf(row.label),
    ...why.cellsOf(row.sample),
    ...(hasPredictions ? [row.predicted, sixDigits(row.scores / row.predicted)] : []),
  ]);
  return writeCsv(header, [cells], 'spreadsheet');
}
