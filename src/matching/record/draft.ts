import { isEqual } from 'es-toolkit';
import { pairKey, photoOf, type CropBox, type Judged, type MatchChange, type MatchState } from '../decisions.ts';
import { foldedId, IdHistory } from './ids.ts';
import { individualIn, type Individual } from './individual.ts';
import { idsOf, Register, type Assignment, type Entry, type RecordChange } from './register.ts';

export interface Surroundings {
  state: MatchState;
  /** Whether a crop is in the project now. */
  exists: (crop: string) => boolean;
  /** Every decision of the log, undone ones too. */
  everDecided: { verb?: string; changes: MatchChange[] }[];
  idPrefix?: string;
  newKey: () => string;
}

const isRecordChange = (change: MatchChange): change is RecordChange =>
  change.kind === 'individual' || change.kind === 'assign';

/** A decision in the making. Each edit sees those before it, and none takes effect until `changes` is in the log. */
export class Draft {
  readonly changes: MatchChange[] = [];
  readonly register: Register;
  private readonly crops = new Map<string, CropBox[]>();
  private readonly verdicts = new Map<string, Judged>();
  private history?: IdHistory;
  private keysById?: Map<string, string>;

  constructor(private readonly surroundings: Surroundings) {
    this.register = new Register(surroundings.state.register);
  }

  readonly exists = (crop: string): boolean => {
    const drawn = this.crops.get(photoOf(crop));
    return drawn?.length ? drawn.some(({ id }) => id === crop) : this.surroundings.exists(crop);
  };

  add(change: MatchChange): void {
    this.changes.push(change);
    if (isRecordChange(change)) this.register.apply(change);
    if (change.kind === 'crops') this.crops.set(change.photo, change.crops);
    if (change.kind === 'verdict') this.verdicts.set(pairKey(change.a, change.b), change);
  }

  set(key: string, fields: Partial<Omit<Entry, 'key'>>): void {
    const changesIds = 'id' in fields || 'formerIds' in fields;
    const before = this.register.entries.get(key);
    if (changesIds && before) for (const id of idsOf(before)) this.keysById?.delete(foldedId(id));
    this.add({ kind: 'individual', key, fields });
    if (changesIds) for (const id of idsOf(this.register.entries.get(key)!)) this.keysById?.set(foldedId(id), key);
  }

  assign(crop: string, to?: Assignment): void {
    const now = this.register.assignments.get(crop);
    if (now?.individual !== to?.individual || now?.isDirect !== to?.isDirect) this.add({ kind: 'assign', crop, to });
  }

  verdictOn(a: string, b: string): Judged | undefined {
    const key = pairKey(a, b);
    return this.verdicts.get(key) ?? this.surroundings.state.verdicts.get(key);
  }

  individual(key: string): Individual {
    return individualIn(this.register, key, this.exists);
  }

  individualOf(crop: string): Individual | undefined {
    const head = this.register.headOfCrop(crop);
    return head && this.individual(head.key);
  }

  /** Whether the person put this crop where it is, with no table and no verdict. */
  wasAssignedByHand(crop: string): boolean {
    const now = this.register.assignments.get(crop);
    const isPlacing = (change: MatchChange) =>
      change.kind === 'assign' && change.crop === crop && isEqual(change.to, now);
    return this.surroundings.everDecided.findLast(({ changes }) => changes.some(isPlacing))?.verb === 'assign';
  }

  /** The entry that has this id now, or had it before. */
  entryWithId(id: string): Entry | undefined {
    const entries = this.register.entries.values();
    this.keysById ??= new Map([...entries].flatMap((entry) => idsOf(entry).map((own) => [foldedId(own), entry.key])));
    return this.register.entries.get(this.keysById.get(foldedId(id)) ?? '');
  }

  newKey(): string {
    return this.surroundings.newKey();
  }

  /** It reads the whole log, so it is made only when an id is needed. */
  get ids(): IdHistory {
    const { everDecided, idPrefix } = this.surroundings;
    this.history ??= new IdHistory(
      [...everDecided, this].map(({ changes }) => changes.filter(isRecordChange)),
      [...this.register.entries.values()].flatMap(({ known = [] }) => known),
      idPrefix,
    );
    return this.history;
  }
}
