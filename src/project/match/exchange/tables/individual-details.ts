import { group } from 'd3-array';
import { tidyCell } from '../../../../formats/table.ts';
import { describe, enrol, entryForAlias } from '../../../../matching/record/describing.ts';
import { foldedId } from '../../../../matching/record/ids.ts';
import { columnField, type SingleDetail } from '../../../../matching/record/individual.ts';
import type { Details } from '../../../../matching/record/register.ts';
import { messageOf } from '../../../core/jobs.ts';
import { checkedName } from '../../../core/names.ts';
import type { TableAnimal } from './individuals.ts';
import type { Plan, TableRow } from './plan.ts';
import type { TableIds } from './table-ids.ts';

const WORDS = { name: 'name', sex: 'sex', birthYear: 'birth year', status: 'status', notes: 'notes' };

/** The one value that the rows give, with those rows. If they disagree, there is none, and the person is told. */
function agreed(plan: Plan, { id, rows }: TableAnimal, what: string, valueIn: (row: TableRow) => string | undefined) {
  const stating = rows.filter(valueIn);
  const byValue = group(stating, (row) => foldedId(valueIn(row)!));
  if (byValue.size === 1) return { value: valueIn(stating[0])!, rows: stating };
  const sides = Array.from(byValue.values(), ([row]) => `“${valueIn(row)}” in row ${row.line}`);
  if (sides.length > 0)
    plan.notes.push(`The rows of ${id} disagree on its ${what}, so that was not taken: ${sides.join(', ')}.`);
}

/** A detail that the record refuses, such as a male mother, costs only itself. */
function tryDetail(plan: Plan, { id }: TableAnimal, what: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    plan.notes.push(`The ${what} of ${id} was not taken. ${messageOf(error)}`);
  }
}

function planOwnDetails(plan: Plan, animal: TableAnimal, key: string): void {
  const now = plan.draft.individual(key);
  function take(
    what: string,
    field: string,
    current: string,
    valueIn: (row: TableRow) => string | undefined,
    as: (value: string) => Details,
  ) {
    const { value, rows = [] } = agreed(plan, animal, what, valueIn) ?? {};
    if (!value) return;
    const claim = { kind: 'individual', subject: key, field, value } as const;
    tryDetail(plan, animal, what, () =>
      plan.propose(rows, what, claim, tidyCell(current), () => describe(plan.draft, key, as(value))),
    );
  }

  for (const field of Object.keys(WORDS) as (keyof typeof WORDS)[]) {
    const as = (value: string) => ({ [field]: field === 'name' ? checkedName(value) : value });
    take(WORDS[field], field, now[field], ({ details }) => details[field], as);
  }
  const cellIn = (columns: Record<string, string> = {}, heading: string) =>
    Object.hasOwn(columns, heading) ? columns[heading] : '';
  for (const heading of new Set(animal.rows.flatMap(({ details }) => Object.keys(details.columns ?? {})))) {
    const as = (value: string) => ({ columns: { [heading]: value } });
    take(
      `“${heading}”`,
      columnField(heading),
      cellIn(now.columns, heading),
      ({ details }) => cellIn(details.columns, heading),
      as,
    );
  }
  const bestIn = (row: TableRow) => (row.isBest ? animal.crops.find((own) => own.row === row)?.crop : undefined);
  take('best photo', 'best', now.best, bestIn, (best) => ({ best }));
}

/** Her key, or nothing if she is new to the catalogue. */
function motherCalled({ draft }: Plan, ids: TableIds, id: string): string | undefined {
  const entry = draft.entryWithId(id);
  if (ids.isAnothers(id)) throw new Error(`Baleen gave the id ${id} to an animal that the table does not show.`);
  if (!entry && ids.has(id)) throw new Error(`No row of ${id} has been used yet.`);
  return entry && draft.register.head(entry.key).key;
}

/** A dispute says less than any value, so it only fills in a detail of which the project has never said anything. */
function planDisputes(plan: Plan, ids: TableIds, animal: TableAnimal, key: string): void {
  const { draft, precedence } = plan;
  const row = animal.rows.find(({ disputed }) => disputed.length > 0);
  if (!row) return;
  const before = draft.individual(key);
  const isOpen = (field: SingleDetail) =>
    !before[field] &&
    !before.disputed[field] &&
    precedence.allows({ kind: 'individual', subject: key, field, value: '' }, true);
  tryDetail(plan, animal, 'dispute over details', () => {
    const open = row.disputed.filter(({ field }) => isOpen(field));
    // Every side is checked first, since one side alone would pass for a settled value.
    for (const { id, field, value } of open) {
      const entry = draft.entryWithId(id);
      if (!entry || draft.register.head(entry.key).key !== key) throw new Error(`${id} is not one of its ids here.`);
      if (field === 'mother' && !motherCalled(plan, ids, value)) checkedName(value);
    }
    for (const { id, field, value } of open) {
      const said = field === 'mother' ? (motherCalled(plan, ids, value) ?? enrol(draft, checkedName(value))) : value;
      draft.set(entryForAlias(draft, id), { [field]: said });
      plan.used.add(row);
    }
  });
}

function planMother(plan: Plan, ids: TableIds, animal: TableAnimal, key: string): void {
  const { draft } = plan;
  const { value: id, rows = [] } = agreed(plan, animal, 'mother', ({ details }) => details.mother) ?? {};
  if (!id) return;
  tryDetail(plan, animal, 'mother', () => {
    const hers = motherCalled(plan, ids, id);
    const claim = { kind: 'individual', subject: key, field: 'mother', value: hers } as const;
    plan.propose(rows, 'mother', claim, draft.individual(key).mother, () =>
      describe(draft, key, { mother: hers ?? enrol(draft, checkedName(id)) }),
    );
  });
}

/** Mothers come last, when every individual of the table is there and has its sex. */
export function planIndividualDetails(plan: Plan, ids: TableIds, animals: Map<string, TableAnimal>): void {
  for (const [key, animal] of animals) planOwnDetails(plan, animal, key);
  for (const [key, animal] of animals) planMother(plan, ids, animal, key);
  for (const [key, animal] of animals) planDisputes(plan, ids, animal, key);
}
