import { isTrained } from '../../../embedding/recipes.ts';
import type { TrainedModel } from '../../../sorting/learning/trained-model.ts';
import type { NetworkPlan, NetworkRun } from '../../../storage/network-runs.ts';
import type { Job } from '../../core/jobs.ts';
import type { Teaching } from '../classifier/teaching.ts';
import { chooseRecipe } from '../features/choosing-models.ts';
import type { Embedding } from '../features/embedding.ts';
import { sortedExamples } from '../features/heads.ts';
import type { Sort } from '../parts.ts';
import { fitNetwork } from './fitting.ts';
import { keepNetwork, tidyNetworks, withNetwork } from './keeping.ts';
import { planNetwork, type NetworkChoices } from './plan.ts';
import { embedAll, FEWEST_TESTED, testNetwork } from './testing.ts';

export type NetworkParts = Embedding & Teaching & Sort<'classifiers' | 'networkRuns' | 'changed'>;

export function planFor(parts: NetworkParts, choices: NetworkChoices): NetworkPlan {
  return planNetwork(parts, choices, choices.learned === 'supervised' ? sortedExamples(parts) : undefined);
}

/** The project switches to the network only if it wins. Otherwise it is kept to be chosen, unless it would displace one in use. */
async function putToTest(parts: NetworkParts, model: TrainedModel, job: Job): Promise<NetworkRun['result']> {
  const { images, features, jobs } = parts;
  await jobs.finished('import', 'embed');
  const test = await testNetwork(parts, model, job);
  const wins = !!test && test.trained > test.before;
  if (wins) {
    // Sorting goes on with the present features until the new ones are all there.
    job.describe('Embedding with the trained network');
    await embedAll(parts, model, images.inKeyOrder(), job);
  }
  await job.checkpoint();
  if (wins || !isTrained(features.recipe)) await keepNetwork(parts, model);
  if (wins) await chooseRecipe(parts, 'trained');
  return { hash: model.hash, test };
}

async function runTraining(parts: NetworkParts, job: Job): Promise<void> {
  const { networkRuns, changed } = parts;
  const run = await networkRuns.run.get();
  if (!run || run.result) return;
  job.describe('');
  const network = await fitNetwork(parts, run.plan, job, {
    checkpoint: await networkRuns.checkpoint.get(),
    save: (checkpoint) => networkRuns.checkpoint.put(checkpoint),
    async plot(stage, curve) {
      run.curves[stage] = curve;
      await networkRuns.run.put(run);
      changed();
    },
  });
  const result = await withNetwork(parts, network, () => putToTest(parts, network.model, job));
  await networkRuns.run.put({ ...run, result });
  await networkRuns.forget('checkpoint');
}

/** Takes up a training that has not ended, from its last checkpoint. */
export async function resumeNetwork(parts: NetworkParts): Promise<void> {
  const { jobs, networkRuns } = parts;
  const run = await networkRuns.run.get();
  if (jobs.has('network')) return;
  if (run && !run.result) jobs.start('network', (job) => runTraining(parts, job));
}

export async function discardTraining({ jobs, networkRuns, changed }: NetworkParts): Promise<void> {
  await jobs.stop('network');
  await networkRuns.forget('run', 'checkpoint');
  changed();
}

/** Starts training the whole network in the background. The labels are those of this moment. */
export async function trainNetwork(parts: NetworkParts, choices: NetworkChoices): Promise<void> {
  const { jobs, networkRuns } = parts;
  if (jobs.has('import') || jobs.has('embed')) throw new Error('Training can start once every image is embedded.');
  if (jobs.has('network')) throw new Error('The network is being trained already. Discard that training first.');
  const plan = planFor(parts, choices);
  await networkRuns.forget('checkpoint');
  if (!jobs.has('compare') && !jobs.has('teach')) await tidyNetworks(parts);
  await networkRuns.run.put({ plan, curves: [] });
  await resumeNetwork(parts);
}

/** For a network that was kept and is not in use, once there are more labels to test it on. */
export async function testNetworkAgain(parts: NetworkParts): Promise<void> {
  const { jobs, settings, features, networkRuns } = parts;
  const model = settings.current.trainedModels?.at(0);
  const run = await networkRuns.run.get();
  if (!model || model.hash !== run?.result?.hash || isTrained(features.recipe))
    throw new Error('There is no trained network that waits for a test.');
  await jobs.run('network', async (job) => {
    const result = await putToTest(parts, model, job);
    if (!result?.test) throw new Error(`A test needs about ${10 * FEWEST_TESTED} labelled images. Label more first.`);
    await networkRuns.run.put({ ...run, result });
  });
}
