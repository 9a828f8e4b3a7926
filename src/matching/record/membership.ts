import { difference } from 'es-toolkit';
import { photoOf } from '../decisions.ts';
import type { Draft } from './draft.ts';
import { isCurated } from './individual.ts';
import type { Entry, Register } from './register.ts';

// Which crops belong to which individual. Each function adds to a draft.

/** A new individual with the next id. Crops that made one before, since undone or emptied, get that id again. */
export function found(draft: Draft, crops: string[], isDirect: boolean): string {
  const earlier = draft.ids.foundedBy(crops);
  const entry = earlier && draft.register.entries.get(earlier.key);
  const isEmpty = entry && !entry.mergedInto && draft.individual(entry.key).crops.length === 0;
  const isUndone = earlier && !entry && !draft.entryWithId(earlier.id);
  const { key, id } = earlier && (isEmpty || isUndone) ? earlier : { key: draft.newKey(), id: draft.ids.next() };
  if (!isEmpty) draft.set(key, { id });
  for (const crop of crops) draft.assign(crop, { individual: key, isDirect });
  return key;
}

/** Unless the person chooses otherwise, a curator's id stays before one of Baleen's, and then the older. */
export function bySeniority(register: Register, entries: Entry[]): Entry[] {
  const keys = [...register.entries.keys()];
  const rank = ({ key, id, known }: Entry) => keys.indexOf(key) + (known?.includes(id) ? 0 : keys.length);
  return entries.toSorted((a, b) => rank(a) - rank(b));
}

export function merge(draft: Draft, kept: string, other: string): void {
  const mergedInto = draft.register.head(kept).key;
  if (draft.register.head(other).key === mergedInto) return;
  for (const { key } of draft.register.entriesOf(other)) draft.set(key, { mergedInto });
}

/** Makes these entries one animal by themselves, and returns its key. A head that is among them stays the head. */
function regroup(draft: Draft, entries: Entry[]): string {
  const head = entries.find(({ mergedInto }) => !mergedInto);
  if (head) {
    // Whatever overruled these details has left, so each entry's own stand again.
    const lapsed = (head.overruled ?? []).filter((field) => entries.every((one) => one.overruled?.includes(field)));
    if (lapsed.length > 0)
      for (const { key, overruled = [] } of entries) draft.set(key, { overruled: difference(overruled, lapsed) });
    return head.key;
  }
  const [{ key: senior }] = bySeniority(draft.register, entries);
  for (const { key } of entries) draft.set(key, { mergedInto: key === senior ? undefined : senior, overruled: [] });
  return senior;
}

/**
 * Takes some crops out of their individual. An entry that a merge brought in goes with them if most of its crops do.
 * Otherwise several crops become a new individual, and a single one belongs to none, as it may be any other animal.
 */
export function split(draft: Draft, leaving: string[]): void {
  const { register } = draft;
  const { key, crops } = draft.individualOf(leaving[0])!;
  const entries = register.entriesOf(key);
  const leaves = new Set(leaving);
  function mostlyLeaves(entry: Entry): boolean {
    const own = register.cropsOfEntry(entry.key).filter(draft.exists);
    return 2 * own.filter((crop) => leaves.has(crop)).length > own.length;
  }
  const going = entries.filter(mostlyLeaves);
  // The photos that stay always keep an id.
  if (going.length === entries.length) going.shift();
  const staying = entries.filter((entry) => !going.includes(entry));

  if (going.length === 0) {
    if (leaving.length > 1) found(draft, leaving, false);
    else draft.assign(leaving[0]);
    return;
  }
  const [goingKey, stayingKey] = [going, staying].map((side) => regroup(draft, side));
  for (const crop of crops) {
    const individual = leaves.has(crop) ? goingKey : stayingKey;
    if (register.headOfCrop(crop)!.key !== individual) draft.assign(crop, { individual, isDirect: false });
  }
}

/** An individual that rested on nothing but a verdict is no animal once it is down to one crop. Its id stays taken. */
export function releaseIfUnfounded(draft: Draft, crop: string): void {
  const individual = draft.individualOf(crop);
  if (individual?.crops.length !== 1 || isCurated(individual)) return;
  if (!draft.register.assignments.get(crop)!.isDirect) draft.assign(crop);
}

/** Puts a crop into an individual on somebody's word, with no verdict. `key` may be that of a merged entry. */
export function assignDirectly(draft: Draft, crop: string, key: string): void {
  const target = draft.individual(key);
  if (target.crops.some((other) => other !== crop && photoOf(other) === photoOf(crop)))
    throw new Error(`Another crop of this photo is already ${target.id}, and two crops of one photo are two animals.`);
  const former = draft.individualOf(crop);
  const staysPut = former?.key === target.key;
  const individual = staysPut ? draft.register.assignments.get(crop)!.individual : key;
  draft.assign(crop, { individual, isDirect: true });
  if (former && !staysPut) for (const left of former.crops) releaseIfUnfounded(draft, left);
}
