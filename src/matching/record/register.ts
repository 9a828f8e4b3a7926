/** What a curator knows of an animal. An empty value means unknown. */
export interface Details {
  name?: string;
  sex?: 'female' | 'male' | '';
  notes?: string;
  /** Four digits. */
  birthYear?: string;
  status?: 'alive' | 'dead' | 'missing' | '';
  /** The key of her entry. */
  mother?: string;
  /** The crop that shows it best. */
  best?: string;
  /** The curator's own, by heading. */
  columns?: Record<string, string>;
}

/**
 * One id and what was said under it. A merge keeps both entries, and each keeps its own crops and details, so that a
 * later split can give them back.
 */
export interface Entry extends Details {
  /** Never changes, and is never shown. */
  key: string;
  id: string;
  formerIds?: string[];
  /** Those of its ids that the curator gave, and not Baleen. */
  known?: string[];
  /** The key of the entry that it was merged into, which is itself merged into none. */
  mergedInto?: string;
  /** The details that were typed over since the merge. A column is `columns.` and its heading. */
  overruled?: string[];
}

export interface Assignment {
  /** The entry's key. */
  individual: string;
  /** A person or a table put the crop here, so it stays whatever becomes of its verdicts. */
  isDirect: boolean;
}

export type RecordChange =
  /** Sets these fields. The first change of a key makes its entry, and has an id. */
  | { kind: 'individual'; key: string; fields: Partial<Omit<Entry, 'key'>> }
  /** With no assignment, the crop belongs to no individual. */
  | { kind: 'assign'; crop: string; to?: Assignment };

/** The entries of the catalogue, and the crops that are assigned to each. No entry is ever removed. */
export class Register {
  /** Oldest first, as are the assignments. */
  readonly entries: Map<string, Entry>;
  readonly assignments: Map<string, Assignment>;
  /** For a crop that was taken out and has been in no individual since, the entry that it was in. */
  readonly takenOutOf: Map<string, string>;
  /** By entry. A list is replaced and never changed, so that a copy of the register can share it. */
  private readonly ownCrops: Map<string, string[]>;
  private readonly mergedEntries: Map<string, string[]>;

  constructor(original?: Register) {
    this.entries = new Map(original?.entries);
    this.assignments = new Map(original?.assignments);
    this.takenOutOf = new Map(original?.takenOutOf);
    this.ownCrops = new Map(original?.ownCrops);
    this.mergedEntries = new Map(original?.mergedEntries);
  }

  apply(change: RecordChange): void {
    if (change.kind === 'assign') {
      const { crop, to } = change;
      const from = this.assignments.get(crop)?.individual;
      move(this.ownCrops, crop, from, to?.individual);
      if (from && !to) this.takenOutOf.set(crop, from);
      else this.takenOutOf.delete(crop);
      if (to) this.assignments.set(crop, to);
      else this.assignments.delete(crop);
      return;
    }
    const { key, fields } = change;
    const before = this.entries.get(key);
    const after = { key, id: '', ...before, ...fields };
    move(this.mergedEntries, key, before?.mergedInto, after.mergedInto);
    this.entries.set(key, after);
  }

  /** The entry whose id stands for this one. */
  head(key: string): Entry {
    const entry = this.entries.get(key)!;
    return entry.mergedInto ? this.entries.get(entry.mergedInto)! : entry;
  }

  headOfCrop(crop: string): Entry | undefined {
    const key = this.assignments.get(crop)?.individual;
    return key === undefined ? undefined : this.head(key);
  }

  /** All the entries of one animal, its head first. */
  entriesOf(key: string): Entry[] {
    const head = this.head(key);
    const merged = this.mergedEntries.get(head.key) ?? [];
    return [head, ...merged.map((other) => this.entries.get(other)!)];
  }

  /** Those of this entry alone, removed crops included. */
  cropsOfEntry(key: string): string[] {
    return this.ownCrops.get(key) ?? [];
  }
}

function move(lists: Map<string, string[]>, item: string, from?: string, to?: string): void {
  if (from === to) return;
  if (from) {
    const others = lists.get(from)!.filter((other) => other !== item);
    lists.set(from, others);
  }
  if (to) lists.set(to, [...(lists.get(to) ?? []), item]);
}

export const idsOf = ({ id, formerIds = [] }: Entry): string[] => [id, ...formerIds];
