import { expose } from 'comlink';
import { runCommand } from '../project/commands.ts';
import { testDevice, type Finding } from '../project/device-test.ts';
import { survey } from '../project/import/survey.ts';
import type { Machine } from '../project/machine.ts';
import type { Project } from '../project/project.ts';
import { createProject, listProjects, openProject } from '../project/shelf.ts';
import { deleteDatabases, storedProjects } from '../storage/database.ts';
import { lockProject } from '../storage/tab-lock.ts';
import { workerMachine, type MachineOptions } from './machine.ts';

export type Notice = 'changed' | 'taken';

let machine: Machine | undefined;
let open: { id: string; project: Project; unlock: () => void } | undefined;

function close(): void {
  open?.project.close();
  open?.unlock();
  open = undefined;
}

const api = {
  listProjects,
  survey,
  createProject,
  testDevice: (options: MachineOptions, points: number, report: (finding: Finding) => void) =>
    testDevice((machine ??= workerMachine(options)), points, report),

  async deleteProject(id: string): Promise<void> {
    if (open?.id === id) close();
    const unlock = await lockProject(id, false, () => undefined);
    if (!unlock) throw new Error('This project is open in another tab. Close it there first.');
    await deleteDatabases(id).finally(unlock);
  },

  /** Resolves to false if another tab has the project and `takeOver` is not set. */
  async open(id: string, options: MachineOptions, takeOver: boolean, notify: (notice: Notice) => void) {
    close();
    if (!(await storedProjects()).includes(id)) throw new Error('This browser has no such project.');
    const unlock = await lockProject(id, takeOver, () => {
      close();
      notify('taken');
    });
    if (!unlock) return false;
    try {
      machine ??= workerMachine(options);
      open = { id, project: await openProject(id, machine, () => notify('changed')), unlock };
    } catch (error) {
      unlock();
      throw error;
    }
    return true;
  },

  command(id: string, name: string, rest: unknown[]): unknown {
    if (open?.id !== id) throw new Error('The project is no longer open in this tab.');
    return runCommand(open.project, name, rest);
  },
};

export type ProjectWorker = typeof api;
expose(api);
