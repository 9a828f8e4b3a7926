import { group, min } from 'd3-array';
import type { Sort } from '../parts.ts';

/** The parts of one haul agree on these. */
const HAUL_COLUMNS = ['sample_cruise', 'cruise', 'object_date', 'sample_date', 'date'];

/** Exports spell one date with and without dashes. */
const plain = (cell = '') => cell.toLowerCase().replace(/[\s\-/.]/g, '');

/** An object, with the name of its sample and the folder or zip that it came from. */
interface Sampled {
  id: string;
  sample: string;
  source: string;
}

/**
 * Two cruises may both have a `st1`. Where sources use one name and differ in cruise or date, each is a sample of its
 * own, such as `may.zip/st1`. Returns those new names, by the old name and the source.
 */
export async function namesakes(
  { metadata }: Sort<'metadata'>,
  objects: Sampled[],
): Promise<Map<string, Map<string, string>>> {
  const bySample = group(
    objects,
    ({ sample }) => sample,
    ({ source }) => source,
  );
  const shared = [...bySample].filter(([, sources]) => sources.size > 1);
  const renamed = new Map<string, Map<string, string>>();
  if (shared.length === 0) return renamed;

  const columns = await Promise.all(HAUL_COLUMNS.map((name) => metadata.column(name)));
  for (const [sample, sources] of shared) {
    const parts = Array.from(sources, ([source, own]) => ({
      source,
      haul: columns.map((column) => min(own, ({ id }) => plain(column.get(id)) || undefined)),
    }));
    const differs = (column: number) => new Set(parts.flatMap(({ haul }) => haul[column] ?? [])).size > 1;
    if (![...columns.keys()].some(differs)) continue;
    const hauls = [...group(parts, ({ haul }) => haul.join()).values()];
    const names = hauls.flatMap((same) => {
      const name = `${min(same, ({ source }) => source)}/${sample}`;
      return same.map(({ source }): [string, string] => [source, name]);
    });
    renamed.set(sample, new Map(names));
  }
  return renamed;
}
