import { digestOf, fractionOf } from "../core/hash.ts";
import type { Item } from "../core/item.ts";
import { WorstFirst } from "../scoring/worst-first.ts";
import type { DatasetRecord } from "../study/run-record.ts";
import type { Asker } from "../tasks/method.ts";

const RETESTED = 8;
/** With fewer items, a reader sees at a glance what the answers are worth. */
const FEWEST_ITEMS = 10;

/** Draws the items that are retested, by their ids, so that every shard and every order of the rows gives the same. */
export class RetestDraw {
  readonly #drawn = new WorstFirst<{ position: number; item: Item }>(RETESTED);

  add(item: Item, position: number): void {
    this.#drawn.add(fractionOf("retest", item.id), () => ({ position, item }));
  }

  retests(askers: readonly Asker[]): DatasetRecord["retests"] {
    if (this.#drawn.total < FEWEST_ITEMS || !askers.some(({ retest }) => retest)) return undefined;
    return this.#drawn.entries().map(({ position, item }) => ({
      position,
      questions: askers.map(({ retest }) => retest?.(item.input).map(digestOf) ?? []),
    }));
  }
}
