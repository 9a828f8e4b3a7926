import { isEqual } from 'es-toolkit';
import { tidyCell } from '../../../../formats/table.ts';
import type { Facts, MatchChange } from '../../../../matching/decisions.ts';
import type { Origin } from '../../../../storage/schema.ts';
import type { Match } from '../../parts.ts';
import type { Mention, Plan } from './plan.ts';

/** The facts that are taken or kept together, under the person's word for them. */
const FACTS: Record<string, (keyof Facts)[]> = {
  date: ['date'],
  time: ['time'],
  place: ['place'],
  position: ['latitude', 'longitude'],
  photographer: ['credit'],
};

const asWritten = (value: unknown) => (typeof value === 'string' ? tidyCell(value) : value);
const valueIn = (values: object | undefined, field: string) =>
  values && Object.hasOwn(values, field) ? asWritten((values as Record<string, unknown>)[field]) : undefined;

/** Plans each photo's facts and whether it is set aside, and each crop's grades and columns. */
export function planPhotoDetails(
  { journal }: Match<'journal'>,
  plan: Plan,
  mentions: Mention[],
  origins: readonly Origin[],
): void {
  const { state } = journal;
  const stated = new Map<string, { value: unknown; line: number }>();

  for (const { row, image, photo, crops } of mentions) {
    function propose(what: string, change: MatchChange, subject: string, values: object, now: object | undefined) {
      const fields = Object.keys(values);
      const property = `${change.kind} ${subject} ${fields[0]}`;
      const earlier = stated.get(property);
      if (earlier && !isEqual(earlier.value, values))
        plan.notes.push(
          `Rows ${earlier.line} and ${row.line} disagree on the ${what} of “${origins[image].path}”. Row ${earlier.line} counts.`,
        );
      if (earlier) return;
      stated.set(property, { value: values, line: row.line });
      const field = fields.find((field) => valueIn(values, field) !== valueIn(now, field)) ?? fields[0];
      const original = change.kind === 'facts' ? valueIn(origins[image].facts, field) : undefined;
      const claim = { kind: change.kind, subject, field, value: valueIn(values, field), original };
      plan.propose([row], what, claim, valueIn(now, field), () => plan.draft.add(change));
    }

    const factsNow = { ...origins[image].facts, ...state.facts.get(photo) };
    for (const [what, fields] of Object.entries(FACTS)) {
      // A time belongs to its date.
      if (!(fields[0] in row.facts) || (what === 'time' && plan.kept.get(row)?.has('date'))) continue;
      const facts = Object.fromEntries(fields.map((field) => [field, row.facts[field]]));
      propose(what, { kind: 'facts', photo, facts }, photo, facts, factsNow);
    }
    if (row.isAside && !state.aside.has(photo)) {
      const claim = { kind: 'aside', subject: photo, value: true } as const;
      plan.propose([row], 'choice to use the photo', claim, undefined, () =>
        plan.draft.add({ kind: 'aside', photo, aside: true }),
      );
    }
    for (const crop of crops) {
      for (const [field, grade] of Object.entries(row.grades)) {
        const grades = { [field]: grade as unknown };
        propose(field, { kind: 'grade', crop, grades }, crop, grades, state.grades.get(crop));
      }
      for (const [heading, cell] of Object.entries(row.columns)) {
        const columns = { [heading]: cell };
        propose(`“${heading}”`, { kind: 'columns', crop, columns }, crop, columns, state.columns.get(crop));
      }
    }
  }
}
