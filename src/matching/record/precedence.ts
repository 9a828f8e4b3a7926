import type { Box } from '../../math/box.ts';
import type { MatchChange, MatchDecision } from '../decisions.ts';
import { columnField } from './individual.ts';
import type { Register } from './register.ts';

/** How a table reached the project, which says how much the person meant by it. */
export type Arrival =
  /** With photos, or it waited for them. It may be older than any decision. */
  | 'along'
  | 'dropped alone'
  /** Through a button that asks for such a table. */
  | 'chosen';

/** One thing that can be decided, such as a photo's date or an individual's sex. */
export interface Claim {
  kind: MatchChange['kind'];
  /** A photo, a crop or the key of an individual's head entry. */
  subject: string;
  field?: string;
  value: unknown;
  /** What held before any decision, such as the date in the photo's own file. */
  original?: unknown;
}

/** A table has boxes to the pixel or finer, and in any order. */
export const boxesKey = (boxes: Box[]): string =>
  boxes
    .map(({ x0, y0, x1, y1, rotate }) => [x0, y0, x1, y1, rotate].map((value) => Math.round(1000 * value)).join())
    .sort()
    .join(' ');

function claimsIn(change: MatchChange, register: Register): Claim[] {
  const { kind } = change;
  const headOf = (key?: string) => (key && register.entries.has(key) ? register.head(key).key : key);
  const byField = (subject: string, fields: object) =>
    Object.entries(fields).map(([field, value]): Claim => ({ kind, subject, field, value }));
  switch (kind) {
    case 'crops':
      return [{ kind, subject: change.photo, value: boxesKey(change.crops.map(({ box }) => box)) }];
    case 'aside':
      return [{ kind, subject: change.photo, value: change.aside }];
    case 'assign':
      return [{ kind, subject: change.crop, value: headOf(change.to?.individual) }];
    case 'facts':
      return byField(change.photo, change.facts);
    case 'grade':
      return byField(change.crop, change.grades);
    case 'columns':
      return byField(change.crop, change.columns);
    case 'individual': {
      const { columns = {}, ...fields } = change.fields;
      const cells = Object.entries(columns).map(([heading, cell]) => [columnField(heading), cell]);
      if (fields.mother) fields.mother = headOf(fields.mother);
      return byField(headOf(change.key)!, { ...fields, ...Object.fromEntries(cells) } as object);
    }
    case 'seen':
    case 'verdict':
      return [];
  }
}

const propertyOf = ({ kind, subject, field = '' }: Claim) => `${kind} ${subject} ${field}`;

/** Decides whether a table may change what the project has. No table overrules a verdict, however it arrives. */
export class Precedence {
  /** By property, every value that it was given, and whether the person gave the last. */
  private readonly past = new Map<string, { values: unknown[]; isPersons: boolean }>();

  constructor(
    decisions: Iterable<MatchDecision>,
    register: Register,
    readonly arrival: Arrival,
  ) {
    for (const { verb, changes } of decisions) {
      for (const claim of changes.flatMap((change) => claimsIn(change, register))) {
        const { values = [] } = this.past.get(propertyOf(claim)) ?? {};
        // An individual's columns are stored whole, so a change repeats those that it leaves alone.
        if (claim.field?.startsWith(columnField('')) && values.at(-1) === claim.value) continue;
        this.past.set(propertyOf(claim), { values: [...values, claim.value], isPersons: verb !== 'catalogue' });
      }
    }
  }

  /** Ask only of a value that differs from the project's. A `tentative` one is never more than a first value. */
  allows(claim: Claim, tentative = false): boolean {
    const past = this.past.get(propertyOf(claim));
    if (!past) return true;
    if (this.arrival === 'along' || tentative) return false;
    // A value that the person has since replaced is no correction: the table is older than their work.
    const isOutdated = past.isPersons && [claim.original, ...past.values].includes(claim.value);
    return this.arrival === 'chosen' || !isOutdated;
  }
}
