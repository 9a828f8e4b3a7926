import { learnedExtractor } from '../../../matching/extractors.ts';
import {
  wins,
  type DescriptorFile,
  type LearnedDescriptor,
  type OfferedDescriptor,
} from '../../../matching/learning/descriptor.ts';
import { learns, type MatchOptions } from '../../../matching/methods.ts';
import { hashOfNetwork } from '../../../training/hash.ts';
import type { Job } from '../../core/jobs.ts';
import type { Match } from '../parts.ts';
import { descriptorNetwork, forgetFeatures } from '../search/extracting.ts';
import { descriptorFor, learnedPass } from '../search/passes.ts';
import { searchLearned } from '../search/search-passes.ts';
import { recheckBoxes, type RecheckingParts } from './rechecking.ts';
import { areUpright, examplesIn, layPairs, surePairs, type LaidPair, type SureParts } from './sure-pairs.ts';
import { countMarks, testDescriptor, trainDescriptor } from './training.ts';

// What follows a run of matching in the background. Each step changes the ranking only once it is complete.

export type ImprovingParts = RecheckingParts & SureParts & Match<'desk'>;

/** With fewer, a network learns these animals by heart and not what marks look like. */
const FEWEST_PAIRS = 50;
const FEWEST_MARKS = 4000;
const FEWEST_TESTED_MARKS = 300;
/** It learns again once the sure pairs have grown by this factor. */
const GROWTH = 1.5;
const MOST_ROUNDS = 3;

/** About a tenth of the pairs. It goes by photo, so none of a held-out photo's marks is ever trained on. */
const isHeldOut = ({ crops }: LaidPair) => crops.some(({ photo }) => BigInt(`0x${photo}`) % 20n === 0n);

async function forget(parts: ImprovingParts, options: MatchOptions, descriptor: LearnedDescriptor): Promise<void> {
  await forgetFeatures(parts, descriptor.preset, learnedExtractor(descriptor));
  await parts.searches.forget(learnedPass(options, descriptor));
  await parts.stores.descriptors.delete([descriptor.hash]);
}

/** Searches with the descriptor, and then ranks by it. */
async function adopt(parts: ImprovingParts, options: MatchOptions, descriptor: LearnedDescriptor, job: Job) {
  const { settings, desk } = parts;
  await searchLearned(parts, options, descriptor, job);
  const old = settings.current.descriptor;
  await settings.change({ descriptor, offeredDescriptor: undefined });
  // A question that is being answered may still read the old one's features.
  if (old && old.hash !== descriptor.hash) await desk.inTurn(() => forget(parts, options, old)).catch(() => undefined);
}

/** A descriptor from a file is tested on this project's sure pairs. If there are too few, the person's choice stands. */
async function tryOffered(
  parts: ImprovingParts,
  options: MatchOptions,
  { isTested, ...descriptor }: OfferedDescriptor,
  job: Job,
) {
  const { settings } = parts;
  const pairs = await surePairs(parts, options);
  // One that has won its test was only interrupted while searching.
  if (!isTested) {
    const laid = await layPairs(parts, options, pairs, job);
    const file = { descriptor, network: await descriptorNetwork(parts, descriptor) };
    const test = countMarks(laid) >= FEWEST_TESTED_MARKS ? await testDescriptor(parts, file, laid, job) : undefined;
    if (test && !wins(test)) {
      await settings.change({ offeredDescriptor: undefined, learning: { preset: options.preset, surePairs: 0, test } });
      return forget(parts, options, descriptor);
    }
    await settings.change({ learning: { preset: options.preset, surePairs: pairs.length, test } });
  }
  await adopt(parts, options, descriptor, job);
}

/** Resolves to whether a new descriptor came into use. */
async function learnOnce(parts: ImprovingParts, options: MatchOptions, job: Job): Promise<boolean> {
  const { settings, stores } = parts;
  const { preset } = options;
  const { learning } = settings.current;
  const pairs = await surePairs(parts, options);
  const hasGrown = learning?.preset !== preset || pairs.length >= GROWTH * learning.surePairs;
  if (pairs.length < FEWEST_PAIRS || !hasGrown) return false;

  const laid = await layPairs(parts, options, pairs, job);
  const heldOut = laid.filter(isHeldOut);
  const learned = laid.filter((pair) => !isHeldOut(pair));
  if (laid.length < FEWEST_PAIRS || countMarks(learned) < FEWEST_MARKS || countMarks(heldOut) < FEWEST_TESTED_MARKS)
    return false;
  const isUpright = areUpright(laid, options);
  const network = await trainDescriptor(parts, await examplesIn(parts, learned, isUpright, job), job);
  const descriptor = { hash: await hashOfNetwork(network), preset, isUpright, pairs: learned.length };
  const file: DescriptorFile = { descriptor, network };
  const test = await testDescriptor(parts, file, heldOut, job);
  const isBetter = wins(test);
  if (isBetter) await stores.descriptors.put(descriptor.hash, network);
  // It is noted before the long search, so that a reload does not train it again.
  const offeredDescriptor = isBetter ? { ...descriptor, isTested: true } : undefined;
  await settings.change({ learning: { preset, surePairs: pairs.length, test }, offeredDescriptor });
  if (isBetter) await adopt(parts, options, descriptor, job);
  return isBetter;
}

async function improve(parts: ImprovingParts, job: Job): Promise<void> {
  const { settings } = parts;
  const { options, isImproving } = settings.current;
  if (!isImproving) return;
  await recheckBoxes(parts, options, job);
  if (learns(options)) {
    const current = descriptorFor(settings.current, options);
    if (current) await searchLearned(parts, options, current, job);
    const offered = settings.current.offeredDescriptor;
    if (offered?.preset === options.preset) await tryOffered(parts, options, offered, job);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      if (!(await learnOnce(parts, options, job))) break;
    }
  }
  await job.checkpoint();
  await settings.change({ isImproving: false });
}

export function startImproving(parts: ImprovingParts): void {
  if (parts.settings.current.isImproving) parts.jobs.start('improve', (job) => improve(parts, job));
}
