/** Something for each of some pairs of numbered crops, in either order. A small map a crop is far quicker than one large one. */
export class PairMap<Value> {
  private readonly byLower: (Map<number, Value> | undefined)[] = [];

  get(a: number, b: number): Value | undefined {
    return this.byLower[Math.min(a, b)]?.get(Math.max(a, b));
  }

  set(a: number, b: number, value: Value): void {
    const lower = Math.min(a, b);
    while (this.byLower.length <= lower) this.byLower.push(undefined);
    this.byLower[lower] ??= new Map();
    this.byLower[lower].set(Math.max(a, b), value);
  }

  values(): Value[] {
    return this.byLower.flatMap((own) => [...(own?.values() ?? [])]);
  }
}
