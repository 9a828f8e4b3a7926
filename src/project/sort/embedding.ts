import type { RecipeName } from '../../embedding/recipes.ts';
import { medianColour } from '../../images/background.ts';
import { stackRows, type Matrix } from '../../math/matrix.ts';
import { adoptCache } from './feature-cache.ts';
import type { FeatureSpace } from './feature-space.ts';
import type { Job } from '../jobs.ts';
import type { SortProject } from './sort-project.ts';

const RECOGNITION_SAMPLE = 48;
const BATCH = { wasm: 8, webgpu: 64 };
/** A reload loses at most this many embeddings, or this much time. */
const CHUNK_IMAGES = 256;
const CHUNK_MS = 2000;

/** `undefined` goes back to the recognised recipe. Decisions are kept, and so are the other recipes' features. */
export async function chooseRecipe(project: SortProject, chosenRecipe: RecipeName | undefined): Promise<void> {
  // A comparison may be storing the very features that the project is about to.
  await project.jobs.stop('compare');
  await project.configure({ chosenRecipe });
  startEmbedding(project);
}

/** Specimens or photographs? Asked again only when the collection has doubled, since a new answer embeds it anew. */
async function recognise(project: SortProject): Promise<void> {
  const { images, machine, settings } = project;
  if (images.count <= 2 * (settings.recognised?.among ?? 0)) return;
  const among = images.count;
  const backgrounds = await Promise.all(
    Array.from(images.inKeyOrder().subarray(0, RECOGNITION_SAMPLE), async (image) =>
      machine.background(await images.picture(image)),
    ),
  );
  const plain = backgrounds.filter((background) => background.plain).length >= 0.6 * backgrounds.length;
  const background = medianColour(backgrounds, ({ colour }, channel) => colour[channel]);
  await project.configure({ recognised: { recipe: plain ? 'specimen' : 'photo', background, among } });
}

export function startEmbedding(project: SortProject): void {
  if (project.space.count === project.images.count) return;
  project.jobs.start('embed', async (job) => {
    await recognise(project);
    await adoptCache(project);
    const { space } = project;
    const missing = project.images.inKeyOrder((image) => !space.has(image));
    if (missing.length > 0) await embedImages(project, space, missing, job);
  });
}

/** Embeds in the order given, until done or until the project changes its recipe. */
export async function embedImages(
  project: SortProject,
  space: FeatureSpace,
  missing: Uint32Array,
  job: Job,
): Promise<void> {
  const { images, machine } = project;
  const current = project.space;
  const [before, total] = [space.count, space.count + missing.length];
  job.report(before, total);
  const model = await machine.openModel(space.recipe);
  project.provider = model.provider;
  const size = BATCH[model.provider];

  function prepare(start: number) {
    const prepared = Promise.all(
      Array.from(missing.subarray(start, start + size), async (image) =>
        machine.prepare(await images.picture(image), space.recipe),
      ),
    );
    // A failure surfaces where the batch is awaited, if it ever is.
    prepared.catch(() => undefined);
    return prepared;
  }

  try {
    let next = prepare(0);
    let chunk = { start: 0, parts: [] as Matrix[], since: performance.now() };
    // Choosing another recipe replaces the space, and asks for this job again.
    for (let start = 0; start < missing.length && project.space === current; start += size) {
      await job.checkpoint();
      const batch = await next;
      const end = start + batch.length;
      next = prepare(end);
      chunk.parts.push(await model.embed(batch));

      if (end === missing.length || end - chunk.start >= CHUNK_IMAGES || performance.now() - chunk.since > CHUNK_MS) {
        if (project.space !== current) break;
        await space.add(images.keysOf(missing.subarray(chunk.start, end)), stackRows(chunk.parts));
        chunk = { start: end, parts: [], since: performance.now() };
        job.report(before + end, total);
      }
    }
  } finally {
    model.stop();
  }
}
