import { featureKey } from '../../../embedding/recipes.ts';
import type { FeatureRows } from '../../../formats/feature-rows.ts';
import { readFeatures } from '../../../formats/features.ts';
import { row, takeRows } from '../../../math/matrix.ts';
import type { ImportedFile } from '../../../storage/image-store.ts';
import type { Applied, Attachment } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { OtherFolders } from '../../import/other-folders.ts';
import { namesExactly } from '../labels/object-finder.ts';
import { objectFinder, type FindObject } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';

const MOST_VALUES = 4096;

type Noted = Required<Pick<Applied, 'problems' | 'missing'>>;

/** A row's file, nothing if that is not here, or `pass` for a row that is not to be decided in this reading. */
type FindRow = (id: string) => ImportedFile | undefined | 'pass';

/** For each image that has a usable vector here, its row. The rest is noted in `applied`. */
function rowsByImage({ ids, vectors }: FeatureRows, find: FindRow, applied: Noted): Map<number, number> {
  const rows = new Map<number, number>();
  for (const [i, id] of ids.entries()) {
    try {
      const file = find(id.trim().normalize('NFC'));
      if (file === 'pass') continue;
      if (!file) applied.missing.push([id, '']);
      else if (row(vectors, i).every(Number.isFinite)) rows.set(file.image, i);
      else applied.problems.push(`The vector of “${id}” has a value that is not a finite number.`);
    } catch (error) {
      applied.problems.push(messageOf(error));
    }
  }
  return rows;
}

/** Rows that name another folder than their image's are read again once all names are known, as a table's are. */
async function* readings(
  files: Attachment['files'],
  find: FindObject,
  folders: OtherFolders,
): AsyncGenerator<[FeatureRows, FindRow]> {
  const doubted = new Set<string>();
  const exactlyNamed = new Set<number>();
  const findSure: FindRow = (id) => {
    const found = find(id);
    if (found.some((file) => namesExactly(id, file))) exactlyNamed.add(found[0].image);
    if (!folders.note(id, found.at(0))) return found.at(0);
    doubted.add(id);
    return 'pass';
  };
  const findDoubted: FindRow = (id) => {
    if (!doubted.has(id)) return 'pass';
    const [file] = find(id);
    return folders.meansAnother(id, file) || exactlyNamed.has(file.image) ? undefined : file;
  };
  for await (const rows of readFeatures(files)) yield [rows, findSure];
  if (doubted.size === 0) return;
  for await (const rows of readFeatures(files)) yield [rows, findDoubted];
}

/** Features from elsewhere take the place of embedding. Several files add up, if their vectors are equally long. */
export async function applyFeatures(parts: Sort<'images' | 'features'>, attachment: Attachment): Promise<Applied> {
  const { files, among: since = 0 } = attachment;
  const { features, images } = parts;
  const find = await objectFinder(parts, attachment);
  const applied: Noted = { problems: [], missing: [] };
  let store = await features.openStore(featureKey('imported'));
  let length = store.count > 0 ? await store.featureLength() : undefined;
  // Only a file's first rows may replace features of another length.
  let mayReplace = since === 0;
  let hasAdded = false;

  try {
    for await (const [batch, findRow] of readings(files, find, new OtherFolders(images.sources))) {
      const { vectors } = batch;
      const { columns } = vectors;
      if (columns > MOST_VALUES)
        throw new Error(`Its vectors have ${columns} values, over the limit of ${MOST_VALUES}.`);
      if (length !== undefined && columns !== length) {
        if (!mayReplace) throw new Error(`Its vectors have ${columns} values, and those before ${length}.`);
        await features.forgetImported();
        store = await features.openStore(store.key);
      }
      mayReplace = false;
      length = columns;

      const rows = rowsByImage(batch, findRow, applied);
      const owners = Uint32Array.from(rows.keys()).filter((image) => image >= since);
      if (owners.length === 0) continue;
      const ownRows = Array.from(owners, (image) => rows.get(image)!);
      await store.add(images.keysOf(owners), takeRows(vectors, ownRows));
      hasAdded = true;
    }
  } finally {
    if (hasAdded) await features.useImported();
  }
  return applied;
}
