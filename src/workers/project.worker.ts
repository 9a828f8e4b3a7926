import type { Manifest } from '../formats/backup.ts';
import type { Finding } from '../project/library/device-test.ts';
import type { BackupOptions } from '../project/library/backups.ts';
import type { Change } from '../project/core/running-job.ts';
import type { Machine } from '../project/core/machine.ts';
import type { Project } from '../project/library/opening.ts';
import { createProject, deleteProject, listProjects } from '../project/library/project-list.ts';
import { storeBackupFolder, storedBackupFolder } from '../storage/backup-folder.ts';
import { storedProjects } from '../storage/projects.ts';
import { lockProject, type ProjectLock } from '../storage/tab-lock.ts';
import { listUnfinished } from '../storage/unfinished.ts';
import type { MachineOptions } from './machine.ts';
import type * as Work from './project-work.ts';
import { answer } from './spawn.ts';

export type Notice = Change | 'taken' | 'dead';

interface Open {
  id: string;
  project: Project;
  work: typeof Work;
  lock: ProjectLock;
  notify: (notice: Notice) => void;
}

const work = () => import('./project-work.ts');
let machine: Machine | undefined;
let open: Open | undefined;

function close(): void {
  open?.project.close();
  open?.lock.release();
  open = undefined;
}

function stillOpen(id: string): Open {
  if (open?.id !== id) throw new Error('The project is no longer open in this tab.');
  return open;
}

function lock(id: string, takeOver: boolean, notify: Open['notify']): Promise<ProjectLock | undefined> {
  function onLost() {
    if (open?.id !== id) return;
    close();
    notify('taken');
  }
  return lockProject(id, { takeOver, onLost });
}

const api = {
  listProjects,
  createProject,
  storedBackupFolder,
  storeBackupFolder,
  survey: async (...rest: Parameters<typeof Work.survey>) => (await work()).survey(...rest),
  restore: async (...rest: Parameters<typeof Work.restore>) => (await work()).restore(...rest),
  clearUnfinished: async () => ((await listUnfinished()).length > 0 ? (await work()).clearUnfinished() : 0),

  async backUp(
    id: string,
    holds: Manifest['holds'],
    onProgress: BackupOptions['onProgress'],
    deliver: BackupOptions['deliver'],
  ): Promise<void> {
    await (await work()).backUp(id, holds, { onProgress, deliver });
  },

  async recover(id: string): Promise<void> {
    if (open?.id === id) close();
    await (await work()).recover(id);
  },

  async testDevice(options: MachineOptions, points: number, report: (finding: Finding) => void): Promise<void> {
    const { testDevice, workerMachine } = await work();
    return testDevice((machine ??= workerMachine(options)), points, report);
  },

  async deleteProject(id: string): Promise<void> {
    if (open?.id === id) close();
    const held = await lockProject(id);
    if (!held) throw new Error('This project is open in another tab. Close it there first.');
    await deleteProject(id).finally(() => held.release());
  },

  /** Resolves to false if another tab has the project and `takeOver` is not set. */
  async open(id: string, options: MachineOptions, takeOver: boolean, notify: (notice: Notice) => void) {
    close();
    const loaded = await work();
    if (!(await storedProjects()).includes(id)) throw new Error('This browser has no such project.');
    const held = await lock(id, takeOver, notify);
    if (!held) return false;
    try {
      machine ??= loaded.workerMachine(options);
      const project = await loaded.openProject(id, machine, notify);
      open = { id, project, work: loaded, lock: held, notify };
    } catch (error) {
      held.release();
      throw error;
    }
    return true;
  },

  /** The project has left the screen, so another tab may have it. */
  leave(id: string): void {
    if (open?.id === id) open.lock.leave();
  },

  /** It is back on screen. Resolves to false if another tab has taken it meanwhile. */
  async rejoin(id: string): Promise<boolean> {
    const left = open;
    if (left?.id !== id) return false;
    left.lock.release();
    const held = await lock(id, false, left.notify);
    if (held) left.lock = held;
    else close();
    return !!held;
  },

  command(id: string, name: string, rest: unknown[]): unknown {
    const { project, work } = stillOpen(id);
    return work.runCommand(project, name, rest);
  },

  benchmarkCommand(id: string, name: string, rest: unknown[]): unknown {
    const { project, work } = stillOpen(id);
    return work.runBenchmarkCommand(project, name, rest);
  },
};

export type ProjectWorker = typeof api;
answer(api);
