import { group } from 'd3-array';
import { photosIn, type MatchChange } from './decisions.ts';

/** One thing that a change says: which property of which photo or crop, its value, and a change that says only that. */
interface Statement {
  property: string;
  value: string;
  change: MatchChange;
}

/** Fields that only make sense together with another. */
const PART_OF: Partial<Record<string, string>> = { time: 'date', longitude: 'latitude' };

function statementsIn(change: MatchChange): Statement[] {
  const subject = `${change.kind} ${'crop' in change ? change.crop : photosIn(change).join()}`;
  const whole = (value: unknown) => [{ property: subject, value: JSON.stringify(value), change }];
  function byField(name: 'facts' | 'columns' | 'grades', fields: object): Statement[] {
    const byProperty = group(Object.entries(fields), ([field]) => PART_OF[field] ?? field);
    return Array.from(byProperty, ([property, entries]) => ({
      property: `${subject} ${property}`,
      value: JSON.stringify(entries),
      change: { ...change, [name]: Object.fromEntries(entries) },
    }));
  }
  switch (change.kind) {
    case 'facts':
      return byField('facts', change.facts);
    case 'columns':
      return byField('columns', change.columns);
    case 'grade':
      return byField('grades', change.grades);
    case 'crops':
      return whole(change.crops.map(({ box }) => box));
    default:
      return whole(change);
  }
}

/** The part of some new changes that the earlier ones are silent on, and how many photos the two disagree about. */
export function onlyUndecided(changes: MatchChange[], earlier: MatchChange[]) {
  const decided = new Map(earlier.flatMap(statementsIn).map(({ property, value }) => [property, value]));
  const statements = changes.flatMap(statementsIn);
  const undecided = statements.filter(({ property }) => !decided.has(property));
  const opposed = statements.filter(({ property, value }) => decided.has(property) && decided.get(property) !== value);
  return {
    changes: undecided.map(({ change }) => change),
    opposedPhotos: new Set(opposed.flatMap(({ change }) => photosIn(change))).size,
  };
}
