import { groups, sum } from 'd3-array';
import { firstCell, givesIds, isAboutObjects, joinOf, openObjectTable } from '../../formats/object-table.ts';
import type { Join, TableFile } from '../../formats/table-rows.ts';
import { sheetsOf, unlessColumnsMissing } from '../../formats/table.ts';
import type { Attachment } from '../../storage/schema.ts';
import type { CountMatches, Matches } from '../sort/exchange/table-preview.ts';
import { joinKey } from './queue.ts';

/** How tables with the same headings would be read, for the person to see before they are. */
export interface TablePlan {
  /** The first of the tables, and the key of each one's choice of join. */
  path: string;
  keys: string[];
  /** The sheets that are read this way, if the file has several. */
  sheets: string[];
  /** The ways in which rows can find their images. The first is the default. */
  joins: { join: Join; heading: string; example: string; matches?: Matches }[];
  /** Whether the ids become the objects' own, when the table is joined by file name. */
  givesIds: boolean;
  /** The heading of the labels. */
  label?: string;
}

interface SheetPlan extends Pick<TablePlan, 'joins' | 'givesIds' | 'label'> {
  attachment: Attachment;
  sheet: TableFile & { name: string };
}

/** Of the tables with one plan, only so many have their rows counted. */
const MOST_COUNTED = 10;

async function planSheet(attachment: Attachment, sheet: SheetPlan['sheet']): Promise<SheetPlan | undefined> {
  const table = await unlessColumnsMissing(openObjectTable({ ...sheet, join: undefined }));
  if (!table || !isAboutObjects(table)) return;
  const { header, places } = table;
  const joins: TablePlan['joins'] = [];
  for (const join of new Set([joinOf(table), 'id' as const])) {
    const example = await firstCell(table, join);
    if (example) joins.push({ join, heading: header[places[join]], example });
  }
  if (joins.length === 0) return;
  return { attachment, sheet, joins, givesIds: givesIds(table), label: header[places.label] };
}

async function planSheets(attachment: Attachment): Promise<SheetPlan[]> {
  const plans: (SheetPlan | undefined)[] = [];
  try {
    for (const sheet of await sheetsOf(attachment.files[0])) plans.push(await planSheet(attachment, sheet));
  } catch {
    // A table that cannot be read is reported when it is applied.
  }
  return plans.filter((plan) => !!plan);
}

async function matchesOf(alike: SheetPlan[], join: Join, countMatches: CountMatches): Promise<Matches> {
  const counts: Matches[] = [];
  for (const { attachment, sheet } of alike.slice(0, MOST_COUNTED)) {
    counts.push(await countMatches(attachment, await openObjectTable({ ...sheet, join })));
    if (counts.at(-1).isPartial) break;
  }
  return {
    rows: sum(counts, ({ rows }) => rows),
    found: sum(counts, ({ found }) => found),
    isPartial: counts.length < alike.length || counts.at(-1).isPartial,
  };
}

/** An export can hold thousands of tables, so those with the same headings share one plan. */
export async function planTables(tables: Attachment[], countMatches: CountMatches): Promise<TablePlan[]> {
  const sheetPlans: SheetPlan[] = [];
  for (const table of tables) sheetPlans.push(...(await planSheets(table)));
  const headingsOf = ({ joins, label }: SheetPlan) => [label, ...joins.map(({ heading }) => heading)].join('\n');

  const plans: TablePlan[] = [];
  for (const [, alike] of groups(sheetPlans, headingsOf)) {
    const [{ sheet: first, joins, givesIds, label }] = alike;
    // A table that breaks further down has no count.
    for (const way of joins) way.matches = await matchesOf(alike, way.join, countMatches).catch(() => undefined);
    const keys = alike.map(({ attachment: { source }, sheet: { path } }) => joinKey({ source, path }));
    const sheets = alike.flatMap(({ sheet }) => sheet.name || []);
    plans.push({ path: first.path, keys: [...new Set(keys)], sheets, joins, givesIds, label });
  }
  return plans;
}
