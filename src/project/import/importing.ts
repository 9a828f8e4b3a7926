import { sum } from 'd3-array';
import type { PendingImport, Skipped } from '../../storage/schema.ts';
import type { Job } from '../jobs.ts';
import type { Project } from '../project.ts';
import { applyAttachments, keepAttachments, keyOf } from './attaching.ts';
import { sift } from './batch.ts';
import { contentsOf } from './contents.ts';
import { MOST_OBJECTS, unusable } from './listing.ts';
import { idsOf } from './naming.ts';
import { sourcesOf, type Dropped, type Incoming, type Source } from './queue.ts';
import { PACK_BYTES, PACK_IMAGES, partsOf, readFiles } from './reading.ts';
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
  /** Tables, features and trees with objects that have no image here, and the first of those. */
  unmatched: { key: [source: string, path: string]; objects: number; ids: string[] }[];
}

/** Takes a part of a drop. Posting thousands of files in one message would freeze the page. */
export function gatherFiles(project: Project, files: Dropped[]): void {
  project.importQueue.gathering.push(...files);
}

export const surveyFiles = ({ importQueue }: Project) => survey(importQueue.gathering);
export const discardFiles = ({ importQueue }: Project): void => void importQueue.gathering.splice(0);

/** Imports what was gathered, then starts whatever work the new images need. `encoding` is that of its tables. */
export async function importFiles(project: Project, encoding?: string): Promise<void> {
  const queue = project.importQueue;
  const sources = sourcesOf(queue.gathering.splice(0), encoding);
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
  for (const progress of await database.read.getAll('imports')) {
    const [content] = await database.getMany('archives', [progress.id]);
    if (content) importQueue.waiting.push({ progress, content });
  }
  const unapplied = (await database.read.getAll('attachments')).some(({ among }) => among !== images.count);
  if (importQueue.waiting.length > 0 || unapplied) startImport(project);
  else await project.carryOn();
}

async function interruptedImports({ database, importQueue }: Project): Promise<PendingImport[]> {
  const waiting = importQueue.waiting.map(({ progress }) => progress.id);
  return (await database.read.getAll('imports')).filter(({ id }) => !waiting.includes(id));
}

export async function importReport(project: Project): Promise<ImportReport> {
  const { read } = project.database;
  return {
    skipped: await read.getAll('skipped'),
    alreadyThere: project.importQueue.alreadyThere,
    interrupted: await interruptedImports(project),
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
function forgetSkipped({ database }: Project, files: Incoming[]): Promise<void> {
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
      const { images, attachments, unpacked } = await contentsOf(source);
      if (source.progress.done === 0) await forgetSkipped(project, unpacked);
      await keepAttachments(project, attachments);
      lists.push(images);
    }
    const attachments = project.settings.kind === 'sort' ? await project.database.read.getAll('attachments') : [];
    const ids = await idsOf(lists.flat(), attachments);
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
      storing = sift(project, part).then(async (batch) => {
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
