import type { Match } from '../parts.ts';

/** Measures the sharpness of these photos' crops, where that has not been done. Resolves when all are measured. */
export async function measureSharpness(
  { crops, sharpness, pixels, machine, jobs }: Match<'crops' | 'sharpness' | 'pixels' | 'machine' | 'jobs'>,
  images: number[],
): Promise<void> {
  const wanted = new Set(images);
  const unmeasured = () => crops.list().filter((crop) => wanted.has(crop.image) && sharpness.of(crop) === undefined);
  if (unmeasured().length === 0) return;
  jobs.start('measure', (job) =>
    job.each(unmeasured(), 2 * machine.threads, async (crop) => {
      await sharpness.add(crop, await machine.sharpness(await pixels.sourceOf(crop), crop.box));
    }),
  );
  await jobs.finished('measure');
}
