import { sum } from 'd3-array';
import type { PendingImport, Skipped } from '../storage/schema.ts';
import { readFiles, sift } from './import-batch.ts';
import { remainingFiles, sourcesOf, type Dropped, type Incoming, type Source } from './import-queue.ts';
import { messageOf, type Job } from './jobs.ts';
import type { Project } from './project.ts';

const PACK_IMAGES = 256;
const PACK_BYTES = 16e6;
/** Roughly what a preview and its thumbnail take. */
const PREVIEW_BYTES = 1e6;
/** Zips up to this much are copied first, so that their import outlives a reload. */
const KEPT_ZIP_BYTES = 2e9;

export interface ImportReport {
  skipped: Skipped[];
  alreadyThere: number;
  /** Imports that a reload cut short, and that need their files again. */
  interrupted: PendingImport[];
}

/** Takes a part of a drop. Posting thousands of files in one message would freeze the page. */
export function gatherFiles(project: Project, files: Dropped[]): void {
  project.importQueue.gathering.push(...files);
}

/** Imports what was gathered, then starts whatever work the new images need. */
export async function importFiles(project: Project): Promise<void> {
  const queue = project.importQueue;
  const dropped = queue.gathering.splice(0);
  const isTable = ({ path, file }: Dropped) => !!project.takeTable && !!file && /(^|\/)[^./][^/]*\.[ct]sv$/i.test(path);
  queue.tables.push(...dropped.filter(isTable));
  const sources = sourcesOf(dropped.filter((file) => !isTable(file)));
  if (sources.length + queue.tables.length === 0)
    throw new Error('There are no images in that. Drop images, a folder of them, or a zip.');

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
  for (const progress of await project.database.read.getAll('imports')) {
    const content = await project.database.read.get('archives', progress.id);
    if (content) project.importQueue.waiting.push({ progress, content });
  }
  if (project.importQueue.waiting.length > 0) startImport(project);
  else await project.carryOn();
}

async function interruptedImports({ database, importQueue }: Project): Promise<PendingImport[]> {
  const waiting = importQueue.waiting.map(({ progress }) => progress.id);
  return (await database.read.getAll('imports')).filter(({ id }) => !waiting.includes(id));
}

export async function importReport(project: Project): Promise<ImportReport> {
  return {
    skipped: await project.database.read.getAll('skipped'),
    alreadyThere: project.importQueue.alreadyThere,
    interrupted: await interruptedImports(project),
  };
}

export function forgetImport({ database }: Project, id: string): Promise<void> {
  return database.write(['imports', 'archives'], (writing) => [
    writing.objectStore('imports').delete(id),
    writing.objectStore('archives').delete(id),
  ]);
}

function startImport(project: Project): void {
  const { waiting } = project.importQueue;
  project.jobs.start('import', async (job) => {
    while (waiting.length > 0) {
      await importSource(project, waiting[0], job);
      await forgetImport(project, waiting[0].progress.id);
      waiting.shift();
    }
    await takeTables(project, project.importQueue.tables.splice(0));
    await project.carryOn();
  });
}

/** Tables come after the images that they speak of. What could not be used joins the list of skipped files. */
async function takeTables(project: Project, tables: Dropped[]): Promise<void> {
  for (const { path, file } of tables) {
    const problems = await project.takeTable!(file!).catch((error: unknown) => [messageOf(error)]);
    const skipped = {
      source: '',
      path,
      reason: problems.slice(0, 5).join(' ') + (problems.length > 5 ? ` And ${problems.length - 5} more.` : ''),
    };
    await project.database.write(['skipped'], (writing) => [
      problems.length > 0
        ? writing.objectStore('skipped').put(skipped, ['', path])
        : writing.objectStore('skipped').delete(['', path]),
    ]);
  }
}

async function* packsOf(files: AsyncIterable<Incoming>): AsyncGenerator<Incoming[]> {
  let pack: Incoming[] = [];
  let bytes = 0;
  for await (const file of files) {
    pack.push(file);
    bytes += file.size;
    if (pack.length < PACK_IMAGES && bytes < PACK_BYTES) continue;
    yield pack;
    [pack, bytes] = [[], 0];
  }
  if (pack.length > 0) yield pack;
}

async function importSource(project: Project, source: Source, job: Job): Promise<void> {
  const { content, progress } = source;
  const largest = project.linkOriginal ? PREVIEW_BYTES : Infinity;
  const bytes = content instanceof Blob ? content.size : sum(content, ({ file }) => Math.min(file?.size ?? 0, largest));
  const megabytes = Math.ceil(bytes / 1e6).toLocaleString('en');
  job.describe(`${progress.source || 'Files'}, needs about ${megabytes} MB`);
  job.report(progress.done, progress.total);

  // One pack is decoded and stored while the next is read.
  let storing = Promise.resolve();
  for await (const pack of packsOf(remainingFiles(source))) {
    const [readings] = await Promise.all([readFiles(pack), storing]);
    await job.checkpoint();
    const { position: done, total } = pack.at(-1);
    storing = sift(project, readings).then(async (batch) => {
      await project.images.add({ ...batch, progress: { ...progress, done, total } });
      source.progress = { ...progress, done, total };
      project.imagesAdded?.();
      job.report(done, total);
    });
    // A failure surfaces where `storing` is next awaited.
    storing.catch(() => undefined);
  }
  await storing;
}
