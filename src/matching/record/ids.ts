import { greatest, group, max } from 'd3-array';
import type { RecordChange } from './register.ts';

/** Ids that differ only in case are one id. */
export const foldedId = (id: string): string => id.normalize().toLowerCase();

const DIGITS_AFTER_PREFIX = 4;

/** The ids that end in a number, each split before it. */
function splitIds(ids: Iterable<string>): { prefix: string; number: string }[] {
  return [...new Set(ids)].flatMap((id) => {
    const found = id.match(/^(.*?)(\d{1,12})$/);
    return found ? { prefix: found[1], number: found[2] } : [];
  });
}

const foundersKey = (crops: string[]) => crops.toSorted().join();

/** Every id that was ever given, undone ones too, since any of them may have been exported. */
export class IdHistory {
  /** By folded id, the key of the entry that Baleen gave it to. */
  readonly given = new Map<string, string>();
  private readonly used = new Set<string>();
  private readonly founded = new Map<string, { key: string; id: string }>();
  private series?: { prefix: string; digits: number; last: number };

  /** `prefix` is the project's own. Without one, new ids continue the commonest form among `knownIds`. */
  constructor(
    decisions: Iterable<RecordChange[]>,
    private readonly knownIds: string[],
    private readonly prefix?: string,
  ) {
    const keys = new Set<string>();
    for (const changes of decisions) {
      const assigned = changes.filter((change) => change.kind === 'assign');
      const cropsByKey = group(assigned, ({ to }) => to?.individual);
      for (const change of changes) {
        if (change.kind !== 'individual') continue;
        const { id, formerIds = [], known = [] } = change.fields;
        for (const former of formerIds) this.used.add(former);
        if (!id) continue;
        const { key } = change;
        const isFounding = !keys.has(key);
        keys.add(key);
        this.used.add(id);
        if (known.includes(id)) continue;
        this.given.set(foldedId(id), key);
        const founders = (cropsByKey.get(key) ?? []).map(({ crop }) => crop);
        if (isFounding) this.founded.set(foundersKey(founders), { key, id });
      }
    }
  }

  /** The individual that exactly these crops made once before. */
  foundedBy(crops: string[]): { key: string; id: string } | undefined {
    return crops.length > 0 ? this.founded.get(foundersKey(crops)) : undefined;
  }

  /** For an id that the decision in hand brings in. */
  reserve(id: string): void {
    this.used.add(id);
    this.series = undefined;
  }

  next(): string {
    this.series ??= this.findSeries();
    this.series.last++;
    const id = this.series.prefix + String(this.series.last).padStart(this.series.digits, '0');
    this.used.add(id);
    return id;
  }

  private findSeries() {
    const byPrefix = group(splitIds(this.knownIds), ({ prefix }) => prefix);
    const prefix = this.prefix ?? greatest(byPrefix, ([, ids]) => ids.length)?.[0] ?? '';
    // A prefix may itself end in a digit, so the ids are cut after it and not before their number.
    const endings = [...this.used].flatMap((id) =>
      foldedId(id).startsWith(foldedId(prefix)) ? id.slice(prefix.length) : [],
    );
    const numbers = endings.filter((ending) => /^\d{1,12}$/.test(ending));
    const usualDigits = this.prefix ? DIGITS_AFTER_PREFIX : 1;
    const digits = max(numbers, (number) => (number.startsWith('0') ? number.length : 1)) ?? usualDigits;
    return { prefix, digits, last: max(numbers, Number) ?? 0 };
  }
}
