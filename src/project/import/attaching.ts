import { sort } from 'd3-array';
import { nanoid } from 'nanoid';
import { originOf, type ImportStore } from '../../storage/import-store.ts';
import type { Applied, Attachment, Origin } from '../../storage/schema.ts';
import { messageOf, type Job } from '../core/jobs.ts';
import { afterWaiting, givenUp, settled } from './accounting.ts';
import type { Importing } from './parts.ts';
import { fileKey } from './queue.ts';

/** Those that are kept, less any whose reading was cut short. */
export async function readableAttachments(imports: ImportStore): Promise<Attachment[]> {
  const suspects = new Set((await imports.suspects()).map(fileKey));
  return (await imports.attachments()).filter((attachment) => !suspects.has(fileKey(originOf(attachment))));
}

/**
 * A table that the person drops on its own is meant as a correction. One that lies with its images, or waits
 * for them, may be older than their decisions, as when a backup's folder is dropped again.
 */
export const mayOverrule = ({ withImages, among }: Attachment): boolean => !withImages && among === undefined;

/**
 * Applies tables, features and trees to the images that they speak of. One whose objects are not all here is kept, and
 * applied again to images that come later. Each gets a report of what was not used.
 */
export async function applyAttachments(
  { imports, images, importTarget }: Importing<'imports' | 'images' | 'importTarget'>,
  job: Job,
): Promise<void> {
  const due = (await readableAttachments(imports)).filter(({ among }) => among !== images.count);
  // Tables go first, since they give the ids that the others go by.
  const tables = due.filter(({ kind }) => kind === 'table');
  // What has waited is older than what has just come, and so must not have the last word.
  const oldestFirst = sort(
    tables,
    ({ among }) => among === undefined,
    ({ version }) => version ?? Infinity,
  );
  const others = due.filter(({ kind }) => kind !== 'table');
  const step = nanoid(10);
  const queue = [...oldestFirst, ...others];
  // The loop also reaches those that it puts off.
  for (const [place, attachment] of queue.entries()) {
    const file = originOf(attachment);
    job.describe(`Reading ${file.path}`);
    await job.checkpoint();
    const apply = () =>
      importTarget
        .attach(attachment, step, place < due.length)
        .catch((error): Applied => ({ problems: [messageOf(error)] }));
    const applied = await imports.guarded(file, apply);
    if (applied.isPutOff) {
      queue.push(attachment);
      continue;
    }
    const { missing = [] } = applied;
    const waiting = missing.length > 0 ? { ...attachment, missing, among: images.count } : undefined;
    const earlier = attachment.missing && (await imports.reportDetails(file));
    const rows = earlier && applied.rows ? afterWaiting(earlier.unused, applied.rows) : applied.rows;
    await imports.settleAttachment(file, { ...settled(file, { ...applied, rows }), waiting });
  }
}

/** Its waiting rows are left out. */
export async function stopWaiting({ imports }: Importing<'imports'>, [source, path]: [string, string]): Promise<void> {
  const file: Origin = { source, path };
  const report = await imports.reportOn(file);
  const details = await imports.reportDetails(file);
  if (report?.counts && details) await imports.settleAttachment(file, givenUp(report, details));
  else await imports.forgetAttachment(file);
}
