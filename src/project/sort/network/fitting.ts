import { sum } from 'd3-array';
import { PROJECTED, TRAINABLE_LOOKS, type NetworkFile } from '../../../embedding/recipes.ts';
import { seededRandom } from '../../../math/random.ts';
import type { TrainedNetwork } from '../../../sorting/learning/trained-model.ts';
import type { NetworkCheckpoint, NetworkPlan } from '../../../storage/network-runs.ts';
import { newProgress, train, type CurvePoint } from '../../../training/epochs.ts';
import { hashOfNetwork } from '../../../training/hash.ts';
import type { Task } from '../../../training/objectives.ts';
import { withProjection, type Projecting } from '../../../training/projections.ts';
import type { Job } from '../../core/jobs.ts';
import type { Sort } from '../parts.ts';
import { batchesOf } from './batches.ts';

/** For a training that can be taken up again. */
export interface Keeping {
  checkpoint?: NetworkCheckpoint;
  save(checkpoint: NetworkCheckpoint): Promise<void>;
  /** Hears of each stage's curve whenever it grows. */
  plot(stage: number, curve: CurvePoint[]): Promise<void>;
}

type Stage = Projecting & { share: number; learningRate: number };

const POOLED_OUTPUTS = { specimen: { mean2: 128, mean3: 256 }, photo: { mean4: 512 } } as const;
const REPRESENTATION = { representation: 128 };
const MOCO_HIDDEN_WIDTH = 256;
const LONGEST_QUEUE = 4096;
const LEARNING_RATES = { supervised: 3e-3, unsupervised: 1e-3 };
/** A reload loses at most this much work. */
const SAVING_MS = 60_000;

/** The three reductions of Schröder and Kiko (2022, section 2.2). For PCA, the added layers serve only the training. */
export function stagesOf({ model: { base, learned, projection }, dimensions }: NetworkPlan): Stage[] {
  const hidden = learned === 'unsupervised' ? [MOCO_HIDDEN_WIDTH] : [];
  const learningRate = LEARNING_RATES[learned];
  const whole = { from: POOLED_OUTPUTS[base], share: 1, learningRate };
  const wide = { ...whole, widths: [...hidden, REPRESENTATION.representation], name: 'representation' };
  if (projection === 'pca') return [wide];
  if (projection === 'single') return [{ ...whole, widths: [...hidden, dimensions], name: PROJECTED }];
  return [
    { ...wide, share: 0.75 },
    { from: REPRESENTATION, widths: [dimensions], name: PROJECTED, share: 0.25, learningRate: learningRate / 2 },
  ];
}

/** Trains the whole network by the plan, from the checkpoint if there is one. */
export async function fitNetwork(
  parts: Sort<'images' | 'machine' | 'settings'>,
  plan: NetworkPlan,
  job: Job,
  keeping?: Keeping,
): Promise<TrainedNetwork> {
  const { machine } = parts;
  const { model, seed } = plan;
  const batches = batchesOf(parts, plan);
  const stages = stagesOf(plan);
  const steps = stages.map(({ share }) => Math.ceil((share * model.epochs * model.images) / batches.size));
  const resumed = keeping?.checkpoint;

  async function trainStage(stage: number, before: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
    const { name: output, widths, learningRate } = stages[stage];
    const saved = resumed?.stage === stage ? resumed : undefined;
    const network = saved?.network ?? withProjection(before, stages[stage], seededRandom(seed + stage));
    const progress = saved?.progress ?? newProgress();
    // In a small collection a long queue would hold each image as its own negative.
    const queueLength = Math.min(LONGEST_QUEUE, model.images >> 2);
    const task: Task = { kind: model.learned, width: widths.at(-1), classes: batches.classes, queueLength };
    const report = () =>
      job.report(batches.size * (sum(steps.slice(0, stage)) + progress.steps), batches.size * sum(steps));

    const trainer = machine.openNetworkTrainer();
    const save = async () => keeping?.save({ stage, network, progress, state: await trainer.state() });
    job.signal.addEventListener('abort', trainer.stop);
    try {
      report();
      await job.checkpoint();
      await trainer.start({ network, output, task, seed }, saved ?? { batch: await batches.batchAt(0) });
      const running = train(trainer, { ...batches, steps: steps[stage], learningRate }, progress);
      let savedAt = performance.now();
      while (!(await running.next()).done) {
        report();
        if (progress.losses.length === 0) await keeping?.plot(stage, progress.curve);
        if (job.status.state === 'paused' || performance.now() - savedAt > SAVING_MS) {
          await save();
          savedAt = performance.now();
        }
        await job.checkpoint();
      }
      await save();
      return progress.best!;
    } finally {
      trainer.stop();
    }
  }

  let network = await machine.modelFile(TRAINABLE_LOOKS[model.base].network as NetworkFile);
  for (let stage = resumed?.stage ?? 0; stage < stages.length; stage++) network = await trainStage(stage, network);
  const file = new Blob([network as Uint8Array<ArrayBuffer>]);
  return { model: { ...model, hash: await hashOfNetwork(file) }, file };
}
