import type { Keys } from './schema.ts';

const halves = (keys: BigUint64Array) => new Uint32Array(keys.buffer, keys.byteOffset, 2 * keys.length);

/** Keys by position, and positions by key. A Map of a million BigInts takes ten times the memory and the time. */
export class KeyIndex {
  count = 0;
  private keys = new BigUint64Array(1024);
  /** Open addressing on a key's low half, which is already a hash. A slot holds a position plus one. */
  private slots = new Uint32Array(2048);
  private order?: Uint32Array<ArrayBuffer>;

  add(keys: BigUint64Array): void {
    let first = this.count;
    if (first + keys.length > this.keys.length) {
      const grown = new BigUint64Array(2 ** Math.ceil(Math.log2(first + keys.length)));
      grown.set(this.keys);
      this.keys = grown;
      this.slots = new Uint32Array(2 * grown.length);
      first = 0;
    }
    this.keys.set(keys, this.count);
    this.count += keys.length;
    const words = halves(this.keys);
    const mask = this.slots.length - 1;
    for (let position = first; position < this.count; position++) {
      let slot = words[2 * position] & mask;
      while (this.slots[slot]) slot = (slot + 1) & mask;
      this.slots[slot] = position + 1;
    }
    this.order = undefined;
  }

  /** Keys that are not here are left out. */
  positionsOf(keys: BigUint64Array): Uint32Array<ArrayBuffer> {
    const asked = halves(keys);
    const words = halves(this.keys);
    const { slots } = this;
    const positions = new Uint32Array(keys.length);
    let found = 0;
    for (let at = 0; at < asked.length; at += 2) {
      // Stored features list their images in import order, and a look at the next position costs no cache miss.
      const next = found > 0 ? positions[found - 1] + 1 : this.count;
      if (next < this.count && words[2 * next] === asked[at] && words[2 * next + 1] === asked[at + 1]) {
        positions[found++] = next;
        continue;
      }
      for (let slot = asked[at] & (slots.length - 1); slots[slot]; slot = (slot + 1) & (slots.length - 1)) {
        const position = slots[slot] - 1;
        if (words[2 * position] !== asked[at] || words[2 * position + 1] !== asked[at + 1]) continue;
        positions[found++] = position;
        break;
      }
    }
    return positions.subarray(0, found);
  }

  find(key: bigint): number | undefined {
    return this.positionsOf(BigUint64Array.of(key)).at(0);
  }

  /** For an index in which keys repeat. */
  findAll(key: bigint): number[] {
    const { slots } = this;
    const mask = slots.length - 1;
    const positions = [];
    for (let slot = Number(key & BigInt(mask)); slots[slot]; slot = (slot + 1) & mask) {
      if (this.keys[slots[slot] - 1] === key) positions.push(slots[slot] - 1);
    }
    return positions;
  }

  keysOf(positions: Uint32Array): Keys {
    const keys = new BigUint64Array(positions.length);
    const taken = halves(keys);
    const words = halves(this.keys);
    for (let i = 0; i < positions.length; i++) {
      taken[2 * i] = words[2 * positions[i]];
      taken[2 * i + 1] = words[2 * positions[i] + 1];
    }
    return keys;
  }

  inOrder(wanted?: (position: number) => boolean): Uint32Array<ArrayBuffer> {
    this.order ??= this.positionsOf(this.keys.slice(0, this.count).sort());
    const order = this.order.slice();
    if (!wanted) return order;
    let kept = 0;
    for (let i = 0; i < order.length; i++) if (wanted(order[i])) order[kept++] = order[i];
    return order.slice(0, kept);
  }
}
