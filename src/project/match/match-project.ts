import { photosIn } from '../../matching/decisions.ts';
import type { ProjectStorage } from '../../storage/project-storage.ts';
import type { MatchSettings } from '../../storage/schema.ts';
import type { CoreParts } from '../core/parts.ts';
import { ProjectSettings } from '../core/settings.ts';
import type { ImportTarget } from '../import/parts.ts';
import { emptyQueue, type ImportQueue } from '../import/queue.ts';
import { CurrentIdentities } from './catalogue/current-identities.ts';
import { Origins } from './catalogue/origins.ts';
import { imageOf } from './crops/crop.ts';
import { Crops } from './crops/crops.ts';
import { keepDetails } from './crops/details.ts';
import { FinderState } from './crops/finder-state.ts';
import { startFinding } from './crops/finding.ts';
import { Pixels } from './crops/pixels.ts';
import { seenBefore } from './crops/seen-boxes.ts';
import { Sharpness } from './crops/sharpness.ts';
import { takeTable } from './exchange/tables/importing.ts';
import { Desk } from './identify/desk.ts';
import { unlistLostDescriptors } from './improving/descriptor-files.ts';
import { startImproving } from './improving/improving.ts';
import { openJournal } from './journal.ts';
import type { Match, MatchParts } from './parts.ts';
import { startMatching } from './search/matching.ts';
import { burstPass } from './search/passes.ts';
import { Rankings } from './search/rankings.ts';
import { SearchLog } from './search/search-log.ts';

export interface MatchProject extends MatchParts {
  readonly kind: 'match';
  readonly importQueue: ImportQueue;
  readonly importTarget: ImportTarget;
  afterChange?(): void;
  close(): void;
}

function countAwaited({ journal, images }: Match<'journal' | 'images'>): number {
  const changes = journal.history.standing().flatMap((decision) => decision.changes);
  const named = new Set(changes.flatMap(photosIn));
  return [...named].filter((photo) => imageOf(images, photo) === undefined).length;
}

function importTargetOf(parts: MatchParts): ImportTarget {
  return {
    takesIds: false,
    async attach(attachment, step) {
      if (attachment.kind !== 'table') throw new Error('Features and trees are for sorting, and this project matches.');
      return takeTable(parts, attachment, step);
    },
    carryOn() {
      keepDetails(parts);
      startFinding(parts);
      if (parts.settings.current.matching) startMatching(parts);
      else if (!parts.jobs.has('improve')) startImproving(parts);
    },
    countAwaited: () => countAwaited(parts),
    linkOriginal: (key, read) => parts.pixels.linkOriginal(key.toString(16), read),
    async readFacts(bytes) {
      const { readExif } = await import('../../formats/exif.ts');
      return readExif(bytes);
    },
  };
}

async function openParts(core: CoreParts, stored: MatchSettings, storage: ProjectStorage): Promise<MatchParts> {
  const { images, changed } = core;
  const stores = storage.match;
  const settings = new ProjectSettings(stored, storage.settings, changed);
  const journal = await openJournal(storage.log, stored.device, changed);
  const pixels = await Pixels.open(images, stores.details);
  const finder = await FinderState.open(stores.finder);
  const crops = new Crops({ images, settings, journal, pixels, finder });
  journal.prerequisites = (changes) => seenBefore({ journal, crops }, changes);
  const sharpness = await Sharpness.open(stores.sharpness);
  const searches = new SearchLog(stores.searches);
  // The finder asks which crops this pass has searched, and cannot wait for it to load.
  await searches.of(burstPass(stored.options.preset));
  const origins = new Origins(images);
  const rankings = new Rankings(crops, searches, journal, settings);
  const identities = new CurrentIdentities(crops, journal);
  return {
    ...core,
    settings,
    journal,
    stores,
    origins,
    pixels,
    finder,
    crops,
    sharpness,
    searches,
    rankings,
    identities,
    desk: new Desk(),
  };
}

export async function openMatchProject(
  core: CoreParts,
  settings: MatchSettings,
  storage: ProjectStorage,
): Promise<MatchProject> {
  const parts = await openParts(core, settings, storage);
  await unlistLostDescriptors(parts);
  return {
    ...parts,
    kind: 'match',
    importQueue: emptyQueue(),
    importTarget: importTargetOf(parts),
    close() {
      core.jobs.close();
      void parts.desk.clear();
      storage.close();
    },
  };
}
