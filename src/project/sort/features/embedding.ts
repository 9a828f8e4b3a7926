import { gigaflopsOf, type RecipeChoice } from '../../../embedding/recipes.ts';
import { medianColour } from '../../../images/background.ts';
import { stackRows, type Matrix } from '../../../math/matrix.ts';
import type { Job } from '../../core/jobs.ts';
import { adoptCache } from './feature-cache.ts';
import type { FeatureStore } from './feature-store.ts';
import { batchSize, defaultForPhotos } from './forecast.ts';
import type { SortProject } from '../sort-project.ts';
import { cleaningOf, inspectSources } from './sources.ts';

const RECOGNITION_SAMPLE = 48;
/** A reload loses at most this many embeddings, or this much time. */
const CHUNK_IMAGES = 256;
const CHUNK_MS = 2000;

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
  const recipe = plain ? 'specimen' : await defaultForPhotos(project);
  await project.configure({ recognised: { recipe, background, among } });
}

export function startEmbedding(project: SortProject): void {
  // Imported features leave nothing to embed, but the screens still need to know the images' background.
  const isKnown = project.settings.recognised || project.images.count === 0;
  if (isKnown && project.space.count === project.images.count) return;
  project.jobs.start('embed', async (job) => {
    await recognise(project);
    if (project.recipe === 'imported') return;
    await inspectSources(project);
    const { space } = project;
    await adoptCache(project, space);
    const missing = project.images.inKeyOrder((image) => !space.has(image));
    await embedImages(project, space.recipe, space, missing, job);
  });
}

/** Embeds in the order given, until done or until the project changes its recipe. A `view` from 1 is augmented. */
export async function embedImages(
  project: SortProject,
  recipe: RecipeChoice,
  store: FeatureStore,
  missing: Uint32Array,
  job: Job,
  view = 0,
): Promise<void> {
  if (missing.length === 0) return;
  const { images, machine } = project;
  const current = project.space;
  const [before, total] = [store.count, store.count + missing.length];
  job.report(before, total);
  const model = await project.openModel(recipe);
  const size = batchSize(model.provider, gigaflopsOf(recipe));
  function prepare(start: number) {
    const prepared = Promise.all(
      Array.from(missing.subarray(start, start + size), async (image) => {
        const seed = view > 0 ? Number(images.describe(image).key & 0xffffffn) * 64 + view : undefined;
        return machine.prepare(await images.picture(image), recipe, cleaningOf(project, image), seed);
      }),
    );
    // A failure surfaces where the batch is awaited, if it ever is.
    prepared.catch(() => undefined);
    return prepared;
  }

  try {
    let next = prepare(0);
    let chunk = { start: 0, parts: [] as Matrix[], since: performance.now() };
    let modelMs = 0;
    // Choosing another recipe replaces the space, and asks for this job again.
    for (let start = 0; start < missing.length && project.space === current; start += size) {
      await job.checkpoint();
      const batch = await next;
      const end = start + batch.length;
      next = prepare(end);
      const began = performance.now();
      chunk.parts.push(await model.embed(batch));
      modelMs += performance.now() - began;
      if (view === 0 && end > 4 * size) project.speed = (1000 * end * gigaflopsOf(recipe)) / modelMs;
      if (end === missing.length || end - chunk.start >= CHUNK_IMAGES || performance.now() - chunk.since > CHUNK_MS) {
        if (project.space !== current) break;
        await store.add(images.keysOf(missing.subarray(chunk.start, end)), stackRows(chunk.parts));
        chunk = { start: end, parts: [], since: performance.now() };
        job.report(before + end, total);
      }
    }
  } finally {
    model.stop();
  }
}
