import { openStorage } from '../../storage/project-storage.ts';
import { Jobs } from '../core/jobs.ts';
import type { Machine } from '../core/machine.ts';
import type { CoreParts } from '../core/parts.ts';
import type { Change } from '../core/running-job.ts';
import { Team } from '../core/team.ts';
import { resumeWork } from '../import/importing.ts';
import { openMatchProject, type MatchProject } from '../match/match-project.ts';
import { openSortProject, type SortProject } from '../sort/sort-project.ts';

export type Project = SortProject | MatchProject;

/** Opening makes this the one writer, and resumes the project's work. */
export async function openProject(
  id: string,
  machine: Machine,
  notify: (change: Change) => void = () => undefined,
): Promise<Project> {
  const storage = await openStorage(id);
  const settings = await storage.settings.get();
  if (!settings) {
    storage.close();
    throw new Error('The browser has lost this project’s decisions. Recover them from the first screen.');
  }

  let project: Project | undefined = undefined;
  function changed(change: Change = 'changed') {
    project?.afterChange?.();
    notify(change);
  }
  const core: CoreParts = {
    images: storage.images,
    imports: storage.imports,
    latestBackup: storage.latestBackup,
    team: new Team(await storage.answerFiles.values(), storage.answerFiles),
    jobs: new Jobs(changed),
    machine,
    changed,
  };
  project = await (settings.kind === 'sort'
    ? openSortProject(core, settings, storage)
    : openMatchProject(core, settings, storage));
  await resumeWork(project);
  storage.startMirror();
  changed();
  return project;
}
