import { featureKey } from '../../../embedding/recipes.ts';
import { readFeatures } from '../../../formats/features.ts';
import { row, takeRows, type Matrix } from '../../../math/matrix.ts';
import type { Applied, Attachment } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { objectFinder, type FindObject } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';

const MOST_VALUES = 4096;

/** For each image that has a usable vector here, its row. The rest is noted in `applied`. */
function rowsByImage(
  ids: string[],
  vectors: Matrix,
  find: FindObject,
  applied: Required<Pick<Applied, 'problems' | 'missing'>>,
): Map<number, number> {
  const rows = new Map<number, number>();
  for (const [i, id] of ids.entries()) {
    try {
      const file = find(id.trim().normalize('NFC')).at(0);
      if (!file) applied.missing.push([id, '']);
      else if (row(vectors, i).every(Number.isFinite)) rows.set(file.image, i);
      else applied.problems.push(`The vector of “${id}” has a value that is not a finite number.`);
    } catch (error) {
      applied.problems.push(messageOf(error));
    }
  }
  return rows;
}

/** Features from elsewhere take the place of embedding. Several files add up, if their vectors are equally long. */
export async function applyFeatures(parts: Sort<'images' | 'features'>, attachment: Attachment): Promise<Applied> {
  const { files, among: since = 0 } = attachment;
  const { features, images } = parts;
  const find = await objectFinder(parts, attachment);
  const applied: Required<Pick<Applied, 'problems' | 'missing'>> = { problems: [], missing: [] };
  let store = await features.openStore(featureKey('imported'));
  let length = store.count > 0 ? await store.featureLength() : undefined;
  // Only a file's first rows may replace features of another length.
  let mayReplace = since === 0;
  let hasAdded = false;

  try {
    for await (const { ids, vectors } of readFeatures(files)) {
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

      const rows = rowsByImage(ids, vectors, find, applied);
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
