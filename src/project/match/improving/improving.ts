import { omit } from 'es-toolkit';
import { learnedExtractor } from '../../../matching/extractors.ts';
import { wins, type DescriptorFile, type LearnedDescriptor } from '../../../matching/learning/descriptor.ts';
import { findsAnimals, learns, type MatchOptions } from '../../../matching/methods.ts';
import { hashOfNetwork } from '../../../training/hash.ts';
import type { Job } from '../../core/jobs.ts';
import { keepDetails, type DetailParts } from '../crops/details.ts';
import type { Match } from '../parts.ts';
import { descriptorNetwork, forgetFeatures } from '../search/extracting.ts';
import { descriptorFor, earlierPass, learnedPass } from '../search/passes.ts';
import { Rankings } from '../search/rankings.ts';
import { searchAll, type SearchParts } from '../search/search-passes.ts';
import { keepScores } from './earlier-scores.ts';
import { recheckBoxes, type RecheckingParts } from './rechecking.ts';
import { areUpright, examplesIn, layPairs, surePairs, type LaidPair, type SureParts } from './sure-pairs.ts';
import { countMarks, testDescriptor, trainDescriptor } from './training.ts';

// What follows a run of matching in the background. Each step changes the ranking only once it is complete.

export type ImprovingParts = RecheckingParts & SearchParts & DetailParts & SureParts & Match<'desk'>;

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
  await parts.searches.forget(earlierPass(options, descriptor));
  await parts.stores.descriptors.delete([descriptor.hash]);
}

/** A descriptor from a file is tested on this project's sure pairs. If there are too few, it waits for more. */
async function testOffered(parts: ImprovingParts, options: MatchOptions, descriptor: LearnedDescriptor, job: Job) {
  const { settings } = parts;
  const { preset } = options;
  const pairs = await surePairs(parts, options);
  const laid = await layPairs(parts, options, pairs, job);
  const file = { descriptor, network: await descriptorNetwork(parts, descriptor) };
  if (countMarks(laid) < FEWEST_TESTED_MARKS) return;
  const test = await testDescriptor(parts, file, laid, job);
  if (!wins(test)) {
    await settings.change({ offeredDescriptor: undefined, learning: { preset, surePairs: 0, test } });
    return forget(parts, options, descriptor);
  }
  const offeredDescriptor = { ...descriptor, isTested: true };
  await settings.change({ offeredDescriptor, learning: { preset, surePairs: pairs.length, test } });
}

/** If the new descriptor wins its test, it is offered. */
async function learnOnce(parts: ImprovingParts, options: MatchOptions, job: Job): Promise<void> {
  const { settings, stores } = parts;
  const { preset } = options;
  const { learning } = settings.current;
  const pairs = await surePairs(parts, options);
  const hasGrown = learning?.preset !== preset || pairs.length >= GROWTH * learning.surePairs;
  if (pairs.length < FEWEST_PAIRS || !hasGrown) return;

  const laid = await layPairs(parts, options, pairs, job);
  const heldOut = laid.filter(isHeldOut);
  const learned = laid.filter((pair) => !isHeldOut(pair));
  if (laid.length < FEWEST_PAIRS || countMarks(learned) < FEWEST_MARKS || countMarks(heldOut) < FEWEST_TESTED_MARKS)
    return;
  const isUpright = areUpright(laid, options);
  const network = await trainDescriptor(parts, await examplesIn(parts, learned, isUpright, job), job);
  const descriptor = { hash: await hashOfNetwork(network), preset, isUpright, pairs: learned.length };
  const file: DescriptorFile = { descriptor, network };
  const test = await testDescriptor(parts, file, heldOut, job);
  const isBetter = wins(test);
  if (isBetter) await stores.descriptors.put(descriptor.hash, network);
  // It is noted before the long search, so that a reload does not train it again.
  const offeredDescriptor = isBetter ? { ...descriptor, isTested: true } : settings.current.offeredDescriptor;
  await settings.change({ learning: { preset, surePairs: pairs.length, test }, offeredDescriptor });
}

/** A descriptor that beats the one in use: from a file, or else newly learned. */
async function betterDescriptor(parts: ImprovingParts, options: MatchOptions, job: Job) {
  function offered() {
    const { offeredDescriptor } = parts.settings.current;
    return offeredDescriptor?.preset === options.preset ? offeredDescriptor : undefined;
  }
  // One that has won its test was only interrupted while searching.
  if (offered() && !offered()!.isTested) await testOffered(parts, options, offered()!, job);
  if (!offered()) await learnOnce(parts, options, job);
  return offered()?.isTested ? omit(offered()!, ['isTested']) : undefined;
}

/** Searches with the rechecked boxes and any better descriptor, and only then ranks by them. */
async function switchOver(
  parts: ImprovingParts,
  options: MatchOptions,
  better: LearnedDescriptor | undefined,
  job: Job,
) {
  const { finder, searches, journal, settings, desk } = parts;
  const old = settings.current.descriptor;
  const crops = parts.crops.twin;
  const ahead = { ...parts, crops, rankings: new Rankings(crops, searches, journal, settings) };
  const descriptor = better ?? descriptorFor(settings.current, options);
  await searchAll(ahead, options, descriptor, job);
  const movesBoxes = findsAnimals(options) && finder.waiting.size > 0;
  if (options.method === 'default' && (better || movesBoxes)) await keepScores(parts, options, descriptor);
  await job.checkpoint();
  // One for other animals waits for the next search of those.
  const kept = old?.preset === options.preset ? undefined : old;
  if (better) await settings.change({ descriptor: better, offeredDescriptor: kept });
  if (movesBoxes) {
    await finder.useWaiting();
    keepDetails(parts);
  }
  // A question that is being answered may still read the old one's features.
  if (better && old && !kept && old.hash !== better.hash)
    await desk.inTurn(() => forget(parts, options, old)).catch(() => undefined);
}

async function improve(parts: ImprovingParts, job: Job): Promise<void> {
  const { settings, finder } = parts;
  const { options, isImproving } = settings.current;
  if (!isImproving) return;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const better = learns(options) ? await betterDescriptor(parts, options, job) : undefined;
    if (findsAnimals(options)) await recheckBoxes(parts, options, job);
    const isChanging = better || finder.waiting.size > 0;
    await switchOver(parts, options, better, job);
    if (!isChanging) break;
  }
  await job.checkpoint();
  await settings.change({ isImproving: false });
}

export function startImproving(parts: ImprovingParts): void {
  if (parts.settings.current.isImproving) parts.jobs.start('improve', (job) => improve(parts, job));
}
