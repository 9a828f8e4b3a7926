import { originOf, type ImportStore } from '../../storage/import-store.ts';
import type { Applied, Attachment } from '../../storage/schema.ts';
import { messageOf, type Job } from '../core/jobs.ts';
import type { Importing } from './parts.ts';
import { fileKey } from './queue.ts';

const LISTED_PROBLEMS = 5;

/** Those that are kept, less any whose reading was cut short. */
export async function readableAttachments(imports: ImportStore): Promise<Attachment[]> {
  const suspects = new Set((await imports.suspects()).map(fileKey));
  return (await imports.attachments()).filter((attachment) => !suspects.has(fileKey(originOf(attachment))));
}

/**
 * A table that the person drops on its own is meant to replace what is there. One that lies with its images, or waits
 * for them, may be older than their decisions, as when a backup's folder is dropped again.
 */
export const mayOverrule = ({ withImages, among }: Attachment): boolean => !withImages && among === undefined;

function summarise(problems: string[]): string {
  const listed = problems.slice(0, LISTED_PROBLEMS).join(' ');
  return problems.length > LISTED_PROBLEMS ? `${listed} And ${problems.length - LISTED_PROBLEMS} more.` : listed;
}

/**
 * Applies tables, features and trees to the images that they speak of. One whose objects are not all here is kept, and
 * applied again to images that come later. What could not be used joins the list of skipped files.
 */
export async function applyAttachments(
  { imports, images, importTarget }: Importing<'imports' | 'images' | 'importTarget'>,
  job: Job,
): Promise<void> {
  const due = (await readableAttachments(imports)).filter(({ among }) => among !== images.count);
  // Tables go first, since they give the ids that the others go by.
  const tables = due.filter(({ kind }) => kind === 'table');
  const others = due.filter(({ kind }) => kind !== 'table');
  for (const attachment of [...tables, ...others]) {
    const file = originOf(attachment);
    job.describe(`Reading ${file.path}`);
    await job.checkpoint();
    const apply = () => importTarget.attach(attachment).catch((error): Applied => ({ problems: [messageOf(error)] }));
    const { problems, missing = [] } = await imports.guarded(file, apply);
    const waiting = missing.length > 0 ? { ...attachment, missing, among: images.count } : undefined;
    await imports.settleAttachment(file, summarise(problems), waiting);
  }
}
