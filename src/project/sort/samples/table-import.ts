import { group, groups, max, min, pairs, sort, sum } from 'd3-array';
import { isEqual, isUndefined, omitBy, uniq, uniqBy } from 'es-toolkit';
import type { Axis } from '../../../formats/coordinates.ts';
import {
  givesImagedVolume,
  isFromEcoPart,
  sampleRows,
  unusedHeadings,
  type SampleCells,
  type SampleTable,
} from '../../../formats/sample-table.ts';
import { binsAround } from '../../../sorting/counts/depth-bins.ts';
import { labelsDownTo } from '../../../sorting/record/paths.ts';
import {
  checkDepths,
  checkedQuantity,
  foldedSample,
  MOST_DRIFT,
  tabulate,
  type DepthBin,
  type SampleDetails,
  type SampleQuantity,
  type TabledSample,
} from '../../../sorting/record/samples.ts';
import { originOf } from '../../../storage/import-store.ts';
import type { Attachment, UnusedRow } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { mayOverrule } from '../../import/attaching.ts';
import { countColumns } from '../counts/measures.ts';
import type { Ledger } from '../exchange/table-objects.ts';
import type { Sampling } from './listing.ts';
import { folderOf, membersOf } from './members.ts';

type Line = { line: number; name: string; cells: SampleCells };

const LISTED_HEADINGS = 6;

function checked(name: string, cells: SampleCells): SampleCells {
  if (!name) throw new Error('It names no sample.');
  for (const field of ['minDepth', 'maxDepth', 'volume', 'subsample'] satisfies SampleQuantity[])
    if (cells[field] !== undefined) checkedQuantity(field, cells[field]);
  if (cells.depth !== undefined) checkedQuantity('minDepth', cells.depth);
  checkDepths(name, cells);
  if (isUndefined(cells.latitude) !== isUndefined(cells.longitude)) throw new Error('It has only half of a position.');
  return omitBy(cells, isUndefined);
}

/** A haul has one row. If it has several, they must agree. */
function haulOf([{ cells }, ...others]: Line[]): Pick<TabledSample, 'details'> {
  if (others.some((other) => !isEqual(other.cells, cells)))
    throw new Error('Another row says otherwise of this sample.');
  const { depth, ...details } = cells;
  return { details: depth === undefined ? details : { minDepth: depth, maxDepth: depth, ...details } };
}

/** A cast has a row for each depth bin. */
function castOf(lines: Line[], around: ReturnType<typeof binsAround>): Pick<TabledSample, 'details' | 'bins'> {
  const all = lines.map(({ cells: { minDepth, maxDepth, depth, volume } }): DepthBin => {
    const [top, bottom] = depth === undefined || !around ? [minDepth, maxDepth] : around(depth);
    if (top === undefined || bottom === undefined || volume === undefined)
      throw new Error('This sample has several rows, so each needs its depths and its volume.');
    return { minDepth: top, maxDepth: bottom, volume };
  });
  const bins = sort(all, ({ minDepth }) => minDepth).filter((bin, i, sorted) => !isEqual(bin, sorted[i - 1]));
  if (pairs(bins).some(([upper, lower]) => upper.maxDepth > lower.minDepth || upper.minDepth === lower.minDepth))
    throw new Error('The depth bins of this sample overlap.');
  const said = <Field extends keyof SampleCells>(field: Field) =>
    uniq(lines.map(({ cells }) => cells[field])).filter((value) => value !== undefined);
  const hasDrifted = (axis: Axis) => max(said(axis))! - min(said(axis))! > MOST_DRIFT;
  const differing =
    (['group', 'date', 'subsample'] as const).find((field) => said(field).length > 1) ??
    (['latitude', 'longitude'] as const).find(hasDrifted);
  if (differing) throw new Error(`The depth bins of this sample differ in their ${differing}. Make each one a sample.`);
  const shared = (['group', 'date', 'latitude', 'longitude', 'subsample'] as const).flatMap((field) =>
    said(field)
      .slice(0, 1)
      .map((value) => [field, value] as const),
  );
  const details: SampleDetails = {
    ...Object.fromEntries(shared),
    minDepth: min(bins, (bin) => bin.minDepth),
    maxDepth: max(bins, (bin) => bin.maxDepth),
    volume: sum(bins, (bin) => bin.volume),
  };
  return { details, bins };
}

const depthsOf = ({ cells }: Line) => [cells.depth, cells.minDepth].join();

/** The nearest folder around a table that has images. A table that came by itself has none, and speaks for all. */
async function enclosingFolder({ images }: Sampling, attachment: Attachment): Promise<string | undefined> {
  if (!attachment.withImages) return;
  const folders = uniq((await images.allFiles()).map(folderOf));
  return labelsDownTo(folderOf(originOf(attachment))).findLast((around) =>
    folders.some((folder) => `${folder}/`.startsWith(`${around}/`)),
  );
}

/** Records what a sheet says of samples, as part of the drop's one step, and enters each of its rows in the ledger. */
export async function readSamples(
  parts: Sampling,
  { table, sheet }: { table: SampleTable; sheet: string },
  attachment: Attachment,
  step: string,
  ledger: Ledger,
): Promise<void> {
  const pass = (lines: Omit<Line, 'cells'>[], outcome: UnusedRow['outcome'], reason: string) =>
    lines.forEach(({ line, name }) => ledger.unused.push({ sheet, line, name, outcome, reason }));
  const rows = await sampleRows(table, (line, name, reason) => {
    ledger.total++;
    pass([{ line, name }], 'left out', reason);
  });
  ledger.total += rows.length;
  const lines = rows.flatMap((row): Line[] => {
    try {
      return [{ line: row.line, name: row.name, cells: checked(row.name, row.read()) }];
    } catch (error) {
      pass([row], 'left out', messageOf(error));
      return [];
    }
  });

  const bySample = group(lines, ({ name }) => foldedSample(name));
  const isCast = (own: Line[]) => isFromEcoPart(table) || groups(own, depthsOf).length > 1;
  const binned = table.places.maxDepth < 0 ? [...bySample.values()].filter(isCast).flat() : [];
  const singleDepths = binned.flatMap(({ cells }) => cells.depth ?? []);
  const around = singleDepths.length > 0 ? binsAround(singleDepths) : undefined;
  if (singleDepths.length > 0 && !around)
    throw new Error('Its depths could be the tops, middles or bottoms of bins. Give columns depth_min and depth_max.');

  const { tabledSamples } = parts.journal.state;
  const source = await enclosingFolder(parts, attachment);
  const whose = source === undefined ? {} : { source };
  const kind = givesImagedVolume(table) ? { isImaged: true } : {};
  const samples = new Map<string, TabledSample>();
  for (const [key, own] of bySample) {
    try {
      const said = isCast(own) ? castOf(own, around) : haulOf(own);
      if (isFromEcoPart(table)) said.details.subsample = 1;
      samples.set(key, { name: own[0].name, ...whose, ...kind, ...said });
    } catch (error) {
      pass(own, 'left out', messageOf(error));
    }
  }
  // A table that lies with its images must not take back a correction when the folder is dropped again.
  const isKnown = (sample: TabledSample) =>
    (tabledSamples.get(foldedSample(sample.name)) ?? [])
      .slice(mayOverrule(attachment) ? -1 : 0)
      .some((known) => isEqual(known, sample));
  // A row that was left out still names a sample, or the images of `st1-2` would be counted in `st1`.
  const unread = uniqBy(rows, ({ name }) => foldedSample(name))
    .filter(({ name }) => name && !samples.has(foldedSample(name)))
    .map(({ name }): TabledSample => ({ name, ...whose, details: {} }));
  const fresh = [...samples.values(), ...unread].filter((sample) => !isKnown(sample));
  const change = { kind: 'tabulate', samples: fresh } as const;

  const tables = new Map(tabledSamples);
  tabulate(tables, change);
  const { tabled } = await membersOf(parts, (await countColumns(parts)).sample, tables);
  const present = new Set(Array.from(tabled.values(), ({ name }) => foldedSample(name)));
  const awaited = new Set(attachment.missing?.map(([name]) => foldedSample(name)));
  for (const [key, sample] of samples) {
    if (!present.has(key)) {
      pass(bySample.get(key)!, 'waiting', 'No sample, folder or file name here starts with this name.');
      ledger.missing.set(sample.name, '');
    } else if (!fresh.includes(sample) && !awaited.has(key))
      pass(bySample.get(key)!, 'unchanged', 'Its sample has these values already.');
  }
  // EcoPart has dozens of columns of particles, which nobody expects to be read.
  const unused = isFromEcoPart(table) ? [] : unusedHeadings(table);
  if (unused.length > 0) {
    const more = unused.length > LISTED_HEADINGS ? ' and others' : '';
    ledger.problems.push(`These columns were not used: ${unused.slice(0, LISTED_HEADINGS).join(', ')}${more}.`);
  }
  if (fresh.length > 0) await parts.journal.decide(() => ({ verb: 'sample', clicks: 0, step, changes: [change] }));
}
