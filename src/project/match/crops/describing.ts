import { uniq } from 'es-toolkit';
import { dateReader } from '../../../formats/dates.ts';
import type { Facts, Grades, MatchChange } from '../../../matching/decisions.ts';
import type { Match } from '../parts.ts';

type DescribingParts = Match<'journal' | 'crops'>;

/** What is missing from it stays as it is. */
export interface Description {
  /** A photo that is set aside is neither matched nor reviewed, and keeps its verdicts. */
  aside?: boolean;
  /** An undefined grade takes that grade away. */
  grades?: Grades;
  /** The date is as it was typed, and an empty one takes the date away. */
  facts?: Facts;
}

function readFacts({ date, ...rest }: Facts): Facts {
  if (date === undefined) return rest;
  return date ? { ...rest, ...dateReader([])(date) } : { ...rest, date: undefined };
}

/** Grades these crops and describes their photos, as one step that can be undone. */
export async function describePhotos(
  { journal, crops }: DescribingParts,
  ids: string[],
  { aside, grades = {}, facts: typed = {} }: Description,
): Promise<void> {
  const facts = readFacts(typed);
  return journal.decide((state) => {
    const changes: MatchChange[] = [];
    for (const photo of uniq(ids.map((id) => crops.get(id).photo))) {
      if (aside !== undefined && aside !== state.aside.has(photo)) changes.push({ kind: 'aside', photo, aside });
      if (Object.keys(facts).length > 0) changes.push({ kind: 'facts', photo, facts });
    }
    if (Object.keys(grades).length > 0) for (const crop of ids) changes.push({ kind: 'grade', crop, grades });
    if (changes.length === 0) return;
    return { verb: changes.every(({ kind }) => kind === 'aside') ? 'aside' : 'describe', changes };
  });
}

export function describePhoto(parts: DescribingParts, id: string, grades: Grades, facts?: Facts): Promise<void> {
  return describePhotos(parts, [id], { grades, facts });
}

export function setAside(parts: DescribingParts, image: number, aside: boolean): Promise<void> {
  const [{ id }] = parts.crops.byImage().get(image)!;
  return describePhotos(parts, [id], { aside });
}
