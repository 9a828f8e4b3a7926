import { groups } from 'd3-array';
import { writeCsv } from '../../../formats/csv.ts';
import { biovolumeOf, Census } from '../../../sorting/census.ts';
import { titlesByNumber } from '../../../sorting/label-groups.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import { isSamePlace } from '../../import/identity.ts';
import { IFCB_OBJECT, SAMPLE_FAULT, STITCHED_WITH } from '../../import/instruments.ts';
import { topOf } from '../../import/queue.ts';
import { objectId } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { countColumns, lengthUnits, measure } from './measures.ts';

type Counting = Sort<'images' | 'imports' | 'journal' | 'metadata' | 'settings'>;

const UNSORTED_LABEL = '(unsorted)';
const MEASURE_COLUMNS = [
  { name: 'concentration', column: 'concentration_per_m3' },
  { name: 'biovolume', column: 'biovolume_mm3_per_m3' },
] as const;

/** Older projects have no source for folders that were dropped together, but their paths start with the folder. */
const sourceOf = ({ source, path }: ImportedFile) => source || (path.includes('/') ? topOf(path) : '');

/** Older projects have a file twice if it was dropped once alone and once with others. Copies follow all origins. */
function withoutRepeats(files: ImportedFile[]): ImportedFile[] {
  return files.filter((file) => {
    const first = files[file.image];
    return file === first || (!!file.id && file.id !== first.id) || !isSamePlace(first, file);
  });
}

/** The samples in which different images came with one id, as when an export is made again with a scale bar. */
function samplesWithSharedIds(files: ImportedFile[], sampleOf: (file: ImportedFile) => string): string[] {
  const shared = files.filter(({ id, qualifiedId }) => id && qualifiedId);
  const bySample = groups(shared, sampleOf, ({ id }) => id);
  return bySample.filter(([, byId]) => byId.some(([, same]) => same.length > 1)).map(([sample]) => sample);
}

/** A project may hold the second half of a stitched object, from a time when it was imported as one of its own. */
async function countedFiles({ images, metadata }: Counting) {
  const stitched = await metadata.column(STITCHED_WITH);
  const halves = new Set([...stitched.values()].flatMap((ids) => ids.split(' ')));
  const all = withoutRepeats(await images.allFiles());
  return {
    files: all.filter((file) => !halves.has(objectId(file))),
    halves: all.filter((file) => halves.has(objectId(file))),
  };
}

/** An instrument's object is its bin or run, and a number. */
const runOf = (id: string) => id.replace(/_\d+$/, '');

/** The IFCB bins and FlowCam runs that list objects which the project has no image of. */
async function runsWithLosses({ imports }: Counting): Promise<Set<string>> {
  const attachments = await imports.attachments();
  const lists = attachments.filter(({ files }) => /\.(adc|lst)$/.test(files[0].path));
  return new Set(lists.flatMap(({ missing = [] }) => missing.map(([id]) => runOf(id))));
}

/** `notes` tell, by sample, what its figures leave out or why they are in doubt. */
async function takeCensus(parts: Counting): Promise<{ census: Census; notes: string[] }> {
  const { metadata, journal } = parts;
  const columns = await countColumns(parts);
  const { files, halves } = await countedFiles(parts);
  const ids = files.map(objectId);
  const volume = await measure(parts, ids, 'volume', columns.volume);
  const fraction = await measure(parts, ids, 'fraction', columns.fraction, 1);
  const area = await measure(parts, ids, 'area', columns.area);
  const major = await measure(parts, ids, 'major', columns.major);
  const minor = await measure(parts, ids, 'minor', columns.minor);
  const unit = await lengthUnits(parts, ids, columns.pixel);
  const faults = await metadata.column(SAMPLE_FAULT);
  const lossy = await runsWithLosses(parts);
  const samples = columns.sample ? await metadata.column(columns.sample) : undefined;
  const sampleOf = (file: (typeof files)[number]) => samples?.get(objectId(file)) || sourceOf(file);
  const titles = titlesByNumber(journal.state);

  const notes = new Set<string>();
  const incomplete = new Set<string>();
  for (const file of files) {
    const id = objectId(file);
    const fault = faults.get(id) || (lossy.has(runOf(id)) && 'Some of its images could not be read');
    if (fault) {
      incomplete.add(sampleOf(file));
      notes.add(`${sampleOf(file)} has no concentration. ${fault}.`);
    }
    // A bin that was checked has a cell there, if only a blank one.
    if (!faults.has(id) && IFCB_OBJECT.test(id) && file.path.endsWith(`${id}.png`) && samples?.has(id)) {
      notes.add(`${sampleOf(file)} may have a wrong count or volume. Drop its IFCB bin again to check them.`);
    }
  }
  for (const sample of samplesWithSharedIds(files, sampleOf))
    notes.add(`${sample} has different images with the same id. Each is counted as an object.`);
  for (const half of halves) notes.add(`${sampleOf(half)} has second halves of objects, which are not counted.`);

  const census = new Census();
  files.forEach((file, i) => {
    const owner = journal.state.owners[file.image];
    const sample = sampleOf(file);
    census.add({
      sample,
      label: titles[owner] ?? UNSORTED_LABEL,
      unseen: owner > 0 && !journal.state.seen[file.image],
      volume: incomplete.has(sample) ? NaN : volume[i],
      fraction: fraction[i],
      biovolume: biovolumeOf(unit[i], area[i], major[i], minor[i]),
    });
  });
  return { census, notes: [...notes].sort() };
}

const SHOWN_ROWS = 200;

export async function previewCounts(parts: Counting) {
  const { census, notes } = await takeCensus(parts);
  const rows = [...census.rows()];
  return { rows: rows.slice(0, SHOWN_ROWS), total: rows.length, spectrum: census.spectrum(), notes };
}

const sixDigits = (value: number) => (Number.isFinite(value) ? Number(value.toPrecision(6)) : '');

/** A measure that no row has gets no column. */
export async function exportCounts(parts: Counting): Promise<Blob> {
  const { census } = await takeCensus(parts);
  const rows = [...census.rows()];
  const measures = MEASURE_COLUMNS.filter(({ name }) => rows.some((row) => Number.isFinite(row[name])));
  const header = ['sample', 'label', 'count', 'share_unseen', ...measures.map(({ column }) => column)];
  const cells = rows.map((row) => {
    const measured = measures.map(({ name }) => sixDigits(row[name]));
    return [row.sample, row.label, row.count, sixDigits(row.unseen / row.count), ...measured];
  });
  return writeCsv(header, [cells], 'spreadsheet');
}
