import { featureKey } from '../../../embedding/recipes.ts';
import { readFeatures } from '../../../formats/features.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import { row, takeRows } from '../../../math/matrix.ts';
import type { Applied } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { chunksOf, FeatureStore } from '../features/feature-store.ts';
import { useHead } from '../features/heads.ts';
import { objectFinder } from '../labels/objects.ts';
import type { SortProject } from '../sort-project.ts';

const MOST_VALUES = 4096;

/** Features from elsewhere take the place of embedding. Several files add up, if their vectors are equally long. */
export async function applyFeatures(project: SortProject, files: TableFile[], since: number): Promise<Applied> {
  const { database, images } = project;
  const key = featureKey('imported');
  const find = await objectFinder(project);
  const applied = { problems: [] as string[], missing: [] as [string, string][] };
  let store = await new FeatureStore(key, database, images).load();
  let columns = store.count > 0 ? (await store.chunk(0)).columns : undefined;
  let [began, added] = [false, false];

  try {
    for await (const { ids, vectors } of readFeatures(files)) {
      if (vectors.columns > MOST_VALUES)
        throw new Error(`Its vectors have ${vectors.columns} values, over the limit of ${MOST_VALUES}.`);
      if (columns !== undefined && vectors.columns !== columns) {
        if (began || since > 0)
          throw new Error(`Its vectors have ${vectors.columns} values, and those before ${columns}.`);
        // A head takes only features of the length that it was trained on.
        const head = await database.read.get('heads', project.settings.head ?? '');
        if (head?.featureKey === key) await useHead(project);
        await database.write(['embedded', 'features'], (writing) =>
          (['embedded', 'features'] as const).map((name) => writing.objectStore(name).delete(chunksOf(key))),
        );
        store = new FeatureStore(key, database, images);
      }
      [began, columns] = [true, vectors.columns];
      const rows = new Map<number, number>();
      ids.forEach((id, i) => {
        try {
          const [found] = find(id.trim().normalize('NFC'));
          if (!found) applied.missing.push([id, '']);
          else if (!row(vectors, i).every(Number.isFinite))
            throw new Error(`The vector of “${id}” has a value that is not a finite number.`);
          else if (found.image >= since) rows.set(found.image, i);
        } catch (error) {
          applied.problems.push(messageOf(error));
        }
      });
      if (rows.size === 0) continue;
      await store.add(images.keysOf(Uint32Array.from(rows.keys())), takeRows(vectors, [...rows.values()]));
      added = true;
    }
  } finally {
    if (added) {
      await database.write(['reductions', 'reduced'], (writing) => [
        writing.objectStore('reductions').clear(),
        writing.objectStore('reduced').clear(),
      ]);
      await project.configure({ chosenRecipe: 'imported', hasImportedFeatures: true });
      await project.reopenSpace();
    }
  }
  return applied;
}
