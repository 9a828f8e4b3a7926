import type { Metadata } from '../../storage/metadata.ts';
import type { Comparison, SortSettings } from '../../storage/schema.ts';
import type { SortStores } from '../../storage/sort-stores.ts';
import type { Single } from '../../storage/table.ts';
import type { CoreParts } from '../core/parts.ts';
import type { ProjectSettings } from '../core/settings.ts';
import type { Classifiers } from './classifier/classifiers.ts';
import type { Features } from './features/features.ts';
import type { Models } from './features/models.ts';
import type { SortJournal } from './journal.ts';
import type { Taxonomy } from './labels/taxa.ts';
import type { ClickLearning } from './loop/click-learning.ts';
import type { Rounds } from './loop/rounds.ts';

/** The parts of an open Sort project. A function asks for only those that it uses, as in `Sort<'images' | 'journal'>`. */
export interface SortParts extends CoreParts {
  readonly settings: ProjectSettings<SortSettings>;
  readonly journal: SortJournal;
  readonly models: Models;
  readonly features: Features;
  readonly learning: ClickLearning;
  readonly classifiers: Classifiers;
  readonly networkRuns: SortStores['networkRuns'];
  readonly rounds: Rounds;
  readonly metadata: Metadata;
  readonly taxonomy: Taxonomy;
  readonly comparison: Single<Comparison>;
}

export type Sort<Name extends keyof SortParts> = Pick<SortParts, Name>;
