import { mean, range, shuffler } from 'd3-array';
import { seededRandom } from '../math/random.ts';
import type { TrainingApi } from './api.ts';
import { learningRateAt, type Batch } from './trainer.ts';

/** The losses after a share of the training. */
export interface CurvePoint {
  share: number;
  training: number;
  heldOut: number;
}

/** How far a training has come, apart from the trainer's own state. */
export interface Progress {
  steps: number;
  curve: CurvePoint[];
  /** The training losses since the last point of the curve. */
  losses: number[];
  /** The network at the point with the least held-out loss, as ONNX. */
  best?: Uint8Array<ArrayBuffer>;
}

export interface Schedule {
  steps: number;
  learningRate: number;
  /** Each step's batch must depend on its number alone, so that a training can go on from a checkpoint. */
  batchAt(step: number): Promise<Batch>;
  heldOut(): AsyncIterable<Batch>;
}

/** How many times the held-out loss is measured in a full training. */
const CHECKS = 20;
/** Training stops after this many checks in a row that are no better than the best. */
const PATIENCE = 8;

export const newProgress = (): Progress => ({ steps: 0, curve: [], losses: [] });

/** The examples of each step, from 0 up to `count`. Every epoch has an order of its own. */
export function epochsOf(count: number, batchSize: number, seed: number): (step: number) => number[] {
  let latest = { epoch: -1, order: [] as number[] };
  function exampleAt(place: number): number {
    const epoch = Math.floor(place / count);
    if (latest.epoch !== epoch) latest = { epoch, order: shuffler(seededRandom(seed + epoch))(range(count)) };
    return latest.order[place % count];
  }
  return (step) => range(step * batchSize, (step + 1) * batchSize).map(exampleAt);
}

function checksSinceBest({ curve }: Progress): number {
  const losses = curve.map(({ heldOut }) => heldOut);
  return losses.length - 1 - losses.indexOf(Math.min(...losses));
}

/** Trains with early stopping. It updates `progress` and yields after each step, when it is safe to save both. */
export async function* train(
  trainer: Pick<TrainingApi, 'step' | 'check' | 'encode'>,
  schedule: Schedule,
  progress: Progress,
): AsyncGenerator<void> {
  const { steps, learningRate } = schedule;
  const checksBy = (step: number) => Math.floor((CHECKS * step) / steps);
  function prefetch(step: number): Promise<Batch> {
    const batch = schedule.batchAt(step);
    // A failure surfaces where the batch is awaited, if it ever is.
    batch.catch(() => undefined);
    return batch;
  }

  let next = prefetch(progress.steps);
  while (progress.steps < steps && checksSinceBest(progress) < PATIENCE) {
    const step = progress.steps;
    const batch = await next;
    next = prefetch(step + 1);
    progress.losses.push(await trainer.step(batch, learningRateAt(step, steps, learningRate)));
    progress.steps++;

    if (checksBy(step + 1) > checksBy(step)) {
      const heldOut: number[] = [];
      for await (const unseen of schedule.heldOut()) heldOut.push(await trainer.check(unseen));
      progress.curve.push({ share: progress.steps / steps, training: mean(progress.losses)!, heldOut: mean(heldOut)! });
      progress.losses = [];
      if (checksSinceBest(progress) === 0) progress.best = await trainer.encode();
    }
    yield;
  }
}
