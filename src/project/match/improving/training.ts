import { range, sum } from 'd3-array';
import { simd } from '../../../compute/cpu/simd.ts';
import { shareFound, type DescriptorFile, type DescriptorTest } from '../../../matching/learning/descriptor.ts';
import { batchDrawer, PAIRS_A_BATCH, type Example } from '../../../matching/learning/examples.ts';
import { PATCH_SIDE } from '../../../matching/learning/patches.ts';
import { descriptorRow, descriptors, type Descriptors } from '../../../math/neighbours.ts';
import { sampleRows, seededRandom } from '../../../math/random.ts';
import { DESCRIPTOR_OUTPUT, newPatchNetwork } from '../../../training/patch-network.ts';
import { learningRateAt } from '../../../training/trainer.ts';
import type { Job } from '../../core/jobs.ts';
import type { Match } from '../parts.ts';
import { examplesIn, type LaidPair, type SureParts } from './sure-pairs.ts';

const LEARNING_RATE = 0.02;
const EPOCHS = 5;
const FEWEST_STEPS = 300;
const MOST_STEPS = 1000;
const MOST_TESTED = 2000;

export const countMarks = (laid: LaidPair[]): number => sum(laid, ({ features }) => features[0].descriptors.rows);

/** Resolves to the network, as ONNX. */
export async function trainDescriptor(
  { machine, settings }: Match<'machine' | 'settings'>,
  examples: Example[],
  job: Job,
) {
  const { seed } = settings.current;
  const random = seededRandom(seed);
  const draw = batchDrawer(examples, random);
  const nextBatch = () => ({ image: { shape: [2 * PAIRS_A_BATCH, 1, PATCH_SIDE, PATCH_SIDE], values: draw() } });
  const wanted = Math.round((EPOCHS * examples.length) / PAIRS_A_BATCH);
  const steps = Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, wanted));

  job.describe('Learning from the surest pairs');
  const trainer = machine.openNetworkTrainer();
  job.signal.addEventListener('abort', trainer.stop);
  try {
    await job.checkpoint();
    const network = newPatchNetwork(PATCH_SIDE, random);
    await trainer.start({ network, output: DESCRIPTOR_OUTPUT, task: { kind: 'pairs' }, seed }, { batch: nextBatch() });
    for (const step of range(steps)) {
      await job.checkpoint();
      await trainer.step(nextBatch(), learningRateAt(step, steps, LEARNING_RATE));
      job.report(step + 1, steps);
    }
    return new Blob([await trainer.encode()]);
  } finally {
    trainer.stop();
  }
}

function stacked(rows: Int8Array[]): Descriptors {
  const all = descriptors(rows.length, rows[0].length);
  rows.forEach((row, i) => descriptorRow(all, i).set(row));
  return all;
}

/** Races a descriptor against the one that laid these pairs together. It must not have trained on them. */
export async function testDescriptor(
  parts: SureParts,
  { descriptor, network }: DescriptorFile,
  laid: LaidPair[],
  job: Job,
): Promise<DescriptorTest> {
  const examples = await examplesIn(parts, laid, descriptor.isUpright, job);
  const chosen = sampleRows(examples.length, MOST_TESTED, seededRandom(0));
  const [firstsBefore, secondsBefore] = [0, 1].map((side) => {
    const all = laid.flatMap(({ features }) => {
      const own = features[side].descriptors;
      return range(own.rows).map((i) => descriptorRow(own, i));
    });
    return stacked(chosen.map((mark) => all[mark]));
  });

  const describer = await parts.machine.openDescriber(network);
  const describe = (side: number) => describer.describe(stacked(chosen.map((mark) => examples[mark].patches[side])));
  const [firsts, seconds] = await Promise.all([0, 1].map(describe)).finally(() => describer.stop());
  const before = shareFound(simd, firstsBefore, secondsBefore);
  return { marks: chosen.length, learned: shareFound(simd, firsts, seconds), before };
}
