import { sum } from 'd3-array';
import type { Sort } from '../parts.ts';
import { stagesOf } from './fitting.ts';
import { gigaflopsFor, type NetworkChoices } from './plan.ts';
import { planFor, type NetworkParts } from './training.ts';

/** What a training would learn from, and about how long it would take here. It throws if it cannot start. */
export async function forecastNetwork(parts: NetworkParts, choices: NetworkChoices) {
  const { images, jobs, models } = parts;
  if (jobs.has('import') || jobs.has('embed')) throw new Error('Training can start once every image is embedded.');
  const { model } = planFor(parts, choices);
  return { ...model, seconds: gigaflopsFor(model, images.count) / (await models.speed()) };
}

/** The latest training, with its curves by epoch. */
export async function networkReport({ networkRuns }: Sort<'networkRuns'>) {
  const run = await networkRuns.run.get();
  if (!run) return;
  const { model } = run.plan;
  const shares = stagesOf(run.plan).map(({ share }) => share);
  const curves = run.curves.map((curve, stage) =>
    curve.map(({ share, ...losses }) => ({
      ...losses,
      epoch: model.epochs * (sum(shares.slice(0, stage)) + share * shares[stage]),
    })),
  );
  return { model, curves, result: run.result };
}

export async function exportNetwork({ settings, models }: Sort<'settings' | 'models'>): Promise<Blob> {
  const model = settings.current.trainedModels?.at(0);
  if (!model) throw new Error('This project has no trained network to save.');
  return (await models.networkOf(model))!.file;
}
