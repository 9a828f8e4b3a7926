import { nameOf, type RecipeChoice, type RecipeName } from '../../../embedding/recipes.ts';
import { readHead } from '../../../formats/head.ts';
import { takeRows } from '../../../math/matrix.ts';
import type { Head } from '../../../sorting/learning/head.ts';
import { nccF1 } from '../../../sorting/ncc.ts';
import type { ClusterSettings } from '../../../sorting/schedule.ts';
import type { Comparison } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import { compareHeads } from './comparing-heads.ts';
import { embedImages } from '../features/embedding.ts';
import { foldersByImage } from '../../core/folders.ts';
import { checkHeadFits } from '../features/heads.ts';
import { labelsByNumber } from '../../../sorting/label-groups.ts';
import { progressCurve } from '../overview.ts';
import { simulate } from './simulated-user.ts';
import type { SortProject } from '../sort-project.ts';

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
export async function truthFrom(project: SortProject, source: TruthSource): Promise<(string | undefined)[]> {
  if (source === 'folders') return Array.from(await foldersByImage(project), (folder) => folder || undefined);
  const labels = labelsByNumber(project);
  return Array.from(project.journal.state.owners, (owner) => labels[owner] || undefined);
}

/** For each source of labels, how many images and classes it gives. */
export async function truthSources(project: SortProject) {
  const sources = (['folders', 'labels'] as const).map(async (source) => {
    const labels = (await truthFrom(project, source)).filter(Boolean);
    return { source, images: labels.length, classes: new Set(labels).size };
  });
  return Promise.all(sources);
}

async function runComparison(
  project: SortProject,
  source: TruthSource,
  recipes: RecipeName[],
  transferred: [name: string, head: Head][] | undefined,
  job: Job,
): Promise<void> {
  const { images, database, machine } = project;
  const truth = await truthFrom(project, source);
  const labelled = images.inKeyOrder((image) => !!truth[image]);
  const result: Comparison = {
    source,
    images: labelled.length,
    recipe: nameOf(project.recipe),
    features: [],
    clusterers: [],
  };
  const save = () =>
    database
      .write(['comparisons'], (writing) => [writing.objectStore('comparisons').put(result, 'latest')])
      .then(project.changed);
  const only = (image: number) => !!truth[image];
  const open = (recipe: RecipeChoice, dimensions: number) =>
    project.loadSpace({ recipe, dimensions, only, head: undefined });

  for (const [name, chosen] of CLUSTERERS) {
    job.describe(`Simulating ${name}`);
    job.report(result.clusterers.length, CLUSTERERS.length);
    const { user, rehearsal } = await simulate(project, await project.loadSpace({ only }), truth, { chosen }, () =>
      job.checkpoint(),
    );
    result.clusterers.push({ name, scores: user.rounds.at(-1), curve: progressCurve(rehearsal) });
    await save();
  }

  const scored = labelled.subarray(0, MOST_SCORED);
  const classes = Array.from(scored, (image) => truth[image]!);
  for (const recipe of new Set([project.recipe, ...recipes.map((name) => project.resolve(name))])) {
    job.describe(`Scoring the ${nameOf(recipe)} features`);
    const space = await open(recipe, DIMENSIONS[0]);
    const missing = scored.filter((image) => !space.has(image));
    await embedImages(project, recipe, space, missing, job);
    const features = await space.features(scored);
    const scores = [{ dimensions: features.columns, f1: await nccF1(await machine.compute(), features, classes) }];
    for (const dimensions of DIMENSIONS) {
      const vectors = takeRows(await (await open(recipe, dimensions)).vectors(), scored);
      scores.push({ dimensions, f1: await nccF1(await machine.compute(), vectors, classes) });
    }
    result.features.push({ recipe: nameOf(recipe), scores });
    await save();
  }

  if (!transferred) return;
  for await (const row of compareHeads(project, scored, truth, transferred, job)) {
    (result.heads ??= []).push(row);
    await save();
  }
}

async function savedHead(project: SortProject, file: File): Promise<[string, Head]> {
  const head = await readHead(file);
  if (head.featureKey !== project.space.key)
    throw new Error(`“${file.name}” was trained on another model’s features. Choose that model first.`);
  await checkHeadFits(project, head, project.recipe);
  return [file.name.replace(/\.[^.]*$/, ''), head];
}

/**
 * Starts the paper's comparisons on the labelled images: the clusterers, then these recipes beside the project's own.
 * With `heads`, even none, it goes on to train one under each condition and to score those files beside them.
 */
export async function compare(
  project: SortProject,
  source: TruthSource,
  recipes: RecipeName[],
  heads?: File[],
): Promise<void> {
  if (new Set((await truthFrom(project, source)).filter(Boolean)).size < 2)
    throw new Error('Comparing needs images with at least two different labels.');
  if (project.jobs.has('import') || project.jobs.has('embed'))
    throw new Error('Comparing can start once every image is embedded.');
  const transferred = heads && (await Promise.all(heads.map((file) => savedHead(project, file))));
  await project.jobs.stop('compare');
  project.jobs.start('compare', (job) => runComparison(project, source, recipes, transferred, job));
}

export const latestComparison = ({ database }: SortProject): Promise<Comparison | undefined> =>
  database.read.get('comparisons', 'latest');
