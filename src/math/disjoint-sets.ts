/** Union-find over the numbers below `count`. */
export class DisjointSets {
  private readonly parents: Int32Array;
  /** Meaningful at roots. */
  readonly sizes: Uint32Array;

  constructor(count: number) {
    this.parents = new Int32Array(count).map((_, i) => i);
    this.sizes = new Uint32Array(count).fill(1);
  }

  find(item: number): number {
    const { parents } = this;
    while (parents[item] !== item) {
      // Path halving: skipping a generation keeps the trees shallow.
      const grandparent = parents[parents[item]];
      parents[item] = grandparent;
      item = grandparent;
    }
    return item;
  }

  /** Takes two different roots, and returns the one that remains. */
  join(a: number, b: number): number {
    const [kept, joined] = this.sizes[a] < this.sizes[b] ? [b, a] : [a, b];
    this.parents[joined] = kept;
    this.sizes[kept] += this.sizes[joined];
    return kept;
  }
}
