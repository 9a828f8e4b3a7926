import { max, range } from 'd3-array';
import { TRAINABLE_LOOKS } from '../../../embedding/recipes.ts';
import { UNTOUCHED } from '../../../images/cleaning.ts';
import { isHeldOut } from '../../../sorting/learning/trained-model.ts';
import type { NetworkPlan } from '../../../storage/network-runs.ts';
import { epochsOf } from '../../../training/epochs.ts';
import type { Tensor } from '../../../training/graph.ts';
import { classTargets } from '../../../training/objectives.ts';
import type { Batch } from '../../../training/trainer.ts';
import type { Sort } from '../parts.ts';

/** Photographs are larger, and a batch's maps must fit in memory. */
const BATCH_SIZES = { specimen: 64, photo: 16 };
const CHECKED_BATCHES = 8;

/** Makes a plan's batches. Each view is distorted afresh, by a seed that follows from its step. */
export function batchesOf({ images, machine, settings }: Sort<'images' | 'machine' | 'settings'>, plan: NetworkPlan) {
  const { model, labels, seed } = plan;
  const { side } = TRAINABLE_LOOKS[model.base];
  const size = BATCH_SIZES[model.base];
  const classes = (max(labels ?? []) ?? 0) + 1;
  const examples = Array.from(plan.images, (key, i) => ({ key, image: images.find(key)!, label: labels?.[i] ?? 0 }));
  const training = examples.filter(({ key }) => !isHeldOut(key));
  // The plan's examples lie label by label, and their keys put them in random order.
  const heldOut = examples.filter(({ key }) => isHeldOut(key)).sort((a, b) => Number(a.key - b.key));

  /** With no seed, the views are the undistorted ones. */
  async function viewsOf(chosen: typeof examples, firstSeed?: number): Promise<Tensor> {
    const values = new Float32Array(size * 3 * side * side);
    const views = chosen.map(async ({ image }, i) => {
      const cleaning = settings.current.cleanings?.get(images.sourceOf(image)) ?? UNTOUCHED;
      const own = firstSeed === undefined ? undefined : firstSeed + i;
      const [[view]] = (await machine.prepare(await images.picture(image), model, cleaning, own)).views;
      values.set(view, i * view.length);
    });
    await Promise.all(views);
    return { shape: [size, 3, side, side], values };
  }

  async function batchOf(chosen: typeof examples, step: number, isDistorted: boolean): Promise<Batch> {
    const firstSeed = seed + 2 * size * step;
    const image = await viewsOf(chosen, isDistorted ? firstSeed : undefined);
    if (!labels) return { image, otherView: await viewsOf(chosen, firstSeed + size) };
    const given = chosen.map(({ label }) => label);
    return { image, targets: classTargets(given, classes) };
  }

  const examplesAt = epochsOf(training.length, size, seed);
  return {
    size,
    classes,
    batchAt(step: number): Promise<Batch> {
      const chosen = examplesAt(step).map((example) => training[example]);
      return batchOf(chosen, step, true);
    },
    async *heldOut(): AsyncGenerator<Batch> {
      const batches = Math.min(CHECKED_BATCHES, Math.ceil(heldOut.length / size));
      for (let batch = 0; batch < batches; batch++) {
        const chosen = range(size).map((i) => heldOut[(batch * size + i) % heldOut.length]);
        yield batchOf(chosen, batch, false);
      }
    },
  };
}
