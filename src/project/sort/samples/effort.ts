import { omit } from 'es-toolkit';
import type { TabledSample } from '../../../sorting/record/samples.ts';
import type { CountColumns } from '../../../storage/schema.ts';
import { instrumentsOf, type Instrument } from '../counts/instruments.ts';
import { measure } from '../counts/measures.ts';
import type { Sort } from '../parts.ts';
import type { Members } from './members.ts';
import { imagedShares, type ImagedShare } from './planktoscope.ts';

/** For each object, the cubic metres sampled and the share of them that was imaged. What is not known is NaN. */
export interface Effort {
  volumes: Float64Array;
  fractions: Float64Array;
  instruments: (Instrument | undefined)[];
  /** The samples whose share comes from a PlanktoScope's columns. */
  shares: Map<string, ImagedShare>;
  /** What tables of samples say, less the volumes of the `mismatched` samples. */
  tabled: Map<string, TabledSample>;
  mismatched: string[];
}

/** Their volume is only what they imaged. */
export const imagesAll = (instrument?: Instrument): boolean => instrument === 'IFCB' || instrument === 'UVP';

/** A station log may give the bottle that an IFCB sipped from, or what a PlanktoScope imaged of its concentrate. */
function measuresOtherWater({ details, isImaged, bins }: TabledSample, instrument?: Instrument): boolean {
  if (details.volume === undefined || bins) return false;
  return imagesAll(instrument) ? details.subsample === undefined : !!isImaged;
}

/** As the objects' own columns and the Counts screen give it, before any table of samples and anything typed. */
export async function importedEffort(
  parts: Sort<'metadata'>,
  members: Members,
  columns: CountColumns,
): Promise<Effort> {
  const { ids, samples } = members;
  const instruments = await instrumentsOf(parts, ids);
  const volumes = await measure(parts, ids, 'volume', columns.volume);
  const fractions = await measure(parts, ids, 'fraction', columns.fraction);
  const planktoScope = await imagedShares(parts, members, columns.dilution);
  const shares = new Map<string, ImagedShare>();
  // A ratio is the person's own formula, and nothing stands in for it.
  for (let i = 0; i < ids.length && !columns.fraction.over; i++) {
    if (!Number.isNaN(fractions[i])) continue;
    if (imagesAll(instruments[i])) fractions[i] = 1;
    const share = planktoScope.get(samples[i]);
    if (!share) continue;
    fractions[i] = share.fraction;
    shares.set(samples[i], share);
  }
  const tabled = new Map(members.tabled);
  const mismatched: string[] = [];
  for (let i = 0; i < ids.length && tabled.size > 0; i++) {
    const said = tabled.get(samples[i]);
    if (!said || !(volumes[i] > 0) || !measuresOtherWater(said, instruments[i])) continue;
    tabled.set(samples[i], { ...said, details: omit(said.details, ['volume', 'subsample']) });
    mismatched.push(samples[i]);
  }
  return { volumes, fractions, instruments, shares, tabled, mismatched };
}
