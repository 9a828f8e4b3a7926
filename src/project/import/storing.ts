import { sum } from 'd3-array';
import { HUGE_PIXELS } from '../../images/header.ts';
import type { WasDropped } from '../../storage/image-store.ts';
import type { PendingImport } from '../../storage/schema.ts';
import type { Job } from '../core/jobs.ts';
import { FoundElsewhere } from './found-elsewhere.ts';
import type { Identifier } from './identity.ts';
import { MOST_OBJECTS, unusable } from './listing.ts';
import type { ImportParts } from './parts.ts';
import type { Incoming, Source } from './queue.ts';
import { BUNDLE_BYTES, BUNDLE_IMAGES, inBundles, readFiles, type Reading } from './reading.ts';
import { stretchFinder } from './stretching.ts';
import { triage, type Intake } from './triage.ts';

/** Roughly what a preview and its thumbnail take. */
const PREVIEW_BYTES = 1e6;

type Ids = Map<Incoming, string[]>;

/** What the sources of one drop share. */
export interface Drop {
  ids: Ids;
  identifier: Identifier;
  hasAttachments: boolean;
}

/** The files to read together, and how many are done after them. A file comes once for each id that a table gives it. */
function* batchesOf(files: Incoming[], first: number, ids: Ids): Generator<{ batch: Incoming[]; done: number }> {
  let batch: Incoming[] = [];
  let bytes = 0;
  for (let at = first; at < files.length; at++) {
    const file = files[at];
    batch.push(...(ids.get(file)?.map((id) => ({ ...file, id, isFromTable: id !== file.id })) ?? [file]));
    bytes += file.size;
    // A bundle holds the images of one source.
    if (batch.length >= BUNDLE_IMAGES || bytes >= BUNDLE_BYTES || files.at(at + 1)?.source !== file.source) {
      yield { batch, done: at + 1 };
      batch = [];
      bytes = 0;
    }
  }
}

const isHuge = (reading: Reading) => 'header' in reading && reading.header.width * reading.header.height > HUGE_PIXELS;

async function storeBundle(parts: ImportParts, readings: Reading[], progress: PendingImport, intake: Intake) {
  // Only an image of very many pixels can take the tab's memory.
  const huge = readings.find(isHuge);
  const sortOut = () => triage(parts, readings, intake);
  const found = await (huge ? parts.imports.guarded(huge, sortOut) : sortOut());
  await parts.images.add({ ...found, progress });
  parts.importTarget.imagesAdded?.();
}

function withinLimit(files: Incoming[], { source, done }: PendingImport, stored: number): Incoming[] {
  if (stored + files.length - done <= MOST_OBJECTS) return files;
  const reason = `Its ${files.length} files would pass the limit of ${MOST_OBJECTS / 1e6} million objects a project`;
  return [unusable({ source, path: source }, reason)];
}

/** Notes which objects the files turn out to be, so that a table beside them finds those, whatever they are called here. */
function trackFiles({ images }: ImportParts, files: Incoming[]): Intake['onKnown'] {
  const first = images.count;
  const known = new Map<string, string[]>();
  const sources = new Set(files.map(({ source }) => source));
  const wasDropped: WasDropped = (file, source) => {
    if (file.image >= first && (source ? file.source === source : sources.has(file.source))) return true;
    const holders = known.get(`${images.describe(file.image).key} ${file.path}`);
    return !!holders && (!source || holders.includes(source));
  };
  for (const source of sources) images.dropped.set(source, wasDropped);
  return (source, key, path) => known.set(`${key} ${path}`, [...(known.get(`${key} ${path}`) ?? []), source]);
}

/** Stores the images of one source, from where its import last stopped. */
export async function storeImages(parts: ImportParts, source: Source, listed: Incoming[], drop: Drop, job: Job) {
  const { ids, identifier, hasAttachments } = drop;
  const files = withinLimit(listed, source.progress, parts.images.count);
  const total = files.length;
  const largest = parts.importTarget.linkOriginal ? PREVIEW_BYTES : Infinity;
  const megabytes = Math.ceil(sum(files, ({ size }) => Math.min(size, largest)) / 1e6);
  job.describe(`${source.progress.source || 'Files'}, needs about ${megabytes.toLocaleString('en')} MB`);
  job.report(source.progress.done, total);

  const isTracked = hasAttachments && source.progress.done === 0;
  const elsewhere = new FoundElsewhere();
  const intake: Intake = {
    identifier,
    onElsewhere: (own, holder) => elsewhere.add(own, holder),
    newIds: new Map(),
    onKnown: isTracked ? trackFiles(parts, files) : () => undefined,
  };

  async function store(readings: Reading[], done: number) {
    const progress = { ...source.progress, done, total };
    await storeBundle(parts, readings, progress, intake);
    source.progress = progress;
    job.report(done, total);
  }

  const findStretches = stretchFinder(parts, files);
  // One bundle is decoded and stored while the next is read.
  let storing = Promise.resolve();
  for (const { batch, done } of batchesOf(files, source.progress.done, ids)) {
    const [readings] = await Promise.all([readFiles(batch), storing]);
    const bundles = inBundles(readings);
    for (const bundle of bundles) {
      await storing;
      await job.checkpoint();
      await findStretches(bundle);
      // A file is done only with its last page, so an import that stops within a stack reads it again.
      storing = store(bundle, bundle === bundles.at(-1) ? done : source.progress.done);
      // A failure surfaces where `storing` is next awaited.
      storing.catch(() => undefined);
    }
  }
  await storing;
  await parts.images.giveIds(intake.newIds);
  // Only in Sort is a source a sample.
  if (parts.importTarget.takesIds) await elsewhere.report(parts.imports);
}
