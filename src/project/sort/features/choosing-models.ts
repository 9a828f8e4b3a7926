import { sha256 } from 'hash-wasm';
import type { Normalisation, OwnModel } from '../../../embedding/recipes.ts';
import type { SortSettings } from '../../../storage/schema.ts';
import { startEmbedding } from './embedding.ts';
import { speedOf } from './forecast.ts';
import type { SortProject } from '../sort-project.ts';

/** `undefined` goes back to the recognised recipe. Decisions are kept, and so are the other recipes' features. */
export async function chooseRecipe(project: SortProject, chosenRecipe: SortSettings['chosenRecipe']): Promise<void> {
  // These may be storing the very features that the project is about to.
  await Promise.all([project.jobs.stop('compare'), project.jobs.stop('train')]);
  await project.configure({ chosenRecipe });
  startEmbedding(project);
}

const LARGEST_MODEL_BYTES = 1e9;

/** Tries a person's ONNX file and keeps it, in place of an earlier one. It is not used until it is chosen. */
export async function addOwnModel(
  project: SortProject,
  file: Blob,
  stated: Normalisation & Pick<OwnModel, 'name' | 'side'>,
): Promise<void> {
  const { side, mean, deviation } = stated;
  if (file.size > LARGEST_MODEL_BYTES) throw new Error('The model is over the limit of 1 GB.');
  if (!Number.isInteger(side) || side < 16 || side > 1024)
    throw new Error(`The input size must be a whole number from 16 to 1024, not ${side}.`);
  if (
    ![mean, deviation].every((values) => values.length === 3 && values.every(Number.isFinite)) ||
    deviation.includes(0)
  )
    throw new Error('The mean and the deviation each need three numbers, and no deviation can be 0.');

  const hash = (await sha256(new Uint8Array(await file.arrayBuffer()))).slice(0, 16);
  const speed = await speedOf(project);
  const model = await project.machine.openModel({ ...stated, hash, gigaflops: 1 }, file);
  const seconds = await model.time(1).finally(() => model.stop());
  if (project.settings.chosenRecipe === 'own') await chooseRecipe(project, undefined);
  await project.database.write(['models'], (writing) => [writing.objectStore('models').put(file, 'own')]);
  await project.configure({ ownModel: { ...stated, hash, gigaflops: seconds * speed } });
}
