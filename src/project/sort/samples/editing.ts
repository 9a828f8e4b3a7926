import { dateReader } from '../../../formats/dates.ts';
import { numberReader } from '../../../formats/numbers.ts';
import {
  amended,
  checkDepths,
  checkedQuantity,
  type Amendment,
  type SampleField,
} from '../../../sorting/record/samples.ts';
import { checkedName } from '../../core/names.ts';
import { listSamples, type Sampling } from './listing.ts';

/** Text for the fields that are to change. An empty one takes back what was typed there before. */
export type TypedFields = Partial<Record<SampleField, string>>;

const TWO_DAYS = /^(\d{4}-\d\d-\d\d)\s*\/\s*(\d{4}-\d\d-\d\d)$/;

function dateIn(text: string): string {
  const days = text.match(TWO_DAYS)?.slice(1) ?? [text];
  const read = dateReader(days);
  return [...new Set(days.map((day) => read(day).date))].sort().join('/');
}

function valueIn(field: SampleField, text: string): string | number | null {
  if (!text) return null;
  if (field === 'group') return checkedName(text);
  if (field === 'date') return dateIn(text);
  // Degrees and minutes, with a space between, would otherwise run together as one number.
  if (/\s/.test(text)) throw new Error(`“${text}” is not one number.`);
  return checkedQuantity(field, numberReader([text], ',')(text));
}

/** Gives all of those samples the same values, as one step to undo. */
export function describeSamples(parts: Sampling, names: string[], fields: TypedFields): Promise<void> {
  const entries = Object.entries(fields) as [SampleField, string][];
  const details: Amendment = Object.fromEntries(entries.map(([field, text]) => [field, valueIn(field, text.trim())]));
  if (names.length === 0) throw new Error('Select some samples first.');
  return parts.journal.decide(async () => {
    const samples = new Map((await listSamples(parts)).map((sample) => [sample.name, sample]));
    for (const name of names) {
      const sample = samples.get(name);
      if (!sample) throw new Error(`There is no sample called ${name}.`);
      const changesDepth = 'minDepth' in details || 'maxDepth' in details;
      if (changesDepth) checkDepths(name, { ...sample.imported, ...amended(sample.typed, details) });
    }
    return { verb: 'sample', clicks: 0, changes: [{ kind: 'sample', samples: names, details }] };
  });
}
