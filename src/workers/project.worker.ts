import type { Finding } from '../project/device-test.ts';
import type { Machine } from '../project/machine.ts';
import type { Project } from '../project/project.ts';
import { createProject, deleteProject, listProjects } from '../project/shelf.ts';
import { storedProjects } from '../storage/database.ts';
import { lockProject } from '../storage/tab-lock.ts';
import type { MachineOptions } from './machine.ts';
import type * as Work from './project-work.ts';
import { answer } from './spawn.ts';

export type Notice = 'changed' | 'taken' | 'dead';

const work = () => import('./project-work.ts');
let machine: Machine | undefined;
let open: { id: string; project: Project; run: typeof Work.runCommand; unlock: () => void } | undefined;

function close(): void {
  open?.project.close();
  open?.unlock();
  open = undefined;
}

const api = {
  listProjects,
  createProject,
  survey: async (...rest: Parameters<typeof Work.survey>) => (await work()).survey(...rest),
  backUp: async (...rest: Parameters<typeof Work.backUp>) => (await work()).backUp(...rest),
  restore: async (...rest: Parameters<typeof Work.restore>) => (await work()).restore(...rest),
  recover: async (id: string) => (await work()).recover(id),

  async testDevice(options: MachineOptions, points: number, report: (finding: Finding) => void): Promise<void> {
    const { testDevice, workerMachine } = await work();
    return testDevice((machine ??= workerMachine(options)), points, report);
  },

  async deleteProject(id: string): Promise<void> {
    if (open?.id === id) close();
    const unlock = await lockProject(id, false, () => undefined);
    if (!unlock) throw new Error('This project is open in another tab. Close it there first.');
    await deleteProject(id).finally(unlock);
  },

  /** Resolves to false if another tab has the project and `takeOver` is not set. */
  async open(id: string, options: MachineOptions, takeOver: boolean, notify: (notice: Notice) => void) {
    close();
    const { openProject, runCommand, workerMachine } = await work();
    if (!(await storedProjects()).includes(id)) throw new Error('This browser has no such project.');
    const unlock = await lockProject(id, takeOver, () => {
      close();
      notify('taken');
    });
    if (!unlock) return false;
    try {
      machine ??= workerMachine(options);
      open = { id, project: await openProject(id, machine, () => notify('changed')), run: runCommand, unlock };
    } catch (error) {
      unlock();
      throw error;
    }
    return true;
  },

  command(id: string, name: string, rest: unknown[]): unknown {
    if (open?.id !== id) throw new Error('The project is no longer open in this tab.');
    return open.run(open.project, name, rest);
  },
};

export type ProjectWorker = typeof api;
answer(api);
