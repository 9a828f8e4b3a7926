import { group, groups, max, min, pairs, sort, sum } from 'd3-array';
import { isEqual, isUndefined, omitBy } from 'es-toolkit';
import {
  isFromEcoPart,
  sampleRows,
  unusedHeadings,
  type SampleCells,
  type SampleTable,
} from '../../../formats/sample-table.ts';
import { binsAround } from '../../../sorting/counts/depth-bins.ts';
import {
  checkDepths,
  checkedQuantity,
  foldedSample,
  tabulate,
  type DepthBin,
  type SampleDetails,
  type SampleQuantity,
  type TabledSample,
} from '../../../sorting/record/samples.ts';
import type { Attachment, UnusedRow } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { mayOverrule } from '../../import/attaching.ts';
import { countColumns } from '../counts/measures.ts';
import type { Ledger } from '../exchange/table-objects.ts';
import type { Sampling } from './listing.ts';
import { membersOf } from './members.ts';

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

/** A cast has a row for each depth bin, all of which was imaged. */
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
  const { group, date, latitude, longitude, subsample = 1 } = lines[0].cells;
  if (lines.some(({ cells }) => (cells.subsample ?? 1) !== subsample))
    throw new Error('The depth bins of this sample differ in their subsample. Make each one a sample.');
  const details: SampleDetails = {
    ...omitBy({ group, date, latitude, longitude }, isUndefined),
    minDepth: min(bins, (bin) => bin.minDepth),
    maxDepth: max(bins, (bin) => bin.maxDepth),
    volume: sum(bins, (bin) => bin.volume),
    subsample,
  };
  return { details, bins };
}

const depthsOf = ({ cells }: Line) => [cells.depth, cells.minDepth].join();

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
  const hasBins = isFromEcoPart(table) || [...bySample.values()].some((own) => groups(own, depthsOf).length > 1);
  const singleDepths = hasBins && table.places.maxDepth < 0 ? lines.flatMap(({ cells }) => cells.depth ?? []) : [];
  const around = singleDepths.length > 0 ? binsAround(singleDepths) : undefined;
  if (singleDepths.length > 0 && !around)
    throw new Error('Its depths could be the tops, middles or bottoms of bins. Give columns depth_min and depth_max.');

  const { tabledSamples } = parts.journal.state;
  const isEnclosed = attachment.withImages && parts.images.sources.includes(attachment.source);
  const samples = new Map<string, TabledSample>();
  for (const [key, own] of bySample) {
    try {
      const said = hasBins ? castOf(own, around) : haulOf(own);
      samples.set(key, { name: own[0].name, ...(isEnclosed && { source: attachment.source }), ...said });
    } catch (error) {
      pass(own, 'left out', messageOf(error));
    }
  }
  // A table that lies with its images must not take back a correction when the folder is dropped again.
  const isKnown = (key: string, sample: TabledSample) =>
    (tabledSamples.get(key) ?? []).slice(mayOverrule(attachment) ? -1 : 0).some((known) => isEqual(known, sample));
  const fresh = [...samples].filter((entry) => !isKnown(...entry)).map(([, sample]) => sample);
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
