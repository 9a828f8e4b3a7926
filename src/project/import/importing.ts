import { sum } from 'd3-array';
import { HUGE_PIXELS } from '../../images/header.ts';
import type { Origin, PendingImport, Skipped } from '../../storage/schema.ts';
import type { Job } from '../core/jobs.ts';
import type { Project } from '../project.ts';
import { applyAttachments, forgetAttachment, keepAttachments, keyOf, readableAttachments } from './attaching.ts';
import { sift } from './batch.ts';
import { contentsOf } from './contents.ts';
import { clearSuspicion, guarded, isNote, listSuspects } from './crash-guard.ts';
import { MOST_OBJECTS, unusable } from './listing.ts';
import { idsOf } from './naming.ts';
import { sourcesOf, type Dropped, type Encodings, type Incoming, type Source } from './queue.ts';
import { PACK_BYTES, PACK_IMAGES, partsOf, readFiles, type Reading } from './reading.ts';
import { stretchFinder } from './stretching.ts';
import { survey } from './survey.ts';

/** Roughly what a preview and its thumbnail take. */
const PREVIEW_BYTES = 1e6;
/** Zips up to this much are copied first, so that their import outlives a reload. */
const KEPT_ZIP_BYTES = 2e9;
const SHOWN_MISSING = 1000;

export interface ImportReport {
  skipped: Skipped[];
  alreadyThere: number;
  /** Imports that a reload cut short, and that need their files again. */
  interrupted: PendingImport[];
  /** Files whose reading was cut short, perhaps by a crash that they caused. */
  suspects: Origin[];
  /** How many images the decisions speak of that are not here. */
  awaited: number;
  /** Tables, features and trees with objects that have no image here, and the first of those. */
  unmatched: { key: [source: string, path: string]; objects: number; ids: string[] }[];
}

/** Takes a part of a drop. Posting thousands of files in one message would freeze the page. */
export function gatherFiles(project: Project, files: Dropped[]): void {
  project.importQueue.gathering.push(...files);
}

export const surveyFiles = ({ importQueue }: Project, encodings?: Encodings) =>
  survey(importQueue.gathering, encodings);
export const discardFiles = ({ importQueue }: Project): void => void importQueue.gathering.splice(0);

/** Imports what was gathered, then starts whatever work the new images need. */
export async function importFiles(project: Project, encodings?: Encodings): Promise<void> {
  const queue = project.importQueue;
  const sources = sourcesOf(queue.gathering.splice(0), encodings);
  if (sources.length === 0) throw new Error('There are no images in that. Drop images, a folder of them, or a zip.');
  const names = sources.map(({ progress }) => progress.source);
  const replaced = (await interruptedImports(project)).filter(({ source }) => names.includes(source));
  let room = KEPT_ZIP_BYTES;
  await project.database.write(['imports', 'archives'], (writing) => [
    ...replaced.map(({ id }) => writing.objectStore('imports').delete(id)),
    ...sources.flatMap(({ progress, content }) => [
      writing.objectStore('imports').put(progress, progress.id),
      ...(content instanceof Blob && (room -= content.size) > 0
        ? [writing.objectStore('archives').put(content, progress.id)]
        : []),
    ]),
  ]);
  queue.alreadyThere = 0;
  queue.waiting.push(...sources);
  startImport(project);
}

export function importDrawn(project: Project, drawn: { name: string; file: Blob }[]): Promise<void> {
  gatherFiles(
    project,
    drawn.map(({ name, file }) => ({ path: `sample/${name}`, file })),
  );
  return importFiles(project);
}

/** Picks up the work that was under way when the project last closed. */
export async function resumeWork(project: Project): Promise<void> {
  const { database, importQueue, images } = project;
  const suspects = await listSuspects(database);
  for (const progress of await interruptedImports(project)) {
    if (suspects.some(({ source }) => source === progress.source)) continue;
    const [content] = await database.getMany('archives', [progress.id]);
    if (content) importQueue.waiting.push({ progress, content });
  }
  const unapplied = (await readableAttachments(project)).some(({ among }) => among !== images.count);
  if (importQueue.waiting.length > 0 || unapplied) startImport(project);
  else await project.carryOn();
}

/** Reads a suspect file after all. One that was dropped loose, and not kept, then asks to be dropped again. */
export async function retrySuspect(project: Project, file: Origin): Promise<void> {
  await clearSuspicion(project.database, [file]);
  await resumeWork(project);
}

/** Gives up a suspect file, and the rest of the import that it came with. */
export async function leaveOutSuspect(project: Project, file: Origin): Promise<void> {
  for (const { id, source } of await interruptedImports(project))
    if (source === file.source) await forgetImport(project, id);
  await forgetAttachment(project, [file.source, file.path]);
  await clearSuspicion(project.database, [file]);
}

async function interruptedImports({ database, importQueue }: Project): Promise<PendingImport[]> {
  const waiting = importQueue.waiting.map(({ progress }) => progress.id);
  return (await database.read.getAll('imports')).filter((pending) => !isNote(pending) && !waiting.includes(pending.id));
}

export async function importReport(project: Project): Promise<ImportReport> {
  const { read } = project.database;
  const isImporting = project.jobs.has('import');
  // A file that is being read at this moment has a note too.
  const suspects = isImporting ? [] : await listSuspects(project.database);
  const interrupted = await interruptedImports(project);
  return {
    skipped: await read.getAll('skipped'),
    alreadyThere: project.importQueue.alreadyThere,
    interrupted: interrupted.filter(({ source }) => !suspects.some((suspect) => suspect.source === source)),
    suspects,
    awaited: isImporting ? 0 : project.countAwaited(),
    unmatched: (await read.getAll('attachments')).flatMap(({ missing, ...attachment }) =>
      missing
        ? { key: keyOf(attachment), objects: missing.length, ids: missing.slice(0, SHOWN_MISSING).map(([id]) => id) }
        : [],
    ),
  };
}

export function forgetImport({ database }: Project, id: string): Promise<void> {
  return database.write(['imports', 'archives'], (writing) => [
    writing.objectStore('imports').delete(id),
    writing.objectStore('archives').delete(id),
  ]);
}

/** A file that is unpacked never becomes an image, which is what takes other files off the list of skipped ones. */
function forgetSkipped({ database }: Project, files: Origin[]): Promise<void> {
  return database.write(['skipped'], (writing) =>
    files.map(({ source, path }) => writing.objectStore('skipped').delete([source, path])),
  );
}

function startImport(project: Project): void {
  const { waiting } = project.importQueue;
  project.jobs.start('import', async (job) => {
    job.describe('Looking through the files');
    const lists: Incoming[][] = [];
    for (const source of [...waiting]) {
      const zips: Origin[] = [];
      const { images, attachments, unpacked } = await contentsOf(source, (zip) => zips.push(zip));
      if (source.progress.done === 0) await forgetSkipped(project, [...zips, ...unpacked]);
      await keepAttachments(project, attachments);
      lists.push(images);
    }
    const attachments = project.settings.kind === 'sort' ? await readableAttachments(project) : [];
    const ids = await idsOf(project.database, lists.flat(), attachments);
    for (const files of lists) {
      await importSource(project, waiting[0], files, ids, job);
      await forgetImport(project, waiting[0].progress.id);
      waiting.shift();
    }
    if (waiting.length > 0) return;
    await applyAttachments(project, job);
    await project.carryOn();
  });
}

/** Each pack, and how many of the files are done once it is. */
function* packsOf(files: Incoming[], first: number, ids: Map<Incoming, string[]>): Generator<[Incoming[], number]> {
  let pack: Incoming[] = [];
  let bytes = 0;
  for (let next = first; next < files.length;) {
    const file = files[next++];
    pack.push(...(ids.get(file)?.map((id) => ({ ...file, id })) ?? [file]));
    bytes += file.size;
    if (pack.length < PACK_IMAGES && bytes < PACK_BYTES && next < files.length) continue;
    yield [pack, next];
    [pack, bytes] = [[], 0];
  }
}

/** Only an image of very many pixels can take the tab's memory. */
function siftWithCare(project: Project, readings: Reading[]): ReturnType<typeof sift> {
  const huge = readings.find(
    (reading) => 'header' in reading && reading.header.width * reading.header.height > HUGE_PIXELS,
  );
  return huge ? guarded(project.database, huge, () => sift(project, readings)) : sift(project, readings);
}

async function importSource(
  project: Project,
  source: Source,
  files: Incoming[],
  ids: Map<Incoming, string[]>,
  job: Job,
) {
  const { progress } = source;
  if (project.images.count + files.length - progress.done > MOST_OBJECTS) {
    const reason = `Its ${files.length} files would pass the limit of ${MOST_OBJECTS / 1e6} million objects a project`;
    files = [unusable({ source: progress.source, path: progress.source }, reason)];
  }
  const largest = project.linkOriginal ? PREVIEW_BYTES : Infinity;
  const megabytes = Math.ceil(sum(files, ({ size }) => Math.min(size, largest)) / 1e6).toLocaleString('en');
  job.describe(`${progress.source || 'Files'}, needs about ${megabytes} MB`);
  const total = files.length;
  job.report(progress.done, total);

  const findStretches = stretchFinder(project, files);
  // One pack is decoded and stored while the next is read.
  let storing = Promise.resolve();
  for (const [pack, doneAfter] of packsOf(files, progress.done, ids)) {
    const [readings] = await Promise.all([readFiles(pack), storing]);
    const parts = partsOf(readings);
    for (const part of parts) {
      await storing;
      await job.checkpoint();
      await findStretches(part);
      // A file is done only with its last page, so an import that stops within a stack reads it again.
      const done = part === parts.at(-1) ? doneAfter : source.progress.done;
      storing = siftWithCare(project, part).then(async (batch) => {
        await project.images.add({ ...batch, progress: { ...progress, done, total } });
        source.progress = { ...progress, done, total };
        project.imagesAdded?.();
        job.report(done, total);
      });
      // A failure surfaces where `storing` is next awaited.
      storing.catch(() => undefined);
    }
  }
  await storing;
}
