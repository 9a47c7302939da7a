import { at } from "../core/at.ts";
import type { Metric } from "../core/evaluation.ts";
import type { Arm } from "../core/item.ts";
import type { StoredAnswer } from "../store/store.ts";

export interface Cost {
  readonly read: number;
  readonly written: number;
  readonly seconds: number;
}

/** What each arm of one data set spent. */
export class Costs {
  readonly #arms: readonly Arm[];
  readonly #items: number;
  readonly #totals: { read: number; written: number; seconds: number }[];

  constructor(arms: readonly Arm[], items: number) {
    this.#arms = arms;
    this.#items = items;
    this.#totals = arms.map(() => ({ read: 0, written: 0, seconds: 0 }));
  }

  add(place: number, { tokens, seconds }: StoredAnswer): void {
    const total = at(this.#totals, place);
    total.read += tokens.read;
    total.written += tokens.written;
    total.seconds += seconds;
  }

  perItem(arm: string): Cost {
    const { read, written, seconds } = at(
      this.#totals,
      this.#arms.findIndex(({ name }) => name === arm),
    );
    return { read: read / this.#items, written: written / this.#items, seconds: seconds / this.#items };
  }

  /** Time is left to the report, so that a study's metrics are the same on every run. */
  metrics(): Metric[] {
    return this.#arms.flatMap(({ name: arm, kind }) => {
      const { read, written } = this.perItem(arm);
      return Object.entries(kind === "language" ? { prompt_tokens: read, answer_tokens: written } : {}).map(
        ([metric, value]): Metric => ({
          arm,
          metric,
          estimate: { defined: true, value },
          n: this.#items,
          note: "The mean for an item.",
        }),
      );
    });
  }
}
