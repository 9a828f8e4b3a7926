import { drawPlankton } from '../images/drawn-plankton.ts';
import type { Settings } from '../storage/schema.ts';
import { fullTileLength, imageDetails, listClusters, listImages, openCluster, thumbnails } from './browsing.ts';
import { cluster, nextClusterSettings } from './clustering.ts';
import * as editing from './editing.ts';
import { chooseRecipe } from './embedding.ts';
import { exportLabels } from './exporting.ts';
import { cacheFiles, offerCache } from './feature-cache.ts';
import { adoptFolders, listFolders } from './folder-labels.ts';
import { growPage, judgePage, rankAgain, setPageByPage, stopGrowing } from './growing.ts';
import { forgetImport, gatherFiles, importFiles, importReport } from './importing.ts';
import * as inspection from './inspection.ts';
import type { JobKind } from './jobs.ts';
import { overview, progressCurve } from './overview.ts';
import type { Project } from './project.ts';
import { approve, nextCandidate, passOver } from './validating.ts';

async function importSample(project: Project): Promise<void> {
  const files = (await drawPlankton()).map(({ name, file }) => ({ path: `sample/${name}`, file }));
  gatherFiles(project, files);
  await importFiles(project);
}

/** Everything that a screen, a test or a benchmark can ask of an open project. */
export const commands = {
  ...{ gatherFiles, importFiles, importSample, importReport, forgetImport, listFolders, adoptFolders, chooseRecipe },
  ...{ cluster, nextClusterSettings, nextCandidate, approve, passOver },
  ...{ growPage, judgePage, setPageByPage, rankAgain, stopGrowing },
  ...{ overview, progressCurve, listImages, listClusters, openCluster, thumbnails, imageDetails, fullTileLength },
  ...{ exportLabels, cacheFiles, offerCache },
  ...editing,
  ...inspection,
  configure: (project: Project, change: Partial<Pick<Settings, 'name' | 'seed' | 'dimensions'>>) =>
    project.configure(change),
  computePath: async ({ machine }: Project) => (await machine.compute()).path,
  pause: ({ jobs }: Project, kind: JobKind) => jobs.pause(kind),
  resume: ({ jobs }: Project, kind: JobKind) => jobs.resume(kind),
  finished: ({ jobs }: Project, ...kinds: JobKind[]) => jobs.finished(...kinds),
};

/** The commands as seen from another thread: bound to the open project, and asynchronous. */
export type Commands = {
  [Name in keyof typeof commands]: (typeof commands)[Name] extends (
    project: Project,
    ...rest: infer Rest
  ) => infer Result
    ? (...rest: Rest) => Promise<Awaited<Result>>
    : never;
};
