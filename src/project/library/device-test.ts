import { checkKnownAnswer } from '../../compute/known-answer.ts';
import { timeKernels } from '../../compute/timings.ts';
import { gigaflopsOf } from '../../embedding/recipes.ts';
import { messageOf } from '../core/jobs.ts';
import { batchSize, type Machine } from '../core/machine.ts';

export interface Finding {
  name: string;
  result: string;
  failed?: boolean;
}

const PLACES = { gpu: 'graphics card', webgpu: 'graphics card', cpu: 'processor', wasm: 'processor' };

/** Runs the known-answer checks and times the kernels and the model, on that many points. */
export async function testDevice(machine: Machine, points: number, report: (finding: Finding) => void): Promise<void> {
  const attempt = (name: string, work: () => Promise<void>) =>
    work().catch((error: unknown) => report({ name, result: messageOf(error), failed: true }));

  await attempt('Kernels', async () => {
    const compute = await machine.compute();
    if (compute.whyNotGpu) report({ name: 'Why not the graphics card', result: compute.whyNotGpu });
    await checkKnownAnswer(compute);
    report({ name: `Kernels, on the ${PLACES[compute.path]}`, result: 'right answers' });
    for await (const [name, time] of timeKernels(compute, points)) report({ name, result: `${time.toFixed(1)} ms` });
  });

  await attempt('Model', async () => {
    const model = await machine.openModel('specimen');
    report({ name: `Model, on the ${PLACES[model.provider]}`, result: 'right answers' });
    const seconds = await model
      .time(2 * batchSize(model.provider, gigaflopsOf('specimen')))
      .finally(() => model.stop());
    report({ name: 'Embedding specimens, model alone', result: `${Math.round(0.5 / seconds)} a second` });
  });
}
