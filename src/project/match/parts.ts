import type { MatchStores } from '../../storage/match-stores.ts';
import type { MatchSettings } from '../../storage/schema.ts';
import type { CoreParts } from '../core/parts.ts';
import type { ProjectSettings } from '../core/settings.ts';
import type { CurrentIdentities } from './catalogue/current-identities.ts';
import type { Origins } from './catalogue/origins.ts';
import type { Crops } from './crops/crops.ts';
import type { FinderState } from './crops/finder-state.ts';
import type { Pixels } from './crops/pixels.ts';
import type { Sharpness } from './crops/sharpness.ts';
import type { Desk } from './identify/desk.ts';
import type { MatchJournal } from './journal.ts';
import type { Rankings } from './search/rankings.ts';
import type { SearchLog } from './search/search-log.ts';

/** The parts of a Match project. A function asks for only those that it uses, with `Match<'crops' | 'journal'>`. */
export interface MatchParts extends CoreParts {
  readonly settings: ProjectSettings<MatchSettings>;
  readonly journal: MatchJournal;
  /** The stores that no other part owns. */
  readonly stores: Pick<MatchStores, 'localFeatures' | 'descriptors' | 'runs' | 'truth'>;
  readonly origins: Origins;
  readonly pixels: Pixels;
  readonly finder: FinderState;
  readonly crops: Crops;
  readonly sharpness: Sharpness;
  readonly searches: SearchLog;
  readonly rankings: Rankings;
  readonly identities: CurrentIdentities;
  readonly desk: Desk;
}

export type Match<Name extends keyof MatchParts> = Pick<MatchParts, Name>;
