const SHARDS = 64;
const SLOT = 3;

/**
 * Remembers the row in which each id first came, in 12 bytes an id: a 64-bit hash and the row. The table is in shards
 * that grow one at a time, so that memory never doubles at once.
 */
export class SeenIds {
  readonly #shards = Array.from({ length: SHARDS }, () => ({ slots: new Uint32Array(16 * SLOT), used: 0 }));

  /** The earlier row with this id, if there is one. Rows count from 1. */
  add(id: string, row: number): number | undefined {
    let high = 0x811c9dc5;
    let low = 0x9e3779b9;
    for (let i = 0; i < id.length; i++) {
      high = Math.imul(high ^ id.charCodeAt(i), 0x85ebca6b);
      low = Math.imul(low ^ id.charCodeAt(i), 0xc2b2ae35);
      high ^= high >>> 15;
      low ^= low >>> 13;
    }
    const shard = this.#shards[(high >>> 0) % SHARDS];
    if (shard === undefined) return undefined;
    const earlier = place(shard.slots, high >>> 0, low >>> 0, row);
    if (earlier === undefined && ++shard.used * SLOT > shard.slots.length * 0.8) {
      const old = shard.slots;
      shard.slots = new Uint32Array(Math.ceil((old.length / SLOT) * 1.5) * SLOT);
      for (let i = 0; i < old.length; i += SLOT) {
        if (old[i + 2]) place(shard.slots, old[i] ?? 0, old[i + 1] ?? 0, old[i + 2] ?? 0);
      }
    }
    return earlier;
  }
}

function place(slots: Uint32Array, high: number, low: number, row: number): number | undefined {
  for (let i = (low % (slots.length / SLOT)) * SLOT; ; i = (i + SLOT) % slots.length) {
    if (slots[i + 2] === 0) {
      slots[i] = high;
      slots[i + 1] = low;
      slots[i + 2] = row;
      return undefined;
    }
    if (slots[i] === high && slots[i + 1] === low) return slots[i + 2];
  }
}
