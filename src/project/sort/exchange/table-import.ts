import {
  givesIds,
  idIn,
  isTruth,
  openObjectTable,
  readTaxonomy,
  taxonId,
  type ObjectTable,
  type Taxon,
} from '../../../formats/object-table.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import { MissingColumns, tidyCell } from '../../../formats/table.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import type { Metadata, Records } from '../../../storage/metadata.ts';
import type { Applied, Attachment } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { mayOverrule } from '../../import/attaching.ts';
import { folderPath } from '../../import/queue.ts';
import { namesIn } from '../labels/assigning.ts';
import { objectFinder, objectId, repeatSpotter } from '../labels/objects.ts';
import { CATEGORY, STATUS } from '../labels/taxa.ts';
import type { Sort } from '../parts.ts';
import { giveLabels, type Stated } from './table-labels.ts';

type Parts = Sort<'images' | 'journal' | 'metadata' | 'taxonomy'>;

const RECORDS_AT_ONCE = 5000;

/** Stores every column but those that only find the image, a few thousand rows at a time. */
function recorder(metadata: Metadata, { header, places }: ObjectTable) {
  const names = header.map((name) => name.toLowerCase());
  const finding = [places.id, places.file, places.rank];
  const isFirstOfName = (place: number) => names.indexOf(names[place]) === place;
  const stored = [...names.keys()].filter((place) => names[place] && isFirstOfName(place) && !finding.includes(place));
  const noRecords = (): Records => ({ ids: [], columns: new Map(stored.map((place) => [names[place], []])) });
  let records = noRecords();
  return {
    add(id: string, row: string[]) {
      records.ids.push(id);
      for (const place of stored) records.columns.get(names[place])!.push(tidyCell(row[place]));
    },
    async flush(least: number) {
      if (records.ids.length < least || stored.length === 0) return;
      await metadata.add(records);
      records = noRecords();
    },
  };
}

/** Gives the label that an object came with last time, if that one counted. */
async function earlierLabels(metadata: Metadata, table: ObjectTable): Promise<(id: string) => string | undefined> {
  const labels = await metadata.column(CATEGORY);
  const statuses = await metadata.column(STATUS);
  return (id) => (isTruth(table, statuses.get(id) ?? '') ? labels.get(id) : undefined);
}

/** A taxon, and those above it in a lineage like `living>Eukaryota>Metazoa`. */
function taxaIn({ label, taxonId: id, lineage }: Record<'label' | 'taxonId' | 'lineage', string>): Taxon[] {
  const above = lineage.split('>').map((name) => ({ name: name.trim(), id: '' }));
  return [{ name: label, id: taxonId(id) }, ...above];
}

async function applyObjects(parts: Parts, attachment: Attachment, table: ObjectTable): Promise<Applied> {
  const {
    files: [file],
    among: since = 0,
  } = attachment;
  const find = await objectFinder(parts, attachment);
  const earlierLabel = await earlierLabels(parts.metadata, table);
  const records = recorder(parts.metadata, table);
  const hasOwnIds = givesIds(table);
  const sourcePlace = table.header.indexOf('source');
  const problems: string[] = [];
  const missing = new Map<string, string>();
  const taxonRows = new Map<string, Parameters<typeof taxaIn>[0]>();
  const stated = new Map<number, Stated>();
  const contradicted = new Set<number>();
  const newIds = new Map<ImportedFile, string>();
  const isRepeat = repeatSpotter();
  let rows = 0;

  for await (const batch of table.batches()) {
    for (const { line, cells, all } of batch) {
      const { label } = cells;
      const id = idIn(cells);
      rows++;
      if (hasOwnIds && label) taxonRows.set(`${label}\0${cells.taxonId}`, cells);
      try {
        if (!id && !cells.file) throw new Error('It names no image.');
        const paths = cells.file ? [folderPath(file.path) + cells.file, cells.file] : [];
        const files = find(id, paths, hasOwnIds && !!id, all[sourcePlace]);
        // An object with several images has a row for each.
        if (hasOwnIds && isRepeat(id, cells.rank, files.at(0))) continue;
        if (files.length === 0) {
          missing.set((hasOwnIds && id) || cells.file || id, label);
          continue;
        }
        missing.delete(id);
        const [{ image }] = files;
        if (image < since) continue;
        if (hasOwnIds && id && !files[0].id) newIds.set(files[0], id);
        for (const found of files) records.add(objectId(found), all);

        const cluster = table.places.seen < 0 ? '' : cells.cluster;
        if (!(label || cluster) || !isTruth(table, cells.status)) continue;
        // This throws for a name that is too long, so that the problem has its row.
        namesIn(label);
        const other = stated.get(image)?.label ?? label;
        if (other !== label) {
          contradicted.add(image);
          throw new Error(`An earlier row labels the same image “${other}”, so it was left as it is.`);
        }
        stated.set(image, {
          label,
          cluster,
          seen: /^true$/i.test(cells.seen),
          before: earlierLabel(objectId(files[0])),
        });
      } catch (error) {
        problems.push(`Row ${line}: ${messageOf(error)}`);
      }
    }
    await records.flush(RECORDS_AT_ONCE);
  }
  if (rows === 0) throw new Error('The table has a header but no rows.');

  await records.flush(1);
  await parts.images.giveIds(newIds);
  await parts.taxonomy.add([...taxonRows.values()].flatMap(taxaIn));
  for (const image of contradicted) stated.delete(image);
  const isEcotaxa = table.places.status >= 0;
  problems.push(...(await giveLabels(parts, stated, { isEcotaxa, overrules: !isEcotaxa && mayOverrule(attachment) })));
  return { problems, missing: [...missing] };
}

function unlessColumnsMissing<Result>(reading: Promise<Result>): Promise<Result | undefined> {
  return reading.catch((error: unknown) => {
    if (error instanceof MissingColumns) return undefined;
    throw error;
  });
}

/** A column that is only called `id` may as well be a taxon's. */
function isAboutObjects({ places, header }: ObjectTable): boolean {
  return places.file >= 0 || places.label >= 0 || !/^id$/i.test(header[places.id]);
}

/** The second of two columns, if it was probably meant for labels but is not called so. */
function unusedColumn(table: ObjectTable, file: TableFile): string | undefined {
  const { places, header } = table;
  if (places.label >= 0 || header.length !== 2 || givesIds(table) || file.path.endsWith('.adc')) return;
  return header.find((_, place) => place !== Math.max(places.id, places.file));
}

/** A table of objects or of taxa, by its header. Images that it was applied to before are passed over. */
export async function applyTable(parts: Parts, attachment: Attachment): Promise<Applied> {
  const [file] = attachment.files;
  const table = await unlessColumnsMissing(openObjectTable(file));
  const taxa = table && isAboutObjects(table) ? undefined : await unlessColumnsMissing(readTaxonomy(file));
  if (taxa) {
    await parts.taxonomy.add(taxa);
    return { problems: [] };
  }
  if (!table)
    throw new Error('The table needs a header row with object_id, path or filename; or for taxa, with id and name.');
  if (table.header.filter(Boolean).length === 1)
    throw new Error(
      `The table has only the column “${table.header[0]}”. Separate columns by commas, semicolons or tabs.`,
    );
  const applied = await applyObjects(parts, attachment, table);
  const unused = unusedColumn(table, file);
  if (unused !== undefined)
    applied.problems.push(`No column is called label, so “${unused}” was only kept for filtering.`);
  return applied;
}
