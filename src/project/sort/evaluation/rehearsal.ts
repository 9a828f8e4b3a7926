import { PAPER_PAGE_SIZE } from '../../../sorting/schedule.ts';
import type { SortSettings } from '../../../storage/schema.ts';
import { Jobs } from '../../core/jobs.ts';
import { ProjectSettings } from '../../core/settings.ts';
import type { FeatureSpace } from '../features/feature-space.ts';
import { SortJournal } from '../journal.ts';
import { ClickLearning } from '../loop/click-learning.ts';
import type { LoopParts } from '../loop/parts.ts';
import { Rounds } from '../loop/rounds.ts';
import type { Sort } from '../parts.ts';

/** The same images with nothing decided and nothing stored. `plain` has the paper's pages and no learning. */
export function rehearse(
  { images, machine, settings: own }: Sort<'images' | 'machine' | 'settings'>,
  space: FeatureSpace,
  { plain = false, learning = true },
): LoopParts {
  const changed = () => undefined;
  const clickLearning = plain || !learning ? false : own.current.clickLearning;
  const parts = {
    images,
    machine,
    jobs: new Jobs(changed),
    settings: new ProjectSettings<SortSettings>(
      { ...own.current, algorithm: undefined, clickLearning },
      undefined,
      changed,
    ),
    journal: new SortJournal(images, undefined, own.current.device, { changed }),
    features: { space },
    rounds: new Rounds(space, undefined, plain ? PAPER_PAGE_SIZE : undefined),
  };
  return { ...parts, learning: new ClickLearning({ ...parts, changed }) };
}
