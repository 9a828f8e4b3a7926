import { group } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { takeRows } from '../../../math/matrix.ts';
import { applyHead, type Head, type Projection } from '../../../sorting/learning/head.ts';
import { nccF1 } from '../../../sorting/ncc.ts';
import type { HeadScores } from '../../../storage/schema.ts';
import type { Job } from '../../core/jobs.ts';
import type { Embedding } from '../features/embedding.ts';
import { examplesOf, fitHead, type Examples } from '../features/heads.ts';
import { simulate } from './simulated-user.ts';

/** As in the paper's table 1. */
const DIMENSIONS = 32;
const PROJECTIONS: Projection[] = ['pca', 'single', 'multi'];

/**
 * The rows of the paper's tables 1 and 3. Every second image of each class is held out, and all rows are scored on
 * those. Only the upper limit learns their labels.
 */
export async function* compareHeads(
  parts: Embedding,
  labelled: Uint32Array,
  truth: (string | undefined)[],
  transferred: [name: string, head: Head][],
  job: Job,
): AsyncGenerator<HeadScores> {
  const byClass = [...group(labelled, (image) => truth[image]).values()];
  const heldOut = new Set(byClass.flatMap((own) => own.filter((_, place) => place % 2 === 1)));
  const scored = labelled.filter((image) => heldOut.has(image));
  const features = await parts.features.space.features(scored);
  const compute = await parts.machine.compute();
  const classes = Array.from(scored, (image) => truth[image]!);

  /** The simulated user sorts with the first head. */
  async function rowOf(name: string, heads: (Head | undefined)[]): Promise<HeadScores> {
    job.describe(`Scoring: ${name}`);
    const open = (head?: Head) =>
      parts.features.openSpace({ head, dimensions: DIMENSIONS, only: (image) => heldOut.has(image) });
    const f1: HeadScores['f1'] = {};
    for (const head of heads) {
      const projection = head?.projection ?? 'pca';
      const space = await open(head);
      f1[projection] = await nccF1(compute, takeRows(await space.vectors(), scored), classes);
      if (projection !== 'pca') continue;
      const unreduced = head ? await applyHead(compute, simd, head, features) : features;
      f1.unreduced = await nccF1(compute, unreduced, classes);
    }
    const options = { chosen: {}, learning: false };
    const { user } = await simulate(parts, await open(heads[0]), truth, options, () => job.checkpoint());
    return { name, f1, scores: user.rounds.at(-1) };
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
  yield rowOf('Supervised', await trained(examplesAmong(labelled.filter((image) => !heldOut.has(image)))));
  yield rowOf('Fully supervised (upper limit)', await trained(examplesAmong(labelled), ['pca']));
}
