import { group, sort } from 'd3-array';
import { givesIds, isAboutObjects, joinOf, openObjectTable, type ObjectTable } from '../../../formats/object-table.ts';
import { openSampleTable, type SampleTable } from '../../../formats/sample-table.ts';
import type { TableFile } from '../../../formats/table-rows.ts';
import { sheetsOf, unlessColumnsMissing } from '../../../formats/table.ts';
import { readTaxonomy } from '../../../formats/taxonomy.ts';
import { readWormsAnswer } from '../../../formats/worms.ts';
import type { SourceKind } from '../../../sorting/record/source-kinds.ts';
import type { Applied, Attachment, UnusedRow } from '../../../storage/schema.ts';
import { messageOf } from '../../core/jobs.ts';
import { mayOverrule } from '../../import/attaching.ts';
import { objectFinder } from '../labels/objects.ts';
import type { Sort } from '../parts.ts';
import { readSamples } from '../samples/table-import.ts';
import type { LabelSource } from './file-proposals.ts';
import { giveLabels } from './table-labels.ts';
import { readObjects, type Claim, type Ledger } from './table-objects.ts';

type Parts = Sort<'images' | 'journal' | 'metadata' | 'taxonomy' | 'team' | 'settings'>;

/** An image's label, as a path and as its last name. Both are missing while it is unsorted. */
function labelOf({ journal: { state } }: Parts, image: number): { path?: string; name?: string } {
  const owner = state.clusterOf(image);
  return owner ? { path: state.branches.labelOf(owner), name: owner.name } : {};
}

function kindOf(attachment: Attachment, tables: ObjectTable[]): SourceKind {
  if (tables.some(({ places }) => places.status >= 0)) return 'ecotaxa';
  const kind = tables.some(({ places }) => places.seen >= 0) ? 'record' : 'list';
  return mayOverrule(attachment) ? kind : `enclosed ${kind}`;
}

/** Gives the labels that no other row disputes, and enters in the ledger the rows that changed nothing. */
async function settleClaims(parts: Parts, from: LabelSource, ledger: Ledger): Promise<void> {
  const pass = ({ sheet, line, name }: Claim, outcome: UnusedRow['outcome'], reason: string) =>
    ledger.unused.push({ sheet, line, name, outcome, reason });
  const agreed: Claim[] = [];
  for (const claims of group(ledger.claims, ({ image }) => image).values()) {
    const [first] = claims;
    const dissent = claims.find(({ stated }) => stated.label !== first.stated.label);
    if (!dissent) agreed.push(first);
    for (const claim of claims) {
      if (dissent) pass(claim, 'left out', disputeWith(claim.stated.label === first.stated.label ? dissent : first));
      else if (claim !== first) pass(claim, 'unchanged', 'Another row gives the same image this label.');
    }
  }

  const before = agreed.map(({ image }) => labelOf(parts, image).path);
  const stated = new Map(agreed.map((claim) => [claim.image, claim.stated]));
  const wasValidated = agreed.map(({ image }) => parts.journal.state.seen[image]);
  ledger.problems.push(...(await giveLabels(parts, stated, from)));

  agreed.forEach((claim, i) => {
    const { path, name } = labelOf(parts, claim.image);
    if (path !== before[i] || parts.journal.state.seen[claim.image] !== wasValidated[i]) return;
    if (![path, name].includes(claim.stated.label)) pass(claim, 'left out', givenWayTo(path, claim));
    else if (!claim.hasOtherNews) pass(claim, 'unchanged', 'Its image already has this label.');
  });
}

function givenWayTo(own: string | undefined, { stated }: Claim): string {
  const theirs = stated.label ? `“${stated.label}”` : 'no label';
  return `It gives ${theirs}, and your own decision was kept: ${own ? `“${own}”` : 'no label'}.`;
}

function disputeWith({ sheet, line, stated }: Claim): string {
  return `The same image is “${stated.label}” in row ${line}${sheet && ` of “${sheet}”`}, so it was left as it is.`;
}

/** The second of two columns, if it was probably meant for labels but is not called so. */
function unusedColumn(table: ObjectTable, file: TableFile): string | undefined {
  const { places } = table;
  const header = table.header.filter(Boolean);
  if (places.label >= 0 || header.length !== 2 || givesIds(table) || file.path.endsWith('.adc')) return;
  return header.find((heading) => heading !== table.header[places[joinOf(table)]]);
}

type Opened = { objects?: ObjectTable; samples?: SampleTable };

/** A sheet is about objects, samples or taxa, by its header. One of taxa is taken in here. */
async function openSheet(parts: Parts, sheet: TableFile & { name: string }, ledger: Ledger): Promise<Opened> {
  function leaveOut(line: number, name: string, reason: string): void {
    ledger.total++;
    ledger.unused.push({ sheet: sheet.name, line, name, outcome: 'left out', reason });
  }
  const table = await unlessColumnsMissing(openObjectTable(sheet));
  if (!table || !isAboutObjects(table)) {
    const matches = await unlessColumnsMissing(readWormsAnswer(sheet, leaveOut));
    const samples = matches ? undefined : await unlessColumnsMissing(openSampleTable(sheet));
    if (samples) return { samples };
    const listed = matches ? undefined : await unlessColumnsMissing(readTaxonomy(sheet, leaveOut));
    if (matches) await parts.taxonomy.addMatches(matches, parts.journal.state.labels.all);
    if (listed) await parts.taxonomy.add(listed.taxa);
    ledger.total += matches?.length ?? listed?.rows ?? 0;
    if (matches || listed) return {};
  }
  if (!table)
    throw new Error(
      'The table needs a header row with object_id, path or filename; for samples, with sample and a volume or date; or for taxa, with id and name.',
    );
  if (table.header.filter(Boolean).length === 1)
    throw new Error(
      `The table has only the column “${table.header.join('')}”. Separate columns by commas, semicolons or tabs.`,
    );
  return { objects: table };
}

/** Applies every sheet of a table. Images that it was applied to before are passed over. */
export async function applyTable(
  parts: Parts,
  attachment: Attachment,
  step: string,
  mayPutOff = false,
): Promise<Applied> {
  const ledger: Ledger = { total: 0, unused: [], claims: [], problems: [], missing: new Map() };
  const sheets = await sheetsOf(attachment.files[0]);
  const tables: ObjectTable[] = [];
  const sampleSheets: { table: SampleTable; sheet: string }[] = [];
  const leavingOut = (sheet: string) => (error: unknown) => {
    if (sheets.length === 1) throw error;
    return void ledger.problems.push(`The sheet “${sheet}” was left out. ${messageOf(error)}`);
  };
  for (const sheet of sheets) {
    const { objects: table, samples } = (await openSheet(parts, sheet, ledger).catch(leavingOut(sheet.name))) ?? {};
    if (samples) sampleSheets.push({ table: samples, sheet: sheet.name });
    if (!table) continue;
    tables.push(table);
    const find = await objectFinder(parts, attachment);
    await readObjects(parts, find, attachment, { table, sheet: sheet.name }, ledger);
    const unused = unusedColumn(table, sheet);
    if (unused) ledger.problems.push(`No column is called label, so “${unused}” was only kept for filtering.`);
  }
  // Which samples there are depends on the tables of objects, so those go first.
  if (mayPutOff && sampleSheets.length === sheets.length) return { problems: [], isPutOff: true };
  for (const own of sampleSheets) await readSamples(parts, own, attachment, step, ledger).catch(leavingOut(own.sheet));
  if (ledger.total === 0 && tables.length + sampleSheets.length > 0)
    throw new Error('The table has a header but no rows.');

  const name = attachment.files[0].path || attachment.source;
  await settleClaims(parts, { attachment, name, sourceKind: kindOf(attachment, tables), step }, ledger);
  const names = sheets.map(({ name }) => name);
  const unused = sort(
    ledger.unused,
    ({ sheet }) => names.indexOf(sheet),
    ({ line }) => line,
  );
  return {
    problems: ledger.problems,
    missing: [...ledger.missing],
    rows: { total: ledger.total, unused },
    joinedBy: [...new Set(tables.map((table) => table.header[table.places[joinOf(table)]]))],
  };
}
