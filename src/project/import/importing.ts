import type { Origin } from '../../storage/schema.ts';
import type { Job } from '../core/jobs.ts';
import { applyAttachments, readableAttachments } from './attaching.ts';
import { contentsOf, type Contents } from './contents.ts';
import { Identifier } from './identity.ts';
import { idsOf } from './naming.ts';
import type { Importing, ImportParts } from './parts.ts';
import { sourcesOf, type Dropped, type ImportOptions, type Source } from './queue.ts';
import { interruptedImports } from './report.ts';
import { storeImages } from './storing.ts';
import { survey } from './survey.ts';

// A drop is gathered, shown to the person, and then imported as a job: its images first, then its tables.

/** Zips up to this much are copied first, so that their import outlives a reload. */
const KEPT_ZIP_BYTES = 2e9;

/** Takes a part of a drop. Posting thousands of files in one message would freeze the page. */
export function gatherFiles({ importQueue }: Importing<'importQueue'>, files: Dropped[]): void {
  for (const file of files) importQueue.gathering.push(file);
}

export function surveyFiles(parts: Importing<'importQueue' | 'importTarget' | 'images'>, options?: ImportOptions) {
  return survey(parts.importQueue.gathering, options, parts.importTarget.takesIds ? parts.images : undefined);
}

export function discardFiles({ importQueue }: Importing<'importQueue'>): void {
  importQueue.gathering.length = 0;
}

function withArchives(sources: Source[]) {
  let zipBytes = 0;
  return sources.map(({ progress, content }) => {
    if (!(content instanceof Blob)) return { progress };
    zipBytes += content.size;
    return { progress, archive: zipBytes < KEPT_ZIP_BYTES ? content : undefined };
  });
}

/** Imports what was gathered, then starts whatever work the new images need. */
export async function importFiles(parts: ImportParts, options?: ImportOptions): Promise<void> {
  const { importQueue, imports } = parts;
  const sources = sourcesOf(importQueue.gathering.splice(0), options);
  if (sources.length === 0) throw new Error('There are no images in that. Drop images, a folder of them, or a zip.');
  const names = sources.map(({ progress }) => progress.source);
  const replaced = (await interruptedImports(parts)).filter(({ source }) => names.includes(source));
  await imports.begin(withArchives(sources), replaced);
  importQueue.alreadyThere = 0;
  importQueue.waiting.push(...sources);
  startImport(parts);
}

export function importDrawn(parts: ImportParts, drawn: { name: string; file: Blob }[]): Promise<void> {
  const files = drawn.map(({ name, file }) => ({ path: `sample/${name}`, file }));
  gatherFiles(parts, files);
  return importFiles(parts);
}

/** Picks up the work that was under way when the project last closed, but for what may have crashed it. */
export async function resumeWork(parts: ImportParts): Promise<void> {
  const { imports, importQueue, images } = parts;
  const heldSources = (await imports.suspects()).map(({ source }) => source);
  for (const progress of await interruptedImports(parts)) {
    const content = await imports.archiveOf(progress.id);
    if (content && !heldSources.includes(progress.source))
      importQueue.waiting.push({ progress, content, isResumed: true });
  }
  const hasUnapplied = (await readableAttachments(imports)).some(({ among }) => among !== images.count);
  if (importQueue.waiting.length > 0 || hasUnapplied) startImport(parts);
  else await parts.importTarget.carryOn();
}

/** Reads a suspect file after all. One that was dropped loose, and not kept, then asks to be dropped again. */
export async function retrySuspect(parts: ImportParts, file: Origin): Promise<void> {
  await parts.imports.clearSuspicion(file);
  await resumeWork(parts);
}

/** Gives up a suspect file, and the rest of the import that it came with. */
export async function leaveOutSuspect(parts: Importing<'imports' | 'importQueue'>, file: Origin): Promise<void> {
  const { imports } = parts;
  for (const { id, source } of await interruptedImports(parts)) {
    if (source === file.source) await imports.end(id);
  }
  await imports.forgetAttachment(file);
  await imports.clearSuspicion(file);
}

async function openSource({ imports }: Importing<'imports'>, source: Source) {
  const zips: Origin[] = [];
  const contents = await contentsOf(source, (zip) => zips.push(zip));
  // Storing an image clears its old entry on the list of skipped files. Zips and collages are not stored, so clear theirs here.
  if (source.progress.done === 0) await imports.forgetSkipped([...zips, ...contents.unpacked]);
  return contents;
}

/** Keeps the sources' tables for later, and returns what each holds. */
async function openSources(parts: Importing<'imports'>, sources: Source[]): Promise<Contents[]> {
  const opened = [];
  for (const source of sources) opened.push(await openSource(parts, source));
  // After a reload only zips resume, and the images that came with them are no longer here to see.
  const withImages = opened.some(({ images }) => images.length > 0) || sources.some(({ isResumed }) => isResumed);
  for (const { attachments } of opened) {
    await parts.imports.keepAttachments(attachments.map((attachment) => ({ ...attachment, withImages })));
  }
  return opened;
}

async function runImport(parts: ImportParts, job: Job): Promise<void> {
  const { imports, importTarget } = parts;
  const { waiting } = parts.importQueue;
  job.describe('Looking through the files');
  const opened = await openSources(parts, [...waiting]);
  const tables = importTarget.takesIds ? await readableAttachments(imports) : [];
  const ids = await idsOf(
    imports,
    opened.flatMap(({ images }) => images),
    tables,
  );
  const hasAttachments = opened.some(({ attachments }) => attachments.length > 0);
  const drop = { ids, hasAttachments, identifier: new Identifier(parts) };
  for (const { images } of opened) {
    await storeImages(parts, waiting[0], images, drop, job);
    await imports.end(waiting[0].progress.id);
    waiting.shift();
  }
  // A drop that came meanwhile runs this job again.
  if (waiting.length > 0) return;
  await applyAttachments(parts, job);
  parts.images.dropped.clear();
  await importTarget.carryOn();
}

function startImport(parts: ImportParts): void {
  parts.jobs.start('import', (job) => runImport(parts, job));
}
