import { greatest, group, max } from 'd3-array';

interface Series {
  prefix: string;
  digits: number;
  last: number;
}

/** The distinct ids that end in a number, each split before it. */
function splitIds(ids: Iterable<string>): { prefix: string; number: string }[] {
  return [...new Set(ids)].flatMap((id) => {
    const found = id.match(/^(.*?)(\d{1,12})$/);
    return found ? { prefix: found[1], number: found[2] } : [];
  });
}

/** How ids were given up to format 2. Each rested on one crop, and went wherever that crop went. */
export class Numbering {
  /** Crops of an existing catalogue, and the crops that new ids rest on, both oldest first. */
  readonly known = new Map<string, string>();
  readonly given = new Map<string, string>();
  readonly declaredNew = new Set<string>();
  readonly links = new Map<string, Set<string>>();
  /** The latest verdict on each pair, in the order in which the pairs were first judged. */
  private readonly verdicts = new Map<string, { a: string; b: string; same: boolean }>();
  private readonly touched = new Set<string>();
  /** The series that new ids continue. */
  private series?: Series;

  link(a: string, b: string, same: boolean): void {
    this.verdicts.set([a, b].sort().join(), { a, b, same });
    this.linkOneWay(a, b, same);
    this.linkOneWay(b, a, same);
  }

  private linkOneWay(from: string, to: string, same: boolean): void {
    const linked = this.links.get(from) ?? new Set<string>();
    if (same) linked.add(to);
    else linked.delete(to);
    this.links.set(from, linked);
    this.touched.add(from);
  }

  firstMatchAmong(crops: Set<string>): string | undefined {
    return [...this.verdicts.values()].find(({ a, b, same }) => same && crops.has(a) && crops.has(b))?.a;
  }

  know(crop: string, id: string): void {
    if (id) this.known.set(crop, id);
    else this.known.delete(crop);
    this.touched.add(crop);
    this.series = undefined;
  }

  declare(crop: string, isNew: boolean): void {
    if (isNew) this.declaredNew.add(crop);
    else this.declaredNew.delete(crop);
    this.touched.add(crop);
  }

  /** Gives ids to the individuals that the last decision made. */
  settle(): void {
    for (const crop of this.touched) {
      const members = new Set([crop]);
      for (const member of members) for (const other of this.links.get(member) ?? []) members.add(other);
      const hasId = [...members].some((member) => this.known.has(member) || this.given.has(member));
      if (!hasId && (members.size > 1 || this.declaredNew.has(crop))) this.given.set(crop, this.next());
    }
    this.touched.clear();
  }

  private next(): string {
    this.series ??= this.findSeries();
    this.series.last++;
    return this.series.prefix + String(this.series.last).padStart(this.series.digits, '0');
  }

  /** The catalogue's commonest form of id, such as MN0007, and the highest number that has been used in it. */
  private findSeries(): Series {
    const byPrefix = group(splitIds(this.known.values()), ({ prefix }) => prefix);
    const known = greatest(byPrefix.values(), ({ length }) => length) ?? [];
    const prefix = known.at(0)?.prefix ?? '';
    const given = splitIds(this.given.values()).filter((id) => id.prefix === prefix);
    const digits = max(known, ({ number }) => (number.startsWith('0') ? number.length : 1)) ?? 1;
    const last = max([...known, ...given], ({ number }) => Number(number)) ?? 0;
    return { prefix, digits, last };
  }
}
