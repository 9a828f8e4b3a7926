import { group } from 'd3-array';
import type { ObjectTable } from '../../../formats/object-table.ts';
import { aphiaIdIn, taxonId } from '../../../formats/taxonomy.ts';
import type { Change } from '../../../sorting/decisions.ts';
import { knownDetails, type LabelDetails } from '../../../sorting/record/label-details.ts';
import { lastName } from '../../../sorting/record/paths.ts';
import { detailsAt, lineOf } from '../labels/describing.ts';
import type { Sort } from '../parts.ts';

// Baleen's own exports repeat a label's details on each row. Whoever edits a label in a spreadsheet leaves the old
// label's details beside it, so they are taken only where nothing shows such an edit.

export interface Described {
  label: string;
  cluster: string;
  details?: LabelDetails;
}

const TRUTH = new Map([
  ['true', true],
  ['false', false],
]);
const FIELDS = ['ecotaxaId', 'aphiaId', 'isLiving'] as const;

/** Returns a function that reads the label's details from a row. Rows that say the same share one object. */
export function detailsReader({ header, places }: ObjectTable): (row: string[]) => LabelDetails | undefined {
  const columns = ['ecotaxa_id', 'aphia_id', 'living'].map((heading) => header.indexOf(heading));
  const read = new Map<string, LabelDetails | undefined>();
  return (row) => {
    // In anyone else's table, `ecotaxa_id` may be the object's.
    if (places.seen < 0) return;
    const cells = columns.map((place) => row[place]?.trim() ?? '');
    const key = cells.join('\t');
    if (!read.has(key)) {
      const ecotaxaId = taxonId(cells[0]) || undefined;
      const aphiaId = aphiaIdIn(cells[1]) || undefined;
      read.set(key, knownDetails({ ecotaxaId, aphiaId, isLiving: TRUTH.get(cells[2].toLowerCase()) }));
    }
    return read.get(key);
  };
}

/** The labels that share a cluster, or for want of one an id, with a label of another name. */
function editedLabels(rows: Described[]): Set<string> {
  const byOrigin = group(rows, ({ cluster, details }) => cluster || (details?.ecotaxaId ?? details?.aphiaId));
  byOrigin.delete(undefined);
  const together = Array.from(byOrigin.values(), (same) => [...new Set(same.map(({ label }) => label))]);
  return new Set(together.filter((labels) => new Set(labels.map(lastName)).size > 1).flat());
}

/**
 * Fills in the details that labels lack. `given` are the images that have or will get their row's label. A label that
 * the table's details were left out for is in `refused`.
 */
export function describing(
  parts: Sort<'journal' | 'taxonomy'>,
  stated: Map<number, Described>,
  given: number[],
): { changes: Change[]; refused: string[] } {
  const { state } = parts.journal;
  const changes: Change[] = [];
  const refused: string[] = [];
  const described = given.filter((image) => stated.get(image)!.details && stated.get(image)!.label);
  if (described.length === 0) return { changes, refused };
  const edited = editedLabels([...stated.values()]);

  for (const [label, images] of group(described, (image) => stated.get(image)!.label)) {
    const unmoved = images.filter((image) => [label, ''].includes(state.labels.of(state.clusterOf(image))));
    const [details, ...others] = new Set(images.map((image) => stated.get(image)!.details!));
    const present = detailsAt(parts, lineOf(parts, label));
    const differing = FIELDS.filter((field) => details[field] !== undefined && details[field] !== present[field]);
    if (differing.length === 0) continue;
    const isDoubtful = unmoved.length === 0 || others.length > 0 || edited.has(label);
    if (isDoubtful || differing.some((field) => present[field] !== undefined)) refused.push(label);
    else {
      const added = Object.fromEntries(differing.map((field) => [field, details[field]]));
      changes.push({ kind: 'describe', label, details: { ...state.labelDetails.get(label), ...added } });
    }
  }
  return { changes, refused };
}
