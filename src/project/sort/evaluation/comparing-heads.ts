import { group } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { takeRows } from '../../../math/matrix.ts';
import { applyHead, type Head, type Projection } from '../../../sorting/learning/head.ts';
import { nccF1 } from '../../../sorting/ncc.ts';
import type { HeadScores } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import type { Embedding } from '../features/embedding.ts';
import type { FeatureSpace, SpaceOptions } from '../features/feature-space.ts';
import { examplesOf, fitHead, type Examples } from '../features/heads.ts';
import { fitNetwork } from '../network/fitting.ts';
import { withNetwork } from '../network/keeping.ts';
import { planNetwork } from '../network/plan.ts';
import { embedAll } from '../network/testing.ts';
import { simulate } from './simulated-user.ts';

/** As in the paper's table 1. */
const DIMENSIONS = 32;
const PROJECTIONS: Projection[] = ['pca', 'single', 'multi'];

export interface Conditions {
  /** Heads from other projects. */
  transferred: [name: string, head: Head][];
  /** Whether the whole network is trained too, and for how long. */
  networks?: { epochs?: number };
}

/**
 * The rows of the paper's tables 1 and 3. Every second image of each class is held out, and all rows are scored on
 * those. Only the upper limit learns their labels.
 */
export async function* compareHeads(
  parts: Embedding,
  labelled: Uint32Array,
  truth: (string | undefined)[],
  { transferred, networks }: Conditions,
  job: Job,
): AsyncGenerator<HeadScores> {
  const byClass = [...group(labelled, (image) => truth[image]).values()];
  const heldOut = new Set(byClass.flatMap((own) => own.filter((_, place) => place % 2 === 1)));
  const scored = labelled.filter((image) => heldOut.has(image));
  const compute = await parts.machine.compute();
  const classes = Array.from(scored, (image) => truth[image]!);

  const open = (options: Partial<SpaceOptions>) =>
    parts.features.openSpace({
      head: undefined,
      ...options,
      dimensions: DIMENSIONS,
      only: (image) => heldOut.has(image),
    });

  /** Adds a space's scores to a row. The simulated user sorts in the row's first. */
  async function score(row: Partial<HeadScores>, projection: Projection, space: FeatureSpace): Promise<void> {
    job.describe(`Scoring: ${row.name}`);
    row.f1 = { ...row.f1, [projection]: await nccF1(compute, takeRows(await space.vectors(), scored), classes) };
    if (projection === 'pca') {
      const features = await space.features(scored);
      const unreduced = space.head ? await applyHead(compute, simd, space.head, features) : features;
      row.f1.unreduced = await nccF1(compute, unreduced, classes);
    }
    if (row.scores) return;
    const { user } = await simulate(parts, space, truth, { chosen: {}, learning: false }, () => job.checkpoint());
    row.scores = user.rounds.at(-1);
  }

  async function rowOf(name: string, heads: (Head | undefined)[]): Promise<HeadScores> {
    const row = { name };
    for (const head of heads) await score(row, head?.projection ?? 'pca', await open({ head }));
    return row as HeadScores;
  }

  async function networkRowOf(name: string, examples?: Examples): Promise<HeadScores> {
    const row = { name };
    const learned = examples ? 'supervised' : 'unsupervised';
    for (const projection of PROJECTIONS) {
      job.describe(`Training: ${name}, ${PROJECTIONS.indexOf(projection) + 1} of ${PROJECTIONS.length}`);
      const plan = planNetwork(parts, { learned, projection, epochs: networks?.epochs }, examples);
      const network = await fitNetwork(parts, { ...plan, dimensions: DIMENSIONS }, job);
      await withNetwork(parts, network, async () => {
        job.describe(`Embedding: ${name}`);
        await embedAll(parts, network.model, scored, job);
        await score(row, projection, await open({ recipe: network.model }));
      });
    }
    return row as HeadScores;
  }

  async function trained(examples?: Examples, projections = PROJECTIONS): Promise<Head[]> {
    const heads = [];
    for (const projection of projections) heads.push(await fitHead(parts, examples, projection, DIMENSIONS, job));
    return heads;
  }
  const examplesAmong = (images: Uint32Array) => examplesOf(images, (image) => truth[image]);

  yield rowOf('No head', [undefined]);
  for (const [name, head] of transferred) yield rowOf(`Transfer from ${name}`, [head]);
  if (parts.features.recipe !== 'imported') yield rowOf('Self-supervised', await trained());
  const known = examplesAmong(labelled.filter((image) => !heldOut.has(image)));
  yield rowOf('Supervised', await trained(known));
  yield rowOf('Fully supervised (upper limit)', await trained(examplesAmong(labelled), ['pca']));
  if (!networks) return;
  yield networkRowOf('Self-supervised, whole network');
  yield networkRowOf('Supervised, whole network', known);
}
