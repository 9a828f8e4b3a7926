import { sixDigits } from '../../../formats/numbers.ts';
import type { CountColumns } from '../../../storage/schema.ts';
import { IMAGED_VOLUME } from '../counts/measures.ts';
import type { Sort } from '../parts.ts';
import { numbersBySample } from './cells.ts';
import type { Members } from './members.ts';

const CONCENTRATE = 'sample_concentrated_sample_volume';
const DILUTION = 'sample_dilution_factor';

/** The share of a sample that was imaged, or NaN. `note` says what was assumed, or why there is no share. */
export interface ImagedShare {
  fraction: number;
  note: string;
  /** The formula with its columns, and again with their values. */
  formula: string;
  worked: string;
}

const onlyValue = (values: number[] = []) => (values.length === 1 && values[0] > 0 ? values[0] : NaN);

/** By sample, the millilitres imaged in all of its acquisitions. NaN if one of them does not say. */
async function imagedVolumes(parts: Sort<'metadata'>, members: Members): Promise<Map<string, number>> {
  const acquisitionIds = await parts.metadata.column('acq_id');
  const acquisitions = members.ids.map((id, i) => `${members.samples[i]}\0${acquisitionIds.get(id) ?? ''}`);
  const volumes = await numbersBySample(parts, { ...members, samples: acquisitions }, [IMAGED_VOLUME]);
  const totals = new Map<string, number>();
  for (const acquisition of new Set(acquisitions)) {
    const [sample] = acquisition.split('\0');
    totals.set(sample, (totals.get(sample) ?? 0) + onlyValue(volumes.get(acquisition)));
  }
  return totals;
}

/** For each sample of a PlanktoScope: the imaged volume over the concentrate's, and the dilution factor. */
export async function imagedShares(
  parts: Sort<'metadata'>,
  members: Members,
  effect: CountColumns['dilution'],
): Promise<Map<string, ImagedShare>> {
  // A factor that multiplies the concentration divides the imaged share.
  const [sign, power] = effect === 'multiplies' ? ['/', -1] : ['×', 1];
  const shares = new Map<string, ImagedShare>();
  const samples = [...(await numbersBySample(parts, members, [IMAGED_VOLUME])).keys()];
  if (samples.length === 0) return shares;
  const imaged = await imagedVolumes(parts, members);
  const concentrates = await numbersBySample(parts, members, [CONCENTRATE]);
  const dilutions = await numbersBySample(parts, members, [DILUTION]);
  for (const sample of samples) {
    const values = {
      [IMAGED_VOLUME]: imaged.get(sample)!,
      [CONCENTRATE]: onlyValue(concentrates.get(sample)),
      [DILUTION]: onlyValue(dilutions.get(sample) ?? [1]),
    };
    const lacking = Object.entries(values).find(([, value]) => Number.isNaN(value))?.[0];
    const dilution = dilutions.has(sample) ? ` ${sign} ${DILUTION}` : '';
    const formula = `the sum of ${IMAGED_VOLUME}${dilution} / ${CONCENTRATE}`;
    const workedDilution = dilution && ` ${sign} ${values[DILUTION]}`;
    const assumed = dilution ? '' : ' No dilution factor is given, so none is applied.';
    shares.set(sample, {
      fraction: (values[IMAGED_VOLUME] * values[DILUTION] ** power) / values[CONCENTRATE],
      note: lacking
        ? `${lacking} is missing, unreadable or not the same throughout.`
        : `The imaged share is ${formula}.${assumed}`,
      formula,
      worked: `${sixDigits(values[IMAGED_VOLUME])}${workedDilution} / ${values[CONCENTRATE]}`,
    });
  }
  return shares;
}
