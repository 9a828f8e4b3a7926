import { sha256 } from 'hash-wasm';
import type { Normalisation, OwnModel } from '../../../embedding/recipes.ts';
import type { Cleaning } from '../../../images/cleaning.ts';
import type { SortSettings } from '../../../storage/schema.ts';
import { startEmbedding, type Embedding } from './embedding.ts';
import { OWN_FILE } from './models.ts';
import { changeCleaning } from './sources.ts';

const LARGEST_MODEL_BYTES = 1e9;

type Stated = Normalisation & Pick<OwnModel, 'name' | 'side'>;

/** `undefined` goes back to the recognised recipe. Decisions are kept, and so are the other recipes' features. */
export async function chooseRecipe(parts: Embedding, chosenRecipe: SortSettings['chosenRecipe']): Promise<void> {
  // These may be storing the very features that the project is about to.
  await parts.jobs.stop('compare', 'train', 'predict');
  await parts.settings.revise({ chosenRecipe });
  startEmbedding(parts);
}

/** Overrules what was found to hide from the model, and embeds the source's images again. */
export async function setCleaning(parts: Embedding, source: string, cleaning: Cleaning): Promise<void> {
  if (!Number.isInteger(cleaning.footer) || cleaning.footer < 0 || cleaning.footer > 1000)
    throw new Error('The rows to cut must be a whole number from 0 to 1000.');
  await parts.jobs.stop('embed', 'train', 'network', 'compare', 'predict');
  await changeCleaning(parts, source, cleaning);
  await parts.settings.revise();
  startEmbedding(parts);
}

function checkOwnModel(file: Blob, { side, mean, deviation }: Stated): void {
  if (file.size > LARGEST_MODEL_BYTES) throw new Error('The model is over the limit of 1 GB.');
  if (!Number.isInteger(side) || side < 16 || side > 1024)
    throw new Error(`The input size must be a whole number from 16 to 1024, not ${side}.`);
  const isPerChannel = (values: number[]) => values.length === 3 && values.every(Number.isFinite);
  if (!isPerChannel(mean) || !isPerChannel(deviation) || deviation.includes(0))
    throw new Error('The mean and the deviation each need three numbers, and no deviation can be 0.');
}

/** Tries a person's ONNX file and keeps it, in place of an earlier one. It is not used until it is chosen. */
export async function addOwnModel(parts: Embedding, file: Blob, stated: Stated): Promise<void> {
  const { machine, models, settings } = parts;
  checkOwnModel(file, stated);
  const hash = (await sha256(new Uint8Array(await file.arrayBuffer()))).slice(0, 16);
  const speed = await models.speed();
  const model = await machine.openModel({ ...stated, hash, gigaflops: 1 }, file);
  const seconds = await model.time(1).finally(() => model.stop());
  if (settings.current.chosenRecipe === 'own') await chooseRecipe(parts, undefined);
  await models.files.put(OWN_FILE, file);
  await settings.change({ ownModel: { ...stated, hash, gigaflops: seconds * speed } });
}
