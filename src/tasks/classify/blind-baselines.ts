import { fractionOf } from "../../core/hash.ts";
import { type ClassifyOptions, countOf, headlineOf } from "./options.ts";

/** The baselines that never read a text. They know only how common each gold label is. */
export class BlindBaselines {
  readonly #options: ClassifyOptions;
  readonly #counts: Map<string, number>;
  readonly #sets = new Map<string, number>();
  #items = 0;
  #labels = 0;

  constructor(options: ClassifyOptions, names: readonly string[]) {
    this.#options = options;
    this.#counts = new Map(names.toSorted().map((name) => [name, 0]));
  }

  add(gold: readonly string[]): void {
    const counted = this.#options.match === "first" ? gold.slice(0, 1) : gold;
    for (const label of counted) this.#counts.set(label, (this.#counts.get(label) ?? 0) + 1);
    const set = counted.toSorted().join("\n");
    this.#sets.set(set, (this.#sets.get(set) ?? 0) + 1);
    this.#items += 1;
    this.#labels += counted.length;
  }

  /** Every label, the commonest first. */
  all(): string[] {
    return [...this.#counts].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  }

  /** The best answer that is the same for every item, so that no arm can win by giving a constant one. */
  majority(): string[] {
    const all = this.all();
    const count = countOf(this.#options);
    if ("top" in count) return all.slice(0, count.top);
    if (headlineOf(this.#options) === "accuracy" && this.#options.match !== "any") {
      const [[commonest] = [""]] = [...this.#sets].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
      return all.filter((label) => commonest.split("\n").includes(label));
    }
    // A label raises micro-F1 as long as its share of the items is over half of the F1 reached so far.
    let [size, hits] = [0, 0];
    for (const label of all) {
      const gain = this.#counts.get(label) ?? 0;
      if (size > 0 && gain / this.#items <= hits / (size * this.#items + this.#labels)) break;
      [size, hits] = [size + 1, hits + gain];
    }
    return all.slice(0, size);
  }

  /** Drawn by the item's id, so that the order of the rows doesn't matter. */
  random(seed: number, id: string): string[] {
    const count = countOf(this.#options);
    const size = "top" in count ? count.top : Math.max(1, Math.round(this.#labels / Math.max(1, this.#items)));
    const left = [...this.#counts.keys()];
    return Array.from({ length: size }, (_, i) =>
      left.splice(Math.floor(fractionOf("random", seed, id, i) * left.length), 1),
    ).flat();
  }
}
