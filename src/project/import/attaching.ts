import type { Attachment, Applied, Origin } from '../../storage/schema.ts';
import { messageOf, type Job } from '../core/jobs.ts';
import type { Project } from '../project.ts';
import { clearSuspicion, guarded, listSuspects } from './crash-guard.ts';
import { fileKey } from './queue.ts';

export const keyOf = ({ source, files }: Attachment): [string, string] => [source, files[0].path];
export const originOf = ({ source, files }: Attachment): Origin => ({ source, path: files[0].path });

/** Dropping a file again is asking for it to be read, whatever it did before. */
export async function keepAttachments({ database }: Project, attachments: Attachment[]): Promise<void> {
  await database.write(['attachments'], (writing) =>
    attachments.map((attachment) => writing.objectStore('attachments').put(attachment, keyOf(attachment))),
  );
  await clearSuspicion(database, attachments.map(originOf));
}

/** Those that are kept, less any whose reading was cut short. */
export async function readableAttachments({ database }: Project): Promise<Attachment[]> {
  const suspects = new Set((await listSuspects(database)).map(fileKey));
  const all = await database.read.getAll('attachments');
  return all.filter((attachment) => !suspects.has(fileKey(originOf(attachment))));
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
  const all = await readableAttachments(project);
  // Tables give the ids that the others go by.
  for (const attachment of all.sort((a, b) => +(a.kind !== 'table') - +(b.kind !== 'table'))) {
    if (attachment.among === images.count) continue;
    const key = keyOf(attachment);
    job.describe(`Reading ${key[1]}`);
    await job.checkpoint();
    const { problems, missing = [] }: Applied = await guarded(database, originOf(attachment), () =>
      project.attach(attachment).catch((error: unknown) => ({ problems: [messageOf(error)] })),
    );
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
