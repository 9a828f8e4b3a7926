import { group } from 'd3-array';
import {
  givesIds,
  isTruth,
  openObjectTable,
  readTaxonomy,
  taxonId,
  type ObjectTable,
} from '../../../formats/object-table.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import { MissingColumns, tidyCell } from '../../../formats/table.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import type { Records } from '../../../storage/metadata.ts';
import type { Applied } from '../../../storage/schema.ts';
import { folderPath } from '../../import/queue.ts';
import { messageOf } from '../../core/jobs.ts';
import { labelling, namesIn } from '../labels/assigning.ts';
import { objectFinder, objectId } from '../labels/objects.ts';
import type { SortProject } from '../sort-project.ts';
import { addTaxa, CATEGORY } from '../labels/taxa.ts';

const RECORDS_AT_ONCE = 5000;

interface Stated {
  label: string;
  /** The rows of Baleen's own export that have no label still say which cluster they were in. */
  cluster: string;
  seen: boolean;
  /** EcoTaxa's label for it when it was last imported. */
  before?: string;
}

/**
 * A table of labels overrules earlier ones. An EcoTaxa export may be older than the person's work, so it only labels
 * what is unsorted, or still has the label that the last export gave.
 */
async function giveLabels(project: SortProject, stated: Map<number, Stated>, overrules: boolean): Promise<string[]> {
  const { state } = project.journal;
  let kept = 0;
  const changed = [...stated].filter(([image, { label, before }]) => {
    const owner = state.clusterOf(image);
    const present = owner && state.branches.labelOf(owner);
    if (owner && (present === label || owner.name === label)) return false;
    if (overrules || (owner ? owner.name === before : before !== label)) return true;
    kept++;
    return false;
  });
  const groups = group(changed, ([, { label, cluster }]) => label || `\0${cluster}`);
  const given = Array.from(groups.values(), (rows) => {
    const [[, { label }]] = rows;
    const imagesIn = (some: typeof rows) => some.map(([image]) => image);
    const names = !label ? [] : overrules ? namesIn(label) : [label];
    return { names, images: imagesIn(rows), seen: imagesIn(rows.filter(([, { seen }]) => seen)) };
  });
  if (given.length > 0)
    await project.journal.decide((state) => ({ verb: 'table', clicks: 1, changes: labelling(state, given) }));
  return kept > 0
    ? [`Your own decision was kept for ${kept} of its validated objects, which it labels otherwise.`]
    : [];
}

/** Stores every column but those that only find the image, a few thousand rows at a time. */
function recorder({ metadata }: SortProject, { header, places }: ObjectTable) {
  const names = header.map((name) => name.toLowerCase());
  const stored = [...names.keys()].filter(
    (place) =>
      names[place] && names.indexOf(names[place]) === place && ![places.id, places.file, places.rank].includes(place),
  );
  const start = (): Records => ({ ids: [], columns: new Map(stored.map((place) => [names[place], []])) });
  let records = start();
  return {
    add(id: string, row: string[]) {
      records.ids.push(id);
      for (const place of stored) records.columns.get(names[place])!.push(tidyCell(row[place]));
    },
    async flush(least: number) {
      if (records.ids.length < least || stored.length === 0) return;
      await metadata.add(records);
      records = start();
    },
  };
}

async function applyObjects(
  project: SortProject,
  file: TableFile,
  table: ObjectTable,
  since: number,
): Promise<Applied> {
  const [find, ownIds] = [await objectFinder(project), givesIds(table)];
  const earlier = await project.metadata.column(CATEGORY);
  const records = recorder(project, table);
  const [problems, missing, taxa] = [[] as string[], new Map<string, string>(), new Map<string, string[]>()];
  const [stated, disputed, named] = [new Map<number, Stated>(), new Set<number>(), new Map<ImportedFile, string>()];
  const done = new Set<string>();
  let rows = 0;

  for await (const batch of table.batches()) {
    for (const { line, cells, all } of batch) {
      const { id, label } = cells;
      rows++;
      if (ownIds && label) taxa.set(`${label}\0${cells.taxonId}`, [label, taxonId(cells.taxonId), cells.lineage]);
      if (ownIds && done.has(id)) continue;
      try {
        if (!id && !cells.file) throw new Error('It names no image.');
        const paths = cells.file ? [folderPath(file.path) + cells.file, cells.file] : [];
        const files = find(id, paths, ownIds);
        if (files.length === 0) {
          missing.set((ownIds ? id : cells.file) || id, label);
          continue;
        }
        missing.delete(id);
        if (ownIds) done.add(id);
        const [{ image }] = files;
        if (image < since) continue;
        if (ownIds && id && !files[0].id) named.set(files[0], id);
        for (const found of files) records.add(named.get(found) ?? objectId(found), all);

        const cluster = table.places.seen < 0 ? '' : cells.cluster;
        if (!(label || cluster) || !isTruth(table, cells.status)) continue;
        namesIn(label);
        const other = stated.get(image)?.label ?? label;
        if (other !== label) {
          disputed.add(image);
          throw new Error(`An earlier row labels the same image “${other}”, so it was left as it is.`);
        }
        stated.set(image, { label, cluster, seen: /^true$/i.test(cells.seen), before: earlier.get(id) });
      } catch (error) {
        problems.push(`Row ${line}: ${messageOf(error)}`);
      }
    }
    await records.flush(RECORDS_AT_ONCE);
  }
  if (rows === 0) throw new Error('The table has a header but no rows.');
  await project.images.giveIds(named);
  await records.flush(1);
  await addTaxa(
    project,
    [...taxa.values()].flatMap(([name, id, lineage]) => [
      { name, id },
      ...lineage.split('>').map((above) => ({ name: above.trim(), id: '' })),
    ]),
  );
  for (const image of disputed) stated.delete(image);
  problems.push(...(await giveLabels(project, stated, table.places.status < 0)));
  return { problems, missing: [...missing] };
}

/** A table of objects or of taxa, by its header. Images before `since` have had it applied already. */
export async function applyTable(project: SortProject, file: TableFile, since: number): Promise<Applied> {
  const absent = (error: unknown) => {
    if (!(error instanceof MissingColumns)) throw error;
    return undefined;
  };
  const table = await openObjectTable(file).catch(absent);
  const isAboutObjects =
    table && (table.places.file >= 0 || table.places.label >= 0 || !/^id$/i.test(table.header[table.places.id]));
  const taxa = isAboutObjects ? undefined : await readTaxonomy(file).catch(absent);
  if (taxa) return addTaxa(project, taxa).then(() => ({ problems: [] }));
  if (!table)
    throw new Error('The table needs a header row with object_id, path or filename; or for taxa, with id and name.');
  if (table.header.filter(Boolean).length === 1)
    throw new Error(
      `The table has only the column “${table.header[0]}”. Separate columns by commas, semicolons or tabs.`,
    );
  const applied = await applyObjects(project, file, table, since);
  if (table.places.label < 0 && !givesIds(table) && !file.path.endsWith('.adc') && table.header.length === 2)
    applied.problems.push(
      `No column is called label, so “${table.header.find((_, i) => i !== Math.max(table.places.id, table.places.file))}” was only kept for filtering.`,
    );
  return applied;
}
