import { nanoid } from 'nanoid';
import { Database } from '../../storage/database.ts';
import { ImageStore } from '../../storage/image-store.ts';
import { Mirror } from '../../storage/mirror.ts';
import { resumeWork } from '../import/importing.ts';
import type { Machine } from '../core/machine.ts';
import { MatchProject } from '../match/match-project.ts';
import type { Project } from '../project.ts';
import { SortProject } from '../sort/sort-project.ts';

/** Opening makes this the one writer, and resumes the project's work. */
export async function openProject(
  id: string,
  machine: Machine,
  changed: () => void = () => undefined,
): Promise<Project> {
  const decisions = await Database.open(id, 'decisions');
  const database = await Database.open(id, 'images');
  const token = nanoid();
  await Promise.all([decisions.claim(token), database.claim(token)]);
  const settings = await decisions.read.get('settings', 'project');
  if (!settings) throw new Error('The browser has lost this project’s decisions. Recover them from the first screen.');

  const parts = { decisions, database, images: await ImageStore.open(database), machine, changed };
  const project = settings.kind === 'sort' ? new SortProject(settings, parts) : new MatchProject(settings, parts);
  for (const file of await decisions.read.getAll('proposals')) project.team.merge(file);
  await project.load();
  await resumeWork(project);
  // Only a project that has opened may hold the file.
  decisions.mirror = new Mirror(id);
  void decisions.mirror.catchUp(decisions.untyped);
  return project;
}
