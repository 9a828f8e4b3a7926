import type { ImageStore } from '../../storage/image-store.ts';
import type { ImportStore } from '../../storage/import-store.ts';
import type { Backup } from '../../storage/schema.ts';
import type { Single } from '../../storage/table.ts';
import type { Jobs } from './jobs.ts';
import type { Machine } from './machine.ts';
import type { Team } from './team.ts';

/** The parts that both kinds of project have. A function asks for only those that it uses, with `Core<'images'>`. */
export interface CoreParts {
  readonly images: ImageStore;
  readonly imports: ImportStore;
  readonly latestBackup: Single<Backup>;
  readonly team: Team;
  readonly jobs: Jobs;
  readonly machine: Machine;
  /** Tells the screens that something they show may have changed. */
  readonly changed: () => void;
}

export type Core<Name extends keyof CoreParts> = Pick<CoreParts, Name>;
