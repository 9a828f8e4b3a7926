import { gigaflopsOf, type RecipeChoice } from '../../../embedding/recipes.ts';
import { medianColour } from '../../../images/background.ts';
import { UNTOUCHED } from '../../../images/cleaning.ts';
import { stackRows, type Matrix } from '../../../math/matrix.ts';
import type { Job } from '../../core/jobs.ts';
import { batchSize } from '../../core/machine.ts';
import type { Sort } from '../parts.ts';
import type { FeatureStore } from './feature-store.ts';
import { defaultForPhotos } from './forecast.ts';
import { inspectSources } from './sources.ts';

/** The parts that it takes to run a network over the images. */
export type Embedding = Sort<'images' | 'machine' | 'jobs' | 'settings' | 'features' | 'models'>;

const RECOGNITION_SAMPLE = 48;
/** A collection is of specimens if this share of the sample has a plain background. */
const PLAIN_SHARE = 0.6;
/** A reload loses at most this many embeddings, or this much time. */
const CHUNK_IMAGES = 256;
const CHUNK_MS = 2000;
/** The first batches warm the model up, so they say little about its speed. */
const WARM_UP_BATCHES = 4;

/** Specimens or photographs? Asked again only when the collection has doubled, since a new answer embeds it anew. */
async function recognise(parts: Embedding): Promise<void> {
  const { images, machine, settings } = parts;
  const among = images.count;
  if (among <= 2 * (settings.current.recognised?.among ?? 0)) return;
  const sample = [...images.inKeyOrder().subarray(0, RECOGNITION_SAMPLE)];
  const backgrounds = await Promise.all(sample.map(async (image) => machine.background(await images.picture(image))));
  const isPlain = backgrounds.filter(({ plain }) => plain).length >= PLAIN_SHARE * backgrounds.length;
  const background = medianColour(backgrounds, ({ colour }, channel) => colour[channel]);
  const recipe = isPlain ? 'specimen' : await defaultForPhotos(parts);
  await settings.change({ recognised: { recipe, background, among } });
}

export function startEmbedding(parts: Embedding): void {
  const { images, features, settings, jobs } = parts;
  // Imported features leave nothing to embed, but the screens still need to know the images' background.
  const isRecognised = settings.current.recognised || images.count === 0;
  if (isRecognised && features.space.count === images.count) return;
  jobs.start('embed', async (job) => {
    await recognise(parts);
    if (features.recipe === 'imported') return;
    await inspectSources(parts);
    const { space } = features;
    await features.fillFromCache(space);
    const missing = images.inKeyOrder((image) => !space.has(image));
    await embedImages(parts, space.recipe, space, missing, job);
  });
}

function prepareBatch(
  { images, machine, settings }: Embedding,
  batch: Uint32Array,
  recipe: RecipeChoice,
  view: number,
) {
  return Promise.all(
    Array.from(batch, async (image) => {
      const cleaning = settings.current.cleanings?.get(images.sourceOf(image)) ?? UNTOUCHED;
      // The seed follows from the image's key, so an augmented view is the same in every project.
      const seed = view > 0 ? Number(images.describe(image).key & 0xffffffn) * 64 + view : undefined;
      return machine.prepare(await images.picture(image), recipe, cleaning, seed);
    }),
  );
}

/** Embeds in the order given, until done or until the project changes its recipe. A `view` from 1 is augmented. */
export async function embedImages(
  parts: Embedding,
  recipe: RecipeChoice,
  store: FeatureStore,
  missing: Uint32Array,
  job: Job,
  view = 0,
): Promise<void> {
  if (missing.length === 0) return;
  const { images, features, models } = parts;
  const { space } = features;
  // Choosing another recipe replaces the space, and asks for this job again.
  const isStillWanted = () => features.space === space;
  const before = store.count;
  const total = before + missing.length;
  job.report(before, total);
  const model = await models.open(recipe);
  const size = batchSize(model.provider, gigaflopsOf(recipe));
  const chunkFrom = (start: number) => ({ start, batches: [] as Matrix[], since: performance.now() });
  const underWay: Promise<Matrix>[] = [];
  let sent = 0;
  /** Each worker has a batch to run and another being prepared, so that neither it nor the decoders wait. */
  function sendBatches(): void {
    for (; underWay.length < 2 * model.workers && sent < missing.length; sent += size) {
      const prepared = prepareBatch(parts, missing.subarray(sent, sent + size), recipe, view);
      underWay.push(prepared.then((batch) => model.embed(batch)));
      // A failure surfaces where the batch is awaited, if it ever is.
      underWay.at(-1).catch(() => undefined);
    }
  }

  try {
    let chunk = chunkFrom(0);
    let seconds = 0;
    for (let start = 0; start < missing.length && isStillWanted(); start += size) {
      await job.checkpoint();
      const began = performance.now();
      sendBatches();
      chunk.batches.push(await underWay.shift()!);
      const end = Math.min(start + size, missing.length);
      seconds += (performance.now() - began) / 1000;
      if (view === 0 && end > WARM_UP_BATCHES * size * model.workers)
        models.noteSpeed((end * gigaflopsOf(recipe)) / seconds);

      const isChunkFull = end - chunk.start >= CHUNK_IMAGES || performance.now() - chunk.since > CHUNK_MS;
      if (!isStillWanted() || (end < missing.length && !isChunkFull)) continue;
      await store.add(images.keysOf(missing.subarray(chunk.start, end)), stackRows(chunk.batches));
      chunk = chunkFrom(end);
      job.report(before + end, total);
    }
  } finally {
    model.stop();
  }
}
