import { encode } from 'fast-png';
import { nanoid } from 'nanoid';
import { simd } from '../../../compute/cpu/simd.ts';
import {
  featureKey,
  isTrained,
  nameOf,
  RECIPES,
  type RecipeChoice,
  type RecipeName,
} from '../../../embedding/recipes.ts';
import { readHead, writeHead } from '../../../formats/head.ts';
import { UNTOUCHED } from '../../../images/cleaning.ts';
import { matrix } from '../../../math/matrix.ts';
import { applyHead, inputLength, type Head } from '../../../sorting/learning/head.ts';
import type { SortSettings } from '../../../storage/schema.ts';
import { offerNetwork } from '../network/keeping.ts';
import type { Sort } from '../parts.ts';
import { chooseRecipe } from './choosing-models.ts';
import type { Embedding } from './embedding.ts';

type Checking = Sort<'features' | 'machine' | 'models'>;

/** What messages call the thing that was trained. */
type Noun = 'head' | 'classifier';

const BLANK_SIDE = 16;

export function exportHead({ features }: Sort<'features'>): Blob {
  const { head } = features.space;
  if (!head) throw new Error('This project has no head to save.');
  return writeHead(head);
}

/** How many values the recipe gives an image: as stored, or else as the model shows on a blank one. */
async function featureLength(
  { features, machine, models }: Checking,
  recipe: RecipeChoice,
  noun: Noun,
): Promise<number> {
  const store = await features.openStore(featureKey(recipe));
  const stored = await store.featureLength();
  if (stored !== undefined) return stored;
  if (recipe === 'imported')
    throw new Error(`This ${noun} was trained on imported features, and this project has none. Drop those first.`);
  const size = { width: BLANK_SIDE, height: BLANK_SIDE };
  const png = encode({ ...size, channels: 1, data: new Uint8Array(BLANK_SIDE ** 2) }) as Uint8Array<ArrayBuffer>;
  const blank = await machine.prepare({ ...size, blob: new Blob([png]) }, recipe, UNTOUCHED);
  const model = await models.open(recipe);
  const { columns } = await model.embed([blank]).finally(() => model.stop());
  return columns;
}

export async function checkFeatureLength(
  parts: Checking,
  trained: Pick<Head, 'input'>,
  recipe: RecipeChoice,
  noun: Noun,
) {
  const length = await featureLength(parts, recipe, noun);
  if (inputLength(trained) !== length)
    throw new Error(
      `This ${noun} takes features of ${inputLength(trained)} values, and this project’s have ${length}.`,
    );
}

/** Throws unless the head takes the recipe's features and gives usable vectors. */
export async function checkHeadFits(parts: Checking, head: Head, recipe: RecipeChoice): Promise<void> {
  await checkFeatureLength(parts, head, recipe, 'head');
  const length = inputLength(head);
  const probe = matrix(1, length, new Float32Array(length).fill(1));
  const { values } = await applyHead(await parts.machine.compute(), simd, head, probe);
  if (!values.every(Number.isFinite) || values.every((value) => value === 0))
    throw new Error('That head is damaged: it gives no usable numbers.');
}

/** The recipe that makes those features. It throws if this project cannot make them. */
export function recipeWithKey({ ownModel, trainedModels = [] }: SortSettings, key: string, noun: Noun): RecipeChoice {
  const choices: RecipeChoice[] = [...(Object.keys(RECIPES) as RecipeName[]), ...trainedModels];
  if (ownModel) choices.push(ownModel);
  const recipe = choices.find((choice) => featureKey(choice) === key);
  if (recipe) return recipe;
  if (key.startsWith('trained-'))
    throw new Error(
      `This ${noun} needs the trained network of its own project. Start from that project’s classifier first.`,
    );
  throw new Error(
    key.startsWith('own-')
      ? `This ${noun} was trained on someone’s own model. Add that ONNX file first, with the same input settings.`
      : `This ${noun} was trained on features that this version of Baleen does not make. Train it again.`,
  );
}

/** Takes a head from another project, and switches to the model that it was trained on. */
export async function importHead(parts: Embedding, file: Blob): Promise<void> {
  const head = await readHead(file);
  const recipe = recipeWithKey(parts.settings.current, head.featureKey, 'head');
  await checkHeadFits(parts, head, recipe);
  if (isTrained(recipe)) await offerNetwork(parts, recipe);
  await chooseRecipe(parts, nameOf(recipe));
  await parts.features.useHead({ ...head, id: nanoid(10) });
}
