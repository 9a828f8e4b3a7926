import type { ProjectStorage } from '../../storage/project-storage.ts';
import type { Applied, Attachment, SortSettings } from '../../storage/schema.ts';
import type { CoreParts } from '../core/parts.ts';
import { ProjectSettings } from '../core/settings.ts';
import type { ImportParts, ImportTarget } from '../import/parts.ts';
import { emptyQueue } from '../import/queue.ts';
import { Classifiers } from './classifier/classifiers.ts';
import { predictIfDue } from './classifier/predicting.ts';
import { applyFeatures } from './exchange/feature-import.ts';
import { typeOlderTables } from './exchange/older-tables.ts';
import { applyTable } from './exchange/table-import.ts';
import { applyTree } from './exchange/tree-import.ts';
import { startEmbedding } from './features/embedding.ts';
import { Features } from './features/features.ts';
import { Models } from './features/models.ts';
import { SortJournal } from './journal.ts';
import { keysAmong } from './labels/subjects.ts';
import { Taxonomy } from './labels/taxa.ts';
import { ClickLearning } from './loop/click-learning.ts';
import { Rounds } from './loop/rounds.ts';
import { unlistLostNetworks } from './network/keeping.ts';
import { resumeNetwork } from './network/training.ts';
import type { SortParts } from './parts.ts';

export interface SortProject extends SortParts, Pick<ImportParts, 'importQueue' | 'importTarget'> {
  readonly kind: 'sort';
  afterChange(): void;
  close(): void;
}

const APPLY: Record<
  Attachment['kind'],
  (parts: SortParts, ...rest: Parameters<ImportTarget['attach']>) => Promise<Applied>
> = { table: applyTable, tree: applyTree, features: applyFeatures };

function importTargetOf(parts: SortParts): ImportTarget {
  const { journal } = parts;
  return {
    takesIds: true,
    countAwaited: () => journal.countAwaited(),
    awaitedKeys: () => new Set([...journal.awaitedKeys(), ...keysAmong(parts.team.votes.keys())]),
    imagesAdded: () => journal.imagesAdded(),
    async attach(attachment, step, mayPutOff) {
      // What the log says of images that have just come is there before any table is weighed against it.
      await journal.takeInAwaited();
      return APPLY[attachment.kind](parts, attachment, step, mayPutOff);
    },
    async carryOn() {
      await journal.takeInAwaited();
      startEmbedding(parts);
      await resumeNetwork(parts);
    },
  };
}

/** Makes the parts, and connects those that must hear of each other. */
export async function openSortProject(
  core: CoreParts,
  stored: SortSettings,
  storage: ProjectStorage,
): Promise<SortProject> {
  const { images, machine, jobs, changed } = core;
  const stores = storage.sort;
  const settings = new ProjectSettings(stored, storage.settings, changed);
  const taxonomy = await Taxonomy.open(stores.taxa);
  const listeners = { changed, deciding: () => learning.makeWay() };
  const journal = new SortJournal(images, storage.log, stored.device, listeners, (label) => taxonomy.detailsOf(label));
  const features = new Features({ images, machine, settings }, stores.features, () => learning.forget());
  const learning: ClickLearning = new ClickLearning({ images, machine, jobs, changed, settings, journal, features });
  const parts: SortParts = {
    ...core,
    settings,
    journal,
    features,
    learning,
    models: new Models(machine, stores.models),
    networkRuns: stores.networkRuns,
    classifiers: new Classifiers(stores.classifiers),
    rounds: new Rounds(images, stores),
    metadata: stores.metadata,
    taxonomy,
    comparison: stores.comparison,
  };
  if (stored.hasUntypedSources) {
    await typeOlderTables(parts, storage.log);
    await settings.change({ hasUntypedSources: undefined });
  }
  await unlistLostNetworks(parts);
  await Promise.all([journal.load(), features.reopen()]);

  settings.onChange(async (before) => {
    const isReplaced = await features.followSettings(before);
    // A running job stops when its features are replaced.
    if (isReplaced && jobs.has('embed')) startEmbedding(parts);
  });
  return {
    ...parts,
    kind: 'sort',
    importQueue: emptyQueue(),
    importTarget: importTargetOf(parts),
    afterChange() {
      predictIfDue(parts);
      void learning.catchUp();
    },
    close() {
      learning.close();
      features.space.release();
      jobs.close();
      storage.close();
    },
  };
}
