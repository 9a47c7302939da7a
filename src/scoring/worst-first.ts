/** Keeps the few entries of a stream that rank highest, the earlier of equals first, in bounded memory. */
export class WorstFirst<Entry> {
  readonly #most: number;
  #kept: { badness: number; entry: Entry }[] = [];
  #floor = Number.NEGATIVE_INFINITY;
  #total = 0;

  constructor(most: number) {
    this.#most = most;
  }

  /** How many entries were offered. */
  get total(): number {
    return this.#total;
  }

  /** `make` is called only for an entry that may be kept. */
  add(badness: number, make: () => Entry): void {
    this.#total += 1;
    if (badness <= this.#floor || this.#kept.push({ badness, entry: make() }) <= 2 * this.#most) return;
    this.entries();
    this.#floor = this.#kept.at(-1)?.badness ?? this.#floor;
  }

  entries(): Entry[] {
    this.#kept = this.#kept.sort((a, b) => b.badness - a.badness).slice(0, this.#most);
    return this.#kept.map(({ entry }) => entry);
  }
}
