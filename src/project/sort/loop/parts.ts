import type { FeatureSpace } from '../features/feature-space.ts';
import type { Sort } from '../parts.ts';

/** The parts that clustering, validating and growing run on. The simulated user has a set of its own. */
export interface LoopParts extends Sort<
  'images' | 'machine' | 'jobs' | 'settings' | 'journal' | 'learning' | 'rounds'
> {
  readonly features: { readonly space: FeatureSpace };
}

export type Loop<Name extends keyof LoopParts> = Pick<LoopParts, Name>;
