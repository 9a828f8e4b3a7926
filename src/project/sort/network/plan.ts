import { TRAINABLE_LOOKS } from '../../../embedding/recipes.ts';
import { isHeldOut, type TrainedModel } from '../../../sorting/learning/trained-model.ts';
import type { NetworkPlan } from '../../../storage/network-runs.ts';
import type { Examples } from '../features/heads.ts';
import type { Sort } from '../parts.ts';

export type NetworkChoices = Pick<TrainedModel, 'learned' | 'projection'> & { epochs?: number };

export const FEWEST_IMAGES = 100;
const FEWEST_HELD_OUT = 4;
const MOST_UNLABELLED = 50_000;
const MOST_EPOCHS = 1000;
const USUAL_EPOCHS = 12;
/** A small collection gets more epochs, until the network has seen this many images in all. */
const FEWEST_VIEWS = 10_000;
const MOST_USUAL_EPOCHS = 40;

export function checkEpochs(epochs = 1): void {
  if (!Number.isInteger(epochs) || epochs < 1 || epochs > MOST_EPOCHS)
    throw new Error(`The epochs must be a whole number from 1 to ${MOST_EPOCHS}.`);
}

/** With no examples, it learns from a sample of all the images. */
export function planNetwork(
  { images, settings }: Sort<'images' | 'settings'>,
  { learned, projection, epochs }: NetworkChoices,
  examples?: Examples,
): NetworkPlan {
  checkEpochs(epochs);
  const sample = examples?.sample ?? images.inKeyOrder().slice(0, MOST_UNLABELLED);
  const keys = images.keysOf(sample);
  const heldOut = keys.filter(isHeldOut).length;
  if (sample.length < FEWEST_IMAGES || heldOut < FEWEST_HELD_OUT) {
    const needed = sample.length < FEWEST_IMAGES ? `at least ${FEWEST_IMAGES}` : 'more';
    throw new Error(`Training the whole network needs ${needed} ${examples ? 'labelled images' : 'images'}.`);
  }
  const count = sample.length - heldOut;
  const { recognised, dimensions, seed } = settings.current;
  const usualEpochs = Math.min(MOST_USUAL_EPOCHS, Math.max(USUAL_EPOCHS, Math.ceil(FEWEST_VIEWS / count)));
  const base = !recognised || recognised.recipe === 'specimen' ? 'specimen' : 'photo';
  return {
    model: { hash: '', base, learned, projection, images: count, epochs: epochs ?? usualEpochs },
    images: keys,
    labels: examples?.labels,
    dimensions,
    seed,
  };
}

/** An estimate for a processor: a training view takes as long as this many views take to embed with the integer network. */
const VIEWS_PER_TRAINING_VIEW = { supervised: 3.3, unsupervised: 4.4 };
/** A trained network has no integer form. */
const FLOAT_SLOWNESS = 2;

/** The work of training and then embedding that many images, in the gigaflops that the device's speed is known in. */
export function gigaflopsFor({ base, learned, images, epochs }: TrainedModel, embedded: number): number {
  const { gigaflops } = TRAINABLE_LOOKS[base];
  // A specimen is embedded from two views, and trained on one at a time.
  const perView = base === 'specimen' ? gigaflops / 2 : gigaflops;
  return images * epochs * perView * VIEWS_PER_TRAINING_VIEW[learned] + embedded * gigaflops * FLOAT_SLOWNESS;
}
