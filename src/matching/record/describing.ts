import { difference, intersection, union } from 'es-toolkit';
import type { Draft } from './draft.ts';
import { foldedId } from './ids.ts';
import { columnField } from './individual.ts';
import { idsOf, type Details } from './register.ts';

// An individual's ids and details. Each function adds to a draft, or throws a sentence for the person.

const LONGEST_NOTES = 5000;

/** The keys of an individual, her mother, her grandmother and so on. */
export function lineOf(draft: Draft, key: string): Set<string> {
  const line = new Set([draft.individual(key).key]);
  for (const ancestor of line) {
    const { mother } = draft.individual(ancestor);
    if (mother) line.add(mother);
  }
  return line;
}

function checkMother(draft: Draft, calf: string, mother: string): void {
  const { id, sex } = draft.individual(mother);
  if (sex === 'male') throw new Error(`${id} is a male, so he cannot be a mother.`);
  if (lineOf(draft, mother).has(calf))
    throw new Error('An animal cannot be its own mother, or the calf of its own descendant.');
}

function checkDetails(draft: Draft, key: string, { notes = '', birthYear, mother, best, sex }: Details): void {
  if (notes.length > LONGEST_NOTES) throw new Error(`Notes can have at most ${LONGEST_NOTES} characters.`);
  if (birthYear && !/^[12]\d{3}$/.test(birthYear))
    throw new Error(`A birth year has four digits, unlike “${birthYear}”.`);
  if (best && !draft.individual(key).crops.includes(best)) throw new Error('That photo is not of this individual.');
  if (mother) checkMother(draft, key, mother);
  if (sex !== 'male') return;
  const { register } = draft;
  const calves = [...register.entries.values()].filter(({ mother }) => mother && register.head(mother).key === key);
  const calf = calves.map((entry) => draft.individual(entry.key)).find(({ mother }) => mother === key);
  if (calf) throw new Error(`This is the mother of ${calf.id}, so she cannot be a male.`);
}

/** Sets the details that are given. Of the columns, those that are not named stay. */
export function describe(draft: Draft, key: string, details: Details): void {
  const [head, ...merged] = draft.register.entriesOf(key);
  checkDetails(draft, head.key, details);
  const { columns, ...fields } = details;
  draft.set(head.key, columns ? { ...fields, columns: { ...head.columns, ...columns } } : fields);
  const typed = [...Object.keys(fields), ...Object.keys(columns ?? {}).map(columnField)];
  if (head.overruled?.length) draft.set(head.key, { overruled: difference(head.overruled, typed) });
  for (const { key, overruled = [] } of merged) draft.set(key, { overruled: union(overruled, typed) });
}

/** Throws unless the id is free for this individual. An id that Baleen gave stays taken even after an undo. */
function checkId(draft: Draft, id: string, key?: string): void {
  if (!id) throw new Error('An individual needs an id.');
  const holder = draft.entryWithId(id);
  const owner = holder ? draft.register.head(holder.key) : undefined;
  if (owner && owner.key !== key) {
    const how = foldedId(owner.id) === foldedId(id) ? 'the id of another individual' : `a former id of ${owner.id}`;
    throw new Error(`${id} is ${how}. If the two are one animal, merge them.`);
  }
  const givenTo = draft.ids.given.get(foldedId(id));
  if (!owner && givenTo && !draft.register.entries.has(givenTo) && key)
    throw new Error(`${id} was once given to another animal, and may have been exported. Choose another id.`);
}

/** A new individual with no crops yet, under an id that is the curator's if `isKnown`. Returns its key. */
export function enrol(draft: Draft, id: string, isKnown = true): string {
  checkId(draft, id);
  const key = draft.newKey();
  draft.set(key, isKnown ? { id, known: [id] } : { id });
  draft.ids.reserve(id);
  return key;
}

/** The former id stays as an alias. Unless `isKnown`, the new one is Baleen's. */
export function changeId(draft: Draft, key: string, id: string, isKnown = true): void {
  const head = draft.register.head(key);
  checkId(draft, id, head.key);
  // An id that a merge brought in stays with its own entry, which becomes the head.
  const entry = draft.entryWithId(id) ?? head;
  if (entry !== head) {
    for (const other of draft.register.entriesOf(key))
      draft.set(other.key, { mergedInto: other === entry ? undefined : entry.key });
  }
  const others = (ids: string[] = []) => ids.filter((other) => foldedId(other) !== foldedId(id));
  const isAmong = (ids: string[] = []) => ids.some((other) => foldedId(other) === foldedId(id));
  // A number of Baleen's that passed for the curator's would go to Wildbook bare, and join another whale there.
  const isBaleens = isAmong(idsOf(entry)) && !isAmong(entry.known);
  const known = isKnown && !isBaleens ? [...others(entry.known), id] : entry.known;
  draft.set(entry.key, { id, formerIds: others([entry.id, ...(entry.formerIds ?? [])]), known });
  draft.ids.reserve(id);
}

/** An id that the individual also goes by. Unless `isKnown`, it is one of Baleen's. */
export function addAlias(draft: Draft, key: string, alias: string, isKnown = true): void {
  const head = draft.register.head(key);
  checkId(draft, alias, head.key);
  if (draft.entryWithId(alias)) return;
  const known = isKnown ? [...(head.known ?? []), alias] : head.known;
  draft.set(head.key, { formerIds: [...(head.formerIds ?? []), alias], known });
  draft.ids.reserve(alias);
}

/** Makes an alias, and those after it, an entry that is merged in, so that it can have details of its own. */
export function entryForAlias(draft: Draft, alias: string): string {
  const { key, id, formerIds = [], known = [] } = draft.entryWithId(alias)!;
  if (foldedId(id) === foldedId(alias)) return key;
  const moving = formerIds.slice(formerIds.map(foldedId).indexOf(foldedId(alias)));
  const own = draft.newKey();
  draft.set(key, { formerIds: difference(formerIds, moving), known: difference(known, moving) });
  draft.set(own, {
    id: moving[0],
    formerIds: moving.slice(1),
    known: intersection(known, moving),
    mergedInto: draft.register.head(key).key,
  });
  return own;
}
