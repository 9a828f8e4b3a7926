import { ANNOTATION_DATE, annotationDay } from '../../../formats/ecotaxa.ts';
import { isTruth, type ObjectTable } from '../../../formats/object-table.ts';
import type { Metadata } from '../../../storage/metadata.ts';
import { CATEGORY, STATUS } from '../labels/taxa.ts';

const TIME = 'object_annotation_time';

/** How a row stands to what EcoTaxa held of its object at the last import. */
export interface AgainstEarlier {
  /** The label that was validated then. */
  before?: string;
  isOlder?: boolean;
  isNewer?: boolean;
}

/** Text that sorts by time, or nothing for a date that cannot be read. A spreadsheet drops leading zeros. */
function stampOf(date?: string, time = ''): string {
  const day = annotationDay(date);
  return day ? day + time.replaceAll(':', '').padStart(6, '0') : '';
}

/** Gives a function that compares a row of an EcoTaxa table with what is stored of its object. */
export async function earlierExports(
  metadata: Metadata,
  table: ObjectTable,
): Promise<(id: string, row: string[]) => AgainstEarlier> {
  if (table.places.status < 0) return () => ({});
  const labels = await metadata.column(CATEGORY);
  const statuses = await metadata.column(STATUS);
  const dates = await metadata.column(ANNOTATION_DATE);
  const times = await metadata.column(TIME);
  const names = table.header.map((name) => name.toLowerCase());
  const datePlace = names.indexOf(ANNOTATION_DATE);
  const timePlace = names.indexOf(TIME);

  return (id, row) => {
    const before = isTruth(table, statuses.get(id) ?? '') ? labels.get(id) : undefined;
    const then = stampOf(dates.get(id), timePlace < 0 ? '' : times.get(id));
    const now = stampOf(row[datePlace], row[timePlace]);
    if (!then || datePlace < 0) return { before };
    // A row with no date is from before anyone annotated the object.
    const isOlder = now ? now < then : !row[datePlace];
    return { before, isOlder, isNewer: now > then };
  };
}
