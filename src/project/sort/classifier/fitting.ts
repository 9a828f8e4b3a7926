import { range } from 'd3-array';
import { createXXHash64 } from 'hash-wasm';
import { simd } from '../../../compute/cpu/simd.ts';
import { seededRandom } from '../../../math/random.ts';
import { restoreInputs, type Fit } from '../../../sorting/classifier/classifier.ts';
import { fitFamiliarity } from '../../../sorting/classifier/familiarity.ts';
import * as scoring from '../../../sorting/classifier/scoring.ts';
import { FOLDS, type FoldTraining, type Regime } from '../../../sorting/learning/cross-validation.ts';
import { BATCH_SIZE } from '../../../sorting/learning/training.ts';
import type { Job } from '../../core/jobs.ts';
import type { Sort } from '../parts.ts';
import { weightsOf, type Examples } from './examples.ts';

type Parts = Sort<'machine' | 'settings'>;

const EPOCHS = 18;
const FEWEST_STEPS = 200;
const MOST_STEPS = 2400;
/** The four folds together take as long as the classifier itself, and are trained beside it. */
const MOST_STEPS_A_FOLD = MOST_STEPS / FOLDS;

function regimeFor(examples: number, mostSteps: number): Regime {
  const steps = Math.min(mostSteps, FEWEST_STEPS + Math.round((EPOCHS * examples) / BATCH_SIZE));
  return { steps, learningRate: 3e-3, weightDecay: 0.3 };
}

/** Examples that give the same hash give the same fit. */
export async function hashOf({ settings }: Parts, featureKey: string, { memory, counts }: Examples): Promise<string> {
  const hasher = await createXXHash64();
  hasher.update(JSON.stringify([featureKey, settings.current.seed, counts]));
  for (const { buffer } of [memory.inputs.values, memory.labels]) hasher.update(new Uint8Array(buffer));
  return hasher.digest();
}

/** The classifier, and one for each fold if there are enough examples for that. */
async function train({ machine }: Parts, training: FoldTraining, job: Job) {
  const { rows } = training.inputs;
  const trainers = [machine.openTrainer(), machine.openTrainer()];
  const stop = () => trainers.forEach((trainer) => trainer.stop());
  const shares = [0, 0];
  const reporter = (trainer: number) => (share: number) => {
    shares[trainer] = share;
    job.report(Math.round(50 * (shares[0] + shares[1])), 100);
  };
  job.signal.addEventListener('abort', stop);
  return Promise.all([
    trainers[0].trainOnAll({ ...training, regime: regimeFor(rows, MOST_STEPS) }, reporter(0)),
    rows < FOLDS
      ? undefined
      : trainers[1].trainFolds({ ...training, regime: regimeFor(rows, MOST_STEPS_A_FOLD) }, reporter(1)),
  ]).finally(stop);
}

/** Trains, calibrates and scores. Only examples whose keys pass `mayScore` are scored, but all are trained on. */
export async function fit(
  parts: Parts,
  examples: Examples,
  job: Job,
  mayScore: (key: bigint) => boolean = () => true,
): Promise<Omit<Fit, 'id' | 'featureKey'>> {
  const { input, memory, counts } = examples;
  const { seed } = parts.settings.current;
  const weights = weightsOf(examples);
  const inputs = restoreInputs(memory.inputs);
  await job.checkpoint();
  const [layers, folds] = await train(parts, { inputs, labels: memory.labels, labelCount: counts.length, seed }, job);
  await job.checkpoint();
  const scores = counts.map(() => ({}));
  if (!folds) return { input, memory, layers: scoring.calibrated(layers, weights, 1), checked: 0, scores };

  const rows = range(inputs.rows).filter((example) => mayScore(memory.keys[example]));
  const checking = { rows, labels: memory.labels, weights };
  const logits = scoring.outOfFoldLogits(simd, folds, inputs);
  const temperature = scoring.fitTemperature(logits, checking);
  const probabilities = scoring.probabilitiesAt(logits, weights, temperature);
  const context = { compute: await parts.machine.compute(), random: seededRandom(seed), sizes: input.sizes.length };
  return {
    input,
    memory,
    layers: scoring.calibrated(layers, weights, temperature * scoring.sharpening(simd, layers, folds[0], inputs)),
    familiarity: await fitFamiliarity(context, memory, probabilities, rows),
    checked: rows.length,
    ...scoring.scoresOf(probabilities, checking),
  };
}
