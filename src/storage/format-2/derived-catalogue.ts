import { group } from 'd3-array';
import { isEqual, uniq } from 'es-toolkit';
import type { Assignment, Entry, RecordChange } from '../../matching/record/register.ts';
import { Numbering } from './numbering.ts';

// Up to format 2, individuals followed from the verdicts, and an id and its details rested on one crop. This repeats
// those rules for the migration, so it must not change with the rules of today.

export type OldChange =
  | { kind: 'crops'; photo: string; crops: { id: string }[] }
  | { kind: 'verdict'; a: string; b: string; verdict: string }
  | { kind: 'name'; crop: string; name: string }
  | { kind: 'about'; crop: string; about: { sex?: string; notes?: string } }
  | { kind: 'known'; crop: string; id: string }
  | { kind: 'new'; crop: string; isNew: boolean }
  | { kind: 'aside' | 'grade' | 'facts' };

type Fields = Partial<Omit<Entry, 'key'>>;
type Said = Partial<Record<'name' | 'sex' | 'notes', string>>;

/** An entry that lists nothing. An id of Baleen's stays taken. */
const EMPTY: Fields = { known: [], mergedInto: undefined, name: '', sex: '', notes: '' };

export class DerivedCatalogue {
  private readonly numbering = new Numbering();
  private readonly drawn = new Map<string, string[]>();
  private readonly said = new Map<string, Said>();
  private cachedKnown?: Map<string, string[]>;
  /** What the changes returned so far have made. */
  private readonly entries = new Map<string, Fields>();
  private readonly assignments = new Map<string, Assignment>();
  private readonly animals = new Map<string, { crops: string[]; keys: string[] }>();

  /** Takes one decision, and returns the changes that say its effect on the catalogue outright. */
  apply(changes: OldChange[]): RecordChange[] {
    const touched = new Set(changes.flatMap((change) => this.change(change)));
    this.numbering.settle();
    // A catalogue's id can take the place of any that Baleen gave.
    if (changes.some(({ kind }) => kind === 'known')) for (const crop of this.numbering.given.keys()) touched.add(crop);

    const wanted = new Map<string, Fields>();
    const assigned = new Map<string, Assignment | undefined>();
    const formerKeys = new Set<string>();
    const animals: { crops: string[]; keys: string[] }[] = [];
    for (const crop of touched) {
      for (const other of this.animals.get(crop)?.crops ?? []) touched.add(other);
      for (const key of this.animals.get(crop)?.keys ?? []) formerKeys.add(key);
      if (assigned.has(crop)) continue;
      const crops = this.animalOf(crop);
      for (const member of crops) touched.add(member);
      animals.push({ crops, keys: this.describe(crops, wanted, assigned) });
    }
    for (const animal of animals) for (const crop of animal.crops) this.animals.set(crop, animal);
    for (const key of formerKeys) {
      if (wanted.has(key)) continue;
      const before = this.entries.get(key)!;
      // The curator must be able to give a catalogue's id again, and it must never pass for one of Baleen's.
      wanted.set(key, { ...before, ...EMPTY, id: before.known?.length ? '' : before.id });
    }
    return this.differences(wanted, assigned);
  }

  isAssigned(crop: string): boolean {
    return this.assignments.has(crop);
  }

  /** Returns the crops whose animal may have changed. */
  private change(change: OldChange): string[] {
    switch (change.kind) {
      case 'crops': {
        const before = this.cropsOf(change.photo);
        const ids = change.crops.map(({ id }) => id);
        this.drawn.set(change.photo, ids);
        return [...before, ...this.cropsOf(change.photo)];
      }
      case 'verdict':
        this.numbering.link(change.a, change.b, change.verdict === 'same');
        return [change.a, change.b];
      case 'name':
      case 'about': {
        const said = change.kind === 'name' ? { name: change.name } : change.about;
        this.said.set(change.crop, { ...this.said.get(change.crop), ...said });
        return [change.crop];
      }
      case 'known':
        this.numbering.know(change.crop, change.id);
        this.cachedKnown = undefined;
        return [change.crop];
      case 'new':
        this.numbering.declare(change.crop, change.isNew);
        return [change.crop];
      default:
        return [];
    }
  }

  private cropsOf(photo: string): string[] {
    const drawn = this.drawn.get(photo) ?? [];
    return drawn.length > 0 ? drawn : [photo];
  }

  private exists(crop: string): boolean {
    return this.cropsOf(crop.split('~')[0]).includes(crop);
  }

  private get cropsByKnownId(): Map<string, string[]> {
    const { known } = this.numbering;
    this.cachedKnown ??= group([...known.keys()], (crop) => known.get(crop)!);
    return this.cachedKnown;
  }

  private animalOf(start: string): string[] {
    const { known, links } = this.numbering;
    const members = new Set([start]);
    if (!this.exists(start)) return [start];
    for (const crop of members) {
      const namesakes = known.has(crop) ? this.cropsByKnownId.get(known.get(crop)!)! : [];
      for (const other of [...(links.get(crop) ?? []), ...namesakes]) if (this.exists(other)) members.add(other);
    }
    return [...members];
  }

  /** An animal's ids, the one that stood first, each with the crops that it rested on. */
  private idsOn(crops: string[]): { key: string; id: string; isKnown: boolean; anchors: string[] }[] {
    const { known, given, declaredNew } = this.numbering;
    const members = new Set(crops);
    const inOrder = (ids: Map<string, string>) =>
      crops.some((crop) => ids.has(crop)) ? [...ids.keys()].filter((crop) => members.has(crop)) : [];
    const catalogued = Array.from(
      group(inOrder(known), (crop) => known.get(crop)!),
      ([id, anchors]) => ({ key: `known ${id}`, id, isKnown: true, anchors }),
    );
    const isIndividual = crops.length > 1 || catalogued.length > 0 || declaredNew.has(crops[0]);
    if (!isIndividual || !this.exists(crops[0])) return [];
    const numbered = inOrder(given).map((crop) => {
      const id = given.get(crop)!;
      const shown = this.cropsByKnownId.has(id) ? `${id} (new)` : id;
      return { key: `given ${id}`, id: shown, isKnown: false, anchors: [crop] };
    });
    if (catalogued.length + numbered.length > 0) return [...catalogued, ...numbered];
    // The crop that its id rested on was removed, so it went by the first crop of its oldest match.
    const first = this.numbering.firstMatchAmong(members);
    return first ? [{ key: `crop ${first}`, id: first.slice(0, 6), isKnown: false, anchors: [first] }] : [];
  }

  /** Fills in one animal's entries and assignments, and returns the entries' keys. */
  private describe(crops: string[], wanted: Map<string, Fields>, assigned: Map<string, Assignment | undefined>) {
    const ids = this.idsOn(crops);
    const keys = ids.map(({ key }) => key);
    const { known, declaredNew } = this.numbering;
    function keyOf(crop: string, former = ''): string {
      return ids.find(({ anchors }) => anchors.includes(crop))?.key ?? (keys.includes(former) ? former : keys[0]);
    }
    for (const crop of crops) {
      const individual = keyOf(crop, this.assignments.get(crop)?.individual);
      const isDirect = known.has(crop) || declaredNew.has(crop);
      assigned.set(crop, individual ? { individual, isDirect } : undefined);
    }
    const said = (among: string[], field: keyof Said) =>
      uniq(among.flatMap((crop) => this.said.get(crop)?.[field] || [])).sort();
    for (const { key, id, isKnown } of ids) {
      const own = crops.filter((crop) => assigned.get(crop)!.individual === key);
      const sexes = said(own, 'sex') as Entry['sex'][];
      wanted.set(key, {
        id,
        known: isKnown ? [id] : [],
        mergedInto: key === keys[0] ? undefined : keys[0],
        name: said(own, 'name').join(' = '),
        notes: said(own, 'notes').join('\n'),
        sex: sexes.length === 1 ? sexes[0] : '',
      });
    }
    return keys;
  }

  private differences(wanted: Map<string, Fields>, assigned: Map<string, Assignment | undefined>): RecordChange[] {
    const changes: RecordChange[] = [];
    for (const [key, fields] of wanted) {
      if (!isEqual(fields, this.entries.get(key))) changes.push({ kind: 'individual', key, fields });
      this.entries.set(key, fields);
    }
    for (const [crop, to] of assigned) {
      if (!isEqual(to, this.assignments.get(crop))) changes.push({ kind: 'assign', crop, to });
      if (to) this.assignments.set(crop, to);
      else this.assignments.delete(crop);
    }
    return changes;
  }
}
