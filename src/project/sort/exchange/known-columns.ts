import type { Cell } from '../../../formats/csv.ts';
import type { LabelDetails } from '../../../sorting/record/label-details.ts';
import { detailsAt, lineOf } from '../labels/describing.ts';
import type { Sort } from '../parts.ts';

/** Columns that are added to an export, and their cells for one sample or label. */
export interface AddedColumns<Key = string> {
  header: string[];
  cellsOf: (key: Key) => Cell[];
}

/** The columns in which at least one of the things has a value. */
export function knownColumns<Thing, Key = string>(
  things: Map<Key, Thing>,
  columns: Record<string, (thing: Thing) => Cell | undefined>,
): AddedColumns<Key> {
  const all = [...things.values()];
  const known = Object.entries(columns).filter(([, valueOf]) => all.some((thing) => valueOf(thing) !== undefined));
  return {
    header: known.map(([heading]) => heading),
    cellsOf(key) {
      const thing = things.get(key);
      return known.map(([, valueOf]) => (thing && valueOf(thing)) ?? '');
    },
  };
}

/** The outside ids of the labels in use or predicted, and whether they are living. */
export function labelColumns(parts: Sort<'journal' | 'taxonomy'>): AddedColumns {
  const { labels } = parts.journal.state;
  const inUse = labels.all.filter((label) => labels.isInUseOrHeld(label));
  return knownColumns<LabelDetails>(new Map(inUse.map((label) => [label, detailsAt(parts, lineOf(parts, label))])), {
    ecotaxa_id: ({ ecotaxaId }) => ecotaxaId,
    aphia_id: ({ aphiaId }) => aphiaId,
    living: ({ isLiving }) => isLiving,
  });
}
