import { groups } from 'd3-array';
import { firstCell, givesIds, isAboutObjects, joinOf, openObjectTable } from '../../formats/object-table.ts';
import type { Join, TableFile } from '../../formats/table-rows.ts';
import { sheetsOf, unlessColumnsMissing } from '../../formats/table.ts';
import { joinKey } from './queue.ts';

/** How tables with the same headings would be read, for the person to see before they are. */
export interface TablePlan {
  /** The first of the tables, and the key of each one's choice of join. */
  path: string;
  keys: string[];
  /** The sheets that are read this way, if the file has several. */
  sheets: string[];
  /** The ways in which rows can find their images. The first is the default. */
  joins: { join: Join; heading: string; example: string }[];
  /** Whether the ids become the objects' own, when the table is joined by file name. */
  givesIds: boolean;
  /** The heading of the labels. */
  label?: string;
}

async function planSheet(source: string, sheet: TableFile & { name: string }): Promise<TablePlan | undefined> {
  const table = await unlessColumnsMissing(openObjectTable({ ...sheet, join: undefined }));
  if (!table || !isAboutObjects(table)) return;
  const { header, places } = table;
  const joins: TablePlan['joins'] = [];
  for (const join of new Set([joinOf(table), 'id' as const])) {
    const example = await firstCell(table, join);
    if (example) joins.push({ join, heading: header[places[join]], example });
  }
  if (joins.length === 0) return;
  return {
    path: sheet.path,
    keys: [joinKey({ source, path: sheet.path })],
    sheets: sheet.name ? [sheet.name] : [],
    joins,
    givesIds: givesIds(table),
    label: header[places.label],
  };
}

export async function planTable(source: string, file: TableFile): Promise<TablePlan[]> {
  const plans: (TablePlan | undefined)[] = [];
  try {
    for (const sheet of await sheetsOf(file)) plans.push(await planSheet(source, sheet));
  } catch {
    // A table that cannot be read is reported when it is applied.
  }
  return plans.filter((plan) => !!plan);
}

/** An export can hold thousands of tables, so those with the same headings share one plan. */
export function groupPlans(plans: TablePlan[]): TablePlan[] {
  const headingsOf = ({ joins, label }: TablePlan) => [label, ...joins.map(({ heading }) => heading)].join('\n');
  return groups(plans, headingsOf).map(([, alike]) => ({
    ...alike[0],
    keys: [...new Set(alike.flatMap(({ keys }) => keys))],
    sheets: alike.flatMap(({ sheets }) => sheets),
  }));
}
