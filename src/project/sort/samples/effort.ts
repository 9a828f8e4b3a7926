import type { CountColumns } from '../../../storage/schema.ts';
import { IFCB_OBJECT } from '../../import/instruments.ts';
import { measure } from '../exchange/measures.ts';
import type { Sort } from '../parts.ts';
import type { Members } from './members.ts';
import { imagedShares, type ImagedShare } from './planktoscope.ts';

/** For each object, the cubic metres sampled and the share of them that was imaged. What is not known is NaN. */
export interface Effort {
  volumes: Float64Array;
  fractions: Float64Array;
  /** The samples whose share comes from a PlanktoScope's columns. */
  shares: Map<string, ImagedShare>;
}

/** As the imported columns and the Counts screen give it, before anything that was typed for a sample. */
export async function importedEffort(
  parts: Sort<'metadata'>,
  members: Members,
  columns: CountColumns,
): Promise<Effort> {
  const { ids, samples } = members;
  const volumes = await measure(parts, ids, 'volume', columns.volume);
  const fractions = await measure(parts, ids, 'fraction', columns.fraction);
  const planktoScope = await imagedShares(parts, members);
  const shares = new Map<string, ImagedShare>();
  ids.forEach((id, i) => {
    if (!Number.isNaN(fractions[i])) return;
    // An IFCB's volume is only what it imaged.
    if (IFCB_OBJECT.test(id)) fractions[i] = 1;
    const share = planktoScope.get(samples[i]);
    if (!share) return;
    fractions[i] = share.fraction;
    shares.set(samples[i], share);
  });
  return { volumes, fractions, shares };
}
