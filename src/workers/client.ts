import { proxy } from 'comlink';
import pLimit from 'p-limit';
import type { Manifest } from '../formats/backup.ts';
import type { Commands, Kind } from '../project/commands.ts';
import type { Finding } from '../project/library/device-test.ts';
import { IMAGE, isSystem, type Dropped, type ImportOptions } from '../project/import/queue.ts';
import type { BackupOptions } from '../project/library/backups.ts';
import type { MachineOptions } from './machine.ts';
import type { Notice, ProjectWorker } from './project.worker.ts';
import { launch } from './launch.ts';
import { spawn } from './spawn.ts';

let listener: ((notice: Notice) => void) | undefined;
const worker = spawn<ProjectWorker>('project', () => listener?.('dead'), launch);
/** The worker holds one project, so opening two at once would leave it to chance which. */
const inTurn = pLimit(1);

function machineOptions(): MachineOptions {
  const compute = new URLSearchParams(location.search).get('compute')?.toLowerCase();
  const forced = compute === 'gpu' || compute === 'cpu' ? compute : undefined;
  return { models: new URL('models/', document.baseURI).href, forced };
}

export const listProjects = () => worker.call((api) => api.listProjects());

export const testDevice = (points: number, report: (finding: Finding) => void) =>
  worker.call((api) => api.testDevice(machineOptions(), points, proxy(report)));

const MAYBE_FLOWCAM = /_\d{6}(_bin)?\.tiff?$/i;

/** What a drop holds, before there is a project for it. Loose images go only by name, which spares opening them. */
export async function survey(batches: AsyncIterable<Dropped[]> | Iterable<Dropped[]>, options: ImportOptions) {
  const listed: Dropped[] = [];
  for await (const files of batches) {
    // A TIFF may be a FlowCam's collage or mask, which only the worker can tell.
    for (const { path, file } of files)
      listed.push({ path, file: IMAGE.test(path) && !MAYBE_FLOWCAM.test(path) ? undefined : file });
  }
  if (listed.some(({ file }) => file)) return worker.call((api) => api.survey(listed, options));
  const images = listed.filter(({ path }) => !isSystem(path)).length;
  return { ...(await worker.call((api) => api.survey([], options))), images };
}

export const createProject = (name: string, kind: Kind) => worker.call((api) => api.createProject(name, kind));
export const restore = (file: Blob, onProgress: (share: number) => void) =>
  worker.call((api) => api.restore(file, proxy(onProgress)));
export const clearUnfinished = () => worker.call((api) => api.clearUnfinished());
export const recover = (id: string) => inTurn(() => worker.call((api) => api.recover(id)));
export const deleteProject = (id: string) => inTurn(() => worker.call((api) => api.deleteProject(id)));
export const leaveProject = (id: string) => inTurn(() => worker.call((api) => api.leave(id)));
export const rejoinProject = (id: string) => inTurn(() => worker.call((api) => api.rejoin(id)));
export const storedBackupFolder = () => worker.call((api) => api.storedBackupFolder());
export const storeBackupFolder = (folder?: FileSystemDirectoryHandle) =>
  worker.call((api) => api.storeBackupFolder(folder));

export function backUp(id: string, holds: Manifest['holds'], options: Required<BackupOptions>): Promise<void> {
  return worker.call((api) => api.backUp(id, holds, proxy(options.onProgress), proxy(options.deliver)));
}

/** Resolves to false if another tab has the project. */
export function openProject(id: string, takeOver: boolean, notify: (notice: Notice) => void): Promise<boolean> {
  listener = notify;
  return inTurn(() => worker.call((api) => api.open(id, machineOptions(), takeOver, proxy(notify))));
}

/** An object on which any method can be called, and which passes on its name and arguments. */
function forwarding<Methods extends object>(call: (name: string, rest: unknown[]) => Promise<unknown>): Methods {
  return new Proxy({} as Methods, {
    get:
      (_, name: string) =>
      (...rest: unknown[]) =>
        call(name, rest),
  });
}

export function commandsOf(id: string): Commands {
  return forwarding((name, rest) => worker.call((api) => api.command(id, name, rest)));
}

export function benchmarkCommandsOf(id: string): object {
  return forwarding((name, rest) => worker.call((api) => api.benchmarkCommand(id, name, rest)));
}
