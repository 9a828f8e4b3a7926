import { greatest, group, max } from 'd3-array';

/**
 * Gives each individual an id for good. An id rests on one crop, so after a merge both stay, and after a split the part
 * with that crop keeps it. No id is given twice.
 */
export class Numbering {
  /** Crops of an existing catalogue, and the crops that new ids rest on, both oldest first. */
  readonly known = new Map<string, string>();
  readonly given = new Map<string, string>();
  readonly declaredNew = new Set<string>();
  private readonly links = new Map<string, Set<string>>();
  private readonly touched = new Set<string>();
  /** The series that new ids continue. */
  private series?: { prefix: string; digits: number; last: number };

  link(a: string, b: string, same: boolean): void {
    for (const [from, to] of [
      [a, b],
      [b, a],
    ]) {
      if (!this.links.has(from)) this.links.set(from, new Set());
      this.links.get(from)![same ? 'add' : 'delete'](to);
      this.touched.add(from);
    }
  }

  know(crop: string, id: string): void {
    if (id) this.known.set(crop, id);
    else this.known.delete(crop);
    this.touched.add(crop);
    this.series = undefined;
  }

  declare(crop: string, isNew: boolean): void {
    this.declaredNew[isNew ? 'add' : 'delete'](crop);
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

  /** The catalogue's commonest form of id, such as MN0007, counted on from the highest. */
  private next(): string {
    if (!this.series) {
      const parts = (ids: Iterable<string>) =>
        [...new Set(ids)].map((id) => id.match(/^(.*?)(\d{1,12})$/)).filter((found) => !!found);
      const [prefix = '', known = []] =
        greatest(
          group(parts(this.known.values()), ([, prefix]) => prefix),
          ([, { length }]) => length,
        ) ?? [];
      const all = [...known, ...parts(this.given.values()).filter((found) => found[1] === prefix)];
      const digits = max(known, ([, , number]) => (number.startsWith('0') ? number.length : 1)) ?? 1;
      this.series = { prefix, digits, last: max(all, ([, , number]) => Number(number)) ?? 0 };
    }
    return this.series.prefix + String(++this.series.last).padStart(this.series.digits, '0');
  }
}
