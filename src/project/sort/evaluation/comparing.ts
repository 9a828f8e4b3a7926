import { nameOf, type RecipeChoice, type RecipeName } from '../../../embedding/recipes.ts';
import { readHead } from '../../../formats/head.ts';
import { takeRows, type Matrix } from '../../../math/matrix.ts';
import { labelsByNumber } from '../../../sorting/label-groups.ts';
import type { Head } from '../../../sorting/learning/head.ts';
import { nccF1 } from '../../../sorting/ncc.ts';
import type { ClusterSettings } from '../../../sorting/schedule.ts';
import type { Comparison } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import { foldersByImage } from '../../core/folders.ts';
import { embedImages, type Embedding } from '../features/embedding.ts';
import { resolveRecipe } from '../features/features.ts';
import { checkHeadFits } from '../features/head-files.ts';
import { checkEpochs, FEWEST_IMAGES } from '../network/plan.ts';
import { progressCurve } from '../overview.ts';
import type { Sort } from '../parts.ts';
import { compareHeads, type Conditions } from './comparing-heads.ts';
import { simulate } from './simulated-user.ts';

type Comparing = Embedding & Sort<'journal' | 'comparison' | 'changed'>;
type Truth = (string | undefined)[];

export type TruthSource = Comparison['source'];

const DIMENSIONS = [16, 32, 64];
/** NCC-F1 needs all of its features in memory at once. */
const MOST_SCORED = 50_000;

/** The rows of the paper's table 2. */
const CLUSTERERS: [string, Partial<ClusterSettings>][] = [
  ['HDBSCAN* (k = 1)', { algorithm: 'hdbscan', minSamples: 1 }],
  ['HDBSCAN* (k = 8)', { algorithm: 'hdbscan', minSamples: 8 }],
  ['Shrunken k-means', { algorithm: 'shrunken' }],
  ['Partially labelled k-means', { algorithm: 'partial' }],
];

/** Each image's true label, where it has one. */
export async function truthFrom(parts: Sort<'images' | 'journal'>, source: TruthSource): Promise<Truth> {
  if (source === 'folders') return Array.from(await foldersByImage(parts), (folder) => folder || undefined);
  const labels = labelsByNumber(parts.journal.state);
  return Array.from(parts.journal.state.owners, (owner) => labels[owner] || undefined);
}

/** For each source of labels, how many images and classes it gives. */
export async function truthSources(parts: Sort<'images' | 'journal'>) {
  const sources = (['folders', 'labels'] as const).map(async (source) => {
    const labels = (await truthFrom(parts, source)).filter(Boolean);
    return { source, images: labels.length, classes: new Set(labels).size };
  });
  return Promise.all(sources);
}

/** NCC-F1 of one recipe's features, unreduced and at each length. */
async function scoreFeatures(parts: Comparing, recipe: RecipeChoice, truth: Truth, scored: Uint32Array, job: Job) {
  const classes = Array.from(scored, (image) => truth[image]!);
  const open = (dimensions: number) =>
    parts.features.openSpace({ recipe, dimensions, head: undefined, only: (image) => !!truth[image] });
  const score = async (vectors: Matrix) => nccF1(await parts.machine.compute(), vectors, classes);

  const space = await open(DIMENSIONS[0]);
  const missing = scored.filter((image) => !space.has(image));
  await embedImages(parts, recipe, space, missing, job);
  const unreduced = await space.features(scored);
  const scores = [{ dimensions: unreduced.columns, f1: await score(unreduced) }];
  for (const dimensions of DIMENSIONS) {
    const reduced = await open(dimensions);
    scores.push({ dimensions, f1: await score(takeRows(await reduced.vectors(), scored)) });
  }
  return scores;
}

async function runComparison(
  parts: Comparing,
  source: TruthSource,
  recipes: RecipeName[],
  conditions: Conditions | undefined,
  job: Job,
): Promise<void> {
  const { images, features, settings } = parts;
  const truth = await truthFrom(parts, source);
  const hasTruth = (image: number) => !!truth[image];
  const labelled = images.inKeyOrder(hasTruth);
  const result: Comparison = {
    source,
    images: labelled.length,
    recipe: nameOf(features.recipe),
    features: [],
    clusterers: [],
  };
  async function save() {
    await parts.comparison.put(result);
    parts.changed();
  }

  for (const [name, chosen] of CLUSTERERS) {
    job.describe(`Simulating ${name}`);
    job.report(result.clusterers.length, CLUSTERERS.length);
    const space = await features.openSpace({ only: hasTruth });
    const { user, rehearsal } = await simulate(parts, space, truth, { chosen }, () => job.checkpoint());
    result.clusterers.push({ name, scores: user.rounds.at(-1), curve: progressCurve(rehearsal) });
    await save();
  }

  const scored = labelled.subarray(0, MOST_SCORED);
  const others = recipes.map((name) => resolveRecipe(settings.current, name));
  for (const recipe of new Set([features.recipe, ...others])) {
    job.describe(`Scoring the ${nameOf(recipe)} features`);
    result.features.push({ recipe: nameOf(recipe), scores: await scoreFeatures(parts, recipe, truth, scored, job) });
    await save();
  }

  if (!conditions) return;
  for await (const row of compareHeads(parts, scored, truth, conditions, job)) {
    result.heads = [...(result.heads ?? []), row];
    await save();
  }
}

async function savedHead(parts: Comparing, file: File): Promise<[string, Head]> {
  const head = await readHead(file);
  if (head.featureKey !== parts.features.space.key)
    throw new Error(`“${file.name}” was trained on another model’s features. Choose that model first.`);
  await checkHeadFits(parts, head, parts.features.recipe);
  return [file.name.replace(/\.[^.]*$/, ''), head];
}

/**
 * Starts the paper's comparisons on the labelled images: the clusterers, then these recipes beside the project's own.
 * With `heads`, even none, it goes on to train one under each condition and to score those files beside them.
 * With `networks` too, it then trains the whole network in the same ways.
 */
export async function compare(
  parts: Comparing,
  source: TruthSource,
  recipes: RecipeName[],
  heads?: File[],
  networks?: Conditions['networks'],
): Promise<void> {
  const truth = await truthFrom(parts, source);
  if (new Set(truth.filter(Boolean)).size < 2)
    throw new Error('Comparing needs images with at least two different labels.');
  if (parts.jobs.has('import') || parts.jobs.has('embed'))
    throw new Error('Comparing can start once every image is embedded.');
  const transferred = heads && (await Promise.all(heads.map((file) => savedHead(parts, file))));
  if (networks) checkEpochs(networks.epochs);
  // Half of them are held out. The supervised network comes last, and must not fail after hours of other work.
  if (networks && truth.filter(Boolean).length < 2 * FEWEST_IMAGES)
    throw new Error(`Comparing the whole network needs at least ${2 * FEWEST_IMAGES} labelled images.`);
  const conditions = transferred && { transferred, networks };
  await parts.jobs.stop('compare');
  parts.jobs.start('compare', (job) => runComparison(parts, source, recipes, conditions, job));
}

export const latestComparison = ({ comparison }: Sort<'comparison'>): Promise<Comparison | undefined> =>
  comparison.get();
