import type { Attachment, Applied } from '../../storage/schema.ts';
import { messageOf, type Job } from '../jobs.ts';
import type { Project } from '../project.ts';

export const keyOf = ({ source, files }: Attachment): [string, string] => [source, files[0].path];

export function keepAttachments({ database }: Project, attachments: Attachment[]): Promise<void> {
  return database.write(['attachments'], (writing) =>
    attachments.map((attachment) => writing.objectStore('attachments').put(attachment, keyOf(attachment))),
  );
}

export function forgetAttachment({ database }: Project, key: [string, string]): Promise<void> {
  return database.write(['attachments'], (writing) => [writing.objectStore('attachments').delete(key)]);
}

const LISTED = 5;

/**
 * Applies tables, features and trees to the images that they speak of. One whose objects are not all here is kept, and
 * applied again to images that come later. What could not be used joins the list of skipped files.
 */
export async function applyAttachments(project: Project, job: Job): Promise<void> {
  const { database, images } = project;
  const all = await database.read.getAll('attachments');
  // Tables give the ids that the others go by.
  for (const attachment of all.sort((a, b) => +(a.kind !== 'table') - +(b.kind !== 'table'))) {
    if (attachment.among === images.count) continue;
    const key = keyOf(attachment);
    job.describe(`Reading ${key[1]}`);
    await job.checkpoint();
    const { problems, missing = [] }: Applied = await project
      .attach(attachment)
      .catch((error: unknown) => ({ problems: [messageOf(error)] }));
    const more = problems.length > LISTED ? ` And ${problems.length - LISTED} more.` : '';
    const skipped = { source: key[0], path: key[1], reason: problems.slice(0, LISTED).join(' ') + more };
    await database.write(['skipped', 'attachments'], (writing) => [
      problems.length > 0
        ? writing.objectStore('skipped').put(skipped, key)
        : writing.objectStore('skipped').delete(key),
      missing.length > 0
        ? writing.objectStore('attachments').put({ ...attachment, missing, among: images.count }, key)
        : writing.objectStore('attachments').delete(key),
    ]);
  }
}
