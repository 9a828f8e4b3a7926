import { uniq } from 'es-toolkit';
import { idsOf, type Details, type Entry, type Register } from './register.ts';

/** Details that can have only one value. */
export const SINGLE = ['sex', 'birthYear', 'status', 'mother'] as const;
export type SingleDetail = (typeof SINGLE)[number];

/** One animal, as it follows from all its entries. */
export interface Individual extends Required<Details> {
  /** That of its head entry. */
  key: string;
  id: string;
  /** The ids that it had before a merge or a change of id. */
  aliases: string[];
  /** Those of its ids that the curator gave. */
  known: string[];
  crops: string[];
  /** Where merged entries disagree. Such a detail is empty until the person settles it. */
  disputed: Partial<Record<SingleDetail, string[]>>;
}

export const columnField = (heading: string): string => `columns.${heading}`;

/** After a merge, what was said of each entry stands until the person types something else. */
const standing = (entries: Entry[], field: string): Entry[] =>
  entries.filter(({ overruled }) => !overruled?.includes(field));

function valuesOf(entries: Entry[], field: string, valueIn: (entry: Entry) => string | undefined): string[] {
  return uniq(standing(entries, field).flatMap((entry) => valueIn(entry) || [])).sort();
}

function columnsOf(entries: Entry[]): Record<string, string> {
  const headings = uniq(entries.flatMap(({ columns = {} }) => Object.keys(columns)));
  const cells = headings.map((heading) => {
    const cellIn = ({ columns = {} }: Entry) => (Object.hasOwn(columns, heading) ? columns[heading] : '');
    return [heading, valuesOf(entries, columnField(heading), cellIn).join('; ')];
  });
  return Object.fromEntries(cells.filter(([, cell]) => cell !== '')) as Record<string, string>;
}

/** `exists` says whether a crop is in the project now. */
export function individualIn(register: Register, key: string, exists: (crop: string) => boolean): Individual {
  const entries = register.entriesOf(key);
  const [head] = entries;
  const crops = entries.flatMap((entry) => register.cropsOfEntry(entry.key)).filter(exists);
  const individual: Individual = {
    key: head.key,
    id: head.id,
    aliases: uniq(entries.flatMap(idsOf)).slice(1),
    known: uniq(entries.flatMap(({ known = [] }) => known)),
    crops,
    name: valuesOf(entries, 'name', ({ name }) => name).join(' = '),
    notes: valuesOf(entries, 'notes', ({ notes }) => notes).join('\n'),
    best: standing(entries, 'best').find(({ best }) => best && crops.includes(best))?.best ?? '',
    columns: columnsOf(entries),
    sex: '',
    birthYear: '',
    status: '',
    mother: '',
    disputed: {},
  };

  function motherIn({ mother }: Entry): string | undefined {
    const hers = mother && register.head(mother).key;
    return hers === head.key ? undefined : hers;
  }
  for (const field of SINGLE) {
    const values = valuesOf(entries, field, field === 'mother' ? motherIn : (entry) => entry[field]);
    if (values.length === 1) Object.assign(individual, { [field]: values[0] });
    if (values.length > 1) individual.disputed[field] = values;
  }
  return individual;
}

/** Whether a curator has put anything into it beyond its photos. */
export function isCurated(individual: Individual): boolean {
  const { known, aliases, name, notes, columns, disputed } = individual;
  const lists = [known, aliases, name, notes, Object.keys(columns), Object.keys(disputed)];
  return lists.some(({ length }) => length > 0) || SINGLE.some((field) => individual[field]);
}
