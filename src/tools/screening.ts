// A stored review, as its two front ends need it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import type { Item } from "../core/item.ts";
import { type StoredRun, watchRun } from "../results/stored-run.ts";
import type { People } from "../review/people.ts";
import { type Decided, decisionsOf, isKept, type Stopping, stoppingOf } from "../review/screening.ts";
import type { Features } from "../stats/svm.ts";
import { STORE } from "../store/store.ts";
import { keyOf } from "../study/run-record.ts";
import type { Dataset } from "../study/schema.ts";
import { featuresOf, type Words, wordsOf } from "../tasks/screen/features.ts";
import { vectorIn } from "../tasks/screen/methods.ts";
import type { ScreenOptions } from "../tasks/screen/options.ts";
import { Ranking } from "../tasks/screen/ranking.ts";
import { type Input, idsToScreen, type Meaning } from "../tasks/screen/types.ts";

export function screenOptions(options: Dataset): ScreenOptions {
  if (options.task === "screen" && options.simulate === undefined) return options;
  throw new InputError(
    options.task === "screen"
      ? "This run is a replay, which has every decision already."
      : "This run is no screening for a review.",
  );
}

/** The review that a folder holds, which a later search adds to. */
export function earlierReview(out: string): ScreenOptions | undefined {
  if (!["study.yaml", STORE].every((name) => existsSync(join(out, name)))) return undefined;
  const options = watchRun(out, ({ record }) => at(record.study.datasets, 0));
  return options.task === "screen" && options.simulate === undefined ? options : undefined;
}

/** Each record's, as far as the encoder has come. */
export function meaningsIn({ store, record }: StoredRun, index: number): (Meaning | undefined)[] {
  const arm = at(at(record.datasets, index).arms, 0);
  const answerTo = (question: string) => store.answer(keyOf(record, arm, question))?.answer;
  let criteria: Meaning["criteria"] | undefined;
  return Array.from(store.items(index), ({ questions }) => {
    const [ofTitle = "", ofCriteria = ""] = at(questions, 0);
    criteria ??= vectorIn(answerTo(ofCriteria));
    const title = vectorIn(answerTo(ofTitle));
    return title && criteria && { title, criteria };
  });
}

export interface Standing {
  readonly decisions: readonly Decided[];
  readonly stopping: Stopping;
  /** The records to screen next, the likeliest include first. */
  next(count: number): Item<Input>[];
}

/** The records with their order. It goes by their words alone until it is given their meanings. */
export class Screening {
  readonly #items: readonly Item<Input>[];
  readonly #rows: ReadonlyMap<string, number>;
  readonly #known: readonly number[];
  readonly #open: ReadonlySet<string>;
  readonly #words: Words;
  readonly #recall: number;
  #rankings = new Map<string, Ranking>();
  #features: Features;

  constructor(items: readonly Item[], { criteria, recall }: ScreenOptions) {
    [this.#items, this.#recall] = [items as readonly Item<Input>[], recall];
    this.#rows = new Map(items.map(({ id }, row) => [id, row]));
    this.#known = this.#items.flatMap(({ input }, row) => (input.isKnown ? row : []));
    this.#open = idsToScreen(this.#items);
    this.#words = wordsOf(
      this.#items.map(({ input }) => input.text),
      criteria,
    );
    this.#features = featuresOf(this.#words);
  }

  useMeanings(meanings: readonly (Meaning | undefined)[]): void {
    [this.#features, this.#rankings] = [featuresOf(this.#words, meanings), new Map()];
  }

  /** A reviewer's order learns from their own decisions alone. */
  standingOf(people: People, reviewer: string, frame: string): Standing {
    const rowOf = ({ id }: Decided): number => this.#rows.get(id) ?? -1;
    const decisions = decisionsOf(people, reviewer).filter((own) => !this.#known.includes(rowOf(own)));
    const lessons = [
      ...this.#known.map((row) => ({ row, isIncluded: true })),
      ...decisions.map((own) => ({ row: rowOf(own), isIncluded: isKept(own) })),
    ];
    const ranking = this.#rankings.get(reviewer) ?? new Ranking(this.#features, this.#items.length);
    this.#rankings.set(reviewer, ranking);
    const stopping = stoppingOf(decisions, this.#open, frame, this.#recall);
    const skipped = stopping.skipped.flatMap((id) => this.#rows.get(id) ?? []);
    const rowsNext = (count: number): number[] => [
      ...new Set([...skipped, ...ranking.next(lessons, count, count > 1)]),
    ];
    return {
      decisions,
      stopping,
      next: (count) =>
        rowsNext(count)
          .slice(0, count)
          .map((row) => at(this.#items, row)),
    };
  }
}
