import { isSeveralLabels } from '../../../formats/label-studio.ts';
import { givesIds, isTruth, type ObjectRow, type ObjectTable } from '../../../formats/object-table.ts';
import { taxaIn } from '../../../formats/taxonomy.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import type { Attachment, UnusedRow } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { namesIn } from '../labels/assigning.ts';
import { namesExactly } from '../labels/object-finder.ts';
import { objectId, repeatSpotter, type FindObject } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { earlierExports } from './earlier-exports.ts';
import { CLASSIFIER } from './prediction-columns.ts';
import { recorder } from './table-columns.ts';
import { detailsReader } from './table-details.ts';
import { joinedRows, type JoinedRow } from './table-join.ts';
import type { Stated } from './table-labels.ts';

export type Place = Pick<UnusedRow, 'sheet' | 'line' | 'name'>;

/** A row that labels an image. Its outcome is known only once all the rows are read. */
export interface Claim extends Place {
  image: number;
  stated: Stated;
  /** It also gave the object an id, or a column that the project did not have. */
  hasOtherNews: boolean;
}

/** What the sheets of one file have come to so far. */
export interface Ledger {
  total: number;
  unused: UnusedRow[];
  claims: Claim[];
  problems: string[];
  /** The label of each object that has no image. */
  missing: Map<string, string>;
}

const RECORDS_AT_ONCE = 5000;

/** Stores a sheet's ids, columns and taxa, and enters each of its rows in the ledger. */
export async function readObjects(
  parts: Sort<'images' | 'metadata' | 'taxonomy'>,
  find: FindObject,
  attachment: Attachment,
  { table, sheet }: { table: ObjectTable; sheet: string },
  ledger: Ledger,
): Promise<void> {
  const compareWithEarlier = await earlierExports(parts.metadata, table);
  const exactlyNamed = new Set<number>();
  const looseClaims: Claim[] = [];
  const records = await recorder(parts.metadata, table);
  const detailsIn = detailsReader(table);
  const hasOwnIds = givesIds(table);
  const authorPlace = table.header.indexOf('given_by');
  const awaited = new Set(attachment.missing?.map(([name]) => name));
  const taxonRows = new Map<string, ObjectRow['cells']>();
  const newIds = new Map<ImportedFile, string>();
  const foundIds = new Set<string>();
  const isRepeat = repeatSpotter();
  const waiting: (Place & { label: string })[] = [];
  const pass = ({ line, name }: Place, outcome: UnusedRow['outcome'], reason: string) =>
    void ledger.unused.push({ sheet, line, name, outcome, reason });
  const passFurtherImage = (place: Place) => pass(place, 'unchanged', 'Another row gives the same object.');

  /** Throws the reason if the row is left out. */
  function take({ row: { line, cells, all }, name, ownId, files, problem }: JoinedRow): void {
    const { label } = cells;
    const place = { sheet, line, name };
    if (problem) throw new Error(problem);
    if (all[authorPlace] === CLASSIFIER) throw new Error('It is a classifier’s prediction, which nobody has checked.');
    if (isSeveralLabels(label)) throw new Error('It gives several labels or boxes, and an image takes one label.');
    // An object with several images has a row for each.
    if (table.places.rank >= 0 && isRepeat(ownId, cells.rank, files.at(0))) return passFurtherImage(place);
    if (files.length === 0) return void waiting.push({ ...place, label });
    if (ownId) foundIds.add(ownId);
    const [{ image }] = files;
    if (image < (attachment.among ?? 0) && !awaited.has(name))
      return pass(place, 'unchanged', 'It was applied when the table came.');

    const { isOlder, ...history } = compareWithEarlier(objectId(files[0]), all);
    if (isOlder) return pass(place, 'left out', 'The project has a later annotation of it, from a newer export.');
    const isExact = files.some((found) => namesExactly(name, found));
    if (isExact) exactlyNamed.add(image);

    const cluster = table.places.seen < 0 ? '' : cells.cluster;
    const isClaim = (label || cluster) && isTruth(table, cells.status);
    // This throws for a name that is too long, before anything of the row is stored.
    if (isClaim) namesIn(label);
    const givesId = !!ownId && !files[0].id;
    if (givesId) newIds.set(files[0], ownId);
    for (const found of files) records.add(objectId(found), all);

    if (isClaim) {
      const seen = table.places.status >= 0 || /^true$/i.test(cells.seen);
      const stated = { label, cluster, seen, details: detailsIn(all), ...history };
      (isExact ? ledger.claims : looseClaims).push({
        ...place,
        image,
        stated,
        hasOtherNews: givesId || records.hasNewDetails(all),
      });
    } else if (!hasOwnIds && !records.hasDetails(all)) pass(place, 'unchanged', 'It has no label.');
  }

  for await (const batch of joinedRows(find, parts.images.sources, table, attachment.files[0].path)) {
    for (const joined of batch) {
      const { cells, line } = joined.row;
      if (hasOwnIds && cells.label && !joined.problem) taxonRows.set(`${cells.label}\0${cells.taxonId}`, cells);
      ledger.total++;
      try {
        take(joined);
      } catch (error) {
        pass({ sheet, line, name: joined.name }, 'left out', messageOf(error));
      }
    }
    await records.flush(RECORDS_AT_ONCE);
  }
  for (const claim of looseClaims) {
    if (exactlyNamed.has(claim.image))
      pass(claim, 'left out', 'It only resembles the name of an image that another row names exactly.');
    else ledger.claims.push(claim);
  }
  for (const row of waiting) {
    if (foundIds.has(row.name)) passFurtherImage(row);
    else {
      pass(row, 'waiting', 'Its image is not here.');
      ledger.missing.set(row.name, row.label);
    }
  }
  ledger.problems.push(...records.problems);
  await records.flush(1);
  await parts.images.giveIds(newIds);
  await parts.taxonomy.add(
    [...taxonRows.values()].flatMap(({ label, taxonId, lineage }) => taxaIn(label, taxonId, lineage)),
  );
}
