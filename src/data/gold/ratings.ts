import { InputError } from "../../core/errors.ts";
import { counted, fold, quoted } from "../../core/words.ts";
import type { Table } from "../table/table.ts";
import { isMissing } from "../table/values.ts";
import { Warnings } from "../warnings.ts";
import { looksLikeEntities } from "./entity-cells.ts";
import { type FindLabel, parseList, splitLabels } from "./split-labels.ts";

/** One rater's labels for one item, as written: undefined where the cells are blank, and empty for "no label". */
export type Rating = string[] | undefined;

export interface RatingRules {
  /** Knows the user's labels, if there are any yet. */
  readonly find?: FindLabel | undefined;
  readonly rename: (name: string) => string;
  /** Whether an item is expected to have several labels. */
  readonly several: boolean;
}

const TICKED = /^(1(\.0+)?|true|t|yes|y|x|\+|checked|✓|✔)$/;
const UNTICKED = /^(0(\.0+)?|false|f|no|n|-|unchecked|)$/;
const NO_LABEL = /^\(?(none|no label|none of these)\)?$/;
const MOST_VALUES = 200_000;

function isUnknown(cell: string): boolean {
  return isMissing(cell) && !UNTICKED.test(fold(cell));
}

export interface Ratings {
  read(cells: readonly string[]): Rating;
  /** Every label that they name, with repeats, and whether any row has several. */
  readonly names: readonly string[];
  readonly several: boolean;
}

/** An expert's labels, or answers that were made elsewhere, in these columns of a table. */
export async function surveyRatings(
  table: Table,
  places: readonly number[],
  rules: RatingRules,
  warnings: Warnings,
): Promise<Ratings> {
  const cellsOf = (cells: readonly string[]): string[] => places.map((place) => cells[place] ?? "");
  const survey = new RatingSurvey(table.name, cellsOf(table.columns));
  for await (const { cells, number } of table.rows(new Warnings())) survey.add(cellsOf(cells), table.unit, number);
  const ratings = survey.finish(rules, warnings);
  return { ...ratings, read: (cells) => ratings.read(cellsOf(cells)) };
}

/** Sees all of a rater's cells first, since only the whole column shows how one cell is meant. */
class RatingSurvey {
  readonly #file: string;
  readonly #columns: readonly string[];
  /** Each distinct cell, with where it first came. */
  readonly #values = new Map<string, string>();
  readonly #cells = { filled: 0, ticks: 0 };
  #mostFilled = 0;
  #mostTicked = 0;

  constructor(file: string, columns: readonly string[]) {
    this.#file = file;
    this.#columns = columns;
  }

  add(cells: readonly string[], unit: string, number: number): void {
    for (const cell of cells) if (!this.#values.has(cell)) this.#values.set(cell, `${unit} ${number}`);
    if (cells.length > 1) {
      const filled = cells.filter((cell) => !isMissing(cell)).map(fold);
      this.#cells.filled += filled.length;
      this.#cells.ticks += filled.filter((cell) => TICKED.test(cell) || UNTICKED.test(cell)).length;
      this.#mostFilled = Math.max(this.#mostFilled, new Set(filled).size);
      this.#mostTicked = Math.max(this.#mostTicked, filled.filter((cell) => TICKED.test(cell)).length);
    }
    if (this.#values.size > MOST_VALUES) {
      const limit = counted(MOST_VALUES, "different value");
      throw new InputError(
        `${this.#file}: ${this.#columns.map(quoted).join(", ")} has over ${limit}, so it doesn't hold labels.`,
      );
    }
  }

  finish(rules: RatingRules, warnings: Warnings): Ratings {
    const [, listing] = [...this.#values].find(([cell]) => looksLikeEntities(cell)) ?? [];
    if (listing !== undefined) {
      throw new InputError(
        `${this.#file}, ${listing}: ${this.#columns.map(quoted).join(", ")} holds entities, not labels. They are for the task extract.`,
      );
    }
    if (this.#isColumnPerLabel(rules)) {
      const names = this.#columns.map(rules.rename);
      const read = (cells: readonly string[]): Rating => {
        const unknown = cells.every((cell) => cell === "") || cells.some(isUnknown);
        return unknown ? undefined : [...new Set(names.filter((_, i) => TICKED.test(fold(cells[i] ?? ""))))];
      };
      for (const [cell, place] of this.#values) {
        if (isUnknown(cell))
          warnings.add(
            `${this.#file}: an item with a missing value under any label's column is not scored.`,
            `${quoted(cell)} (first in ${place})`,
          );
      }
      return { read, names, several: this.#mostTicked > 1 };
    }
    const renamed = (text: string): string =>
      rules.rename(text.trim().replace(/^(\d+)\.0+$/, (all, whole) => (rules.find?.(all) ? all : whole)));
    const known: FindLabel = (text) => rules.find?.(renamed(text)) ?? (rules.rename(text) === text ? undefined : text);
    const splitList = rules.find
      ? (cell: string): string[] => splitLabels(cell, known, true)
      : this.#guessSplit(known, rules.several, warnings);
    // A mark such as [Not Available] is no list of one label.
    const split = (cell: string): string[] => (cell !== "" && isMissing(cell) ? [cell] : splitList(cell));
    const isBlank = (entry: string): boolean =>
      known(entry) === undefined && isMissing(entry) && !(entry === "-" && this.#values.has("+"));
    const ratings = new Map<string, Rating>();
    for (const [cell, place] of this.#values) {
      const entries = split(cell).filter((entry) => !isBlank(entry));
      for (const entry of split(cell).filter((entry) => entry !== "" && isBlank(entry))) {
        warnings.add(
          `${this.#file}: these are read as blank, not as labels. If one is a label, list it with \`labels\`.`,
          `${quoted(entry)} (first in ${place})`,
        );
      }
      const blank = entries.length === 0 && (isMissing(cell) || parseList(cell) === undefined);
      const none = rules.find !== undefined && NO_LABEL.test(fold(cell)) && known(cell) === undefined;
      ratings.set(cell, blank ? undefined : none || cell === "(none)" ? [] : entries.map(renamed).filter(Boolean));
    }
    const read = (cells: readonly string[]): Rating => {
      const given = cells.map((cell) => ratings.get(cell)).filter((rating) => rating !== undefined);
      return given.length > 1 ? given.flat() : given[0];
    };
    const all = [...ratings.values()].map((rating) => rating ?? []);
    return {
      read,
      names: all.flat(),
      several:
        this.#mostFilled > 1 ||
        all.some(
          (rating) => new Set(rating.map((text) => (rules.find ? rules.find(text) : text)).filter(Boolean)).size > 1,
        ),
    };
  }

  #isColumnPerLabel({ find, rename }: RatingRules): boolean {
    const values = [...this.#values].filter(([cell]) => !isMissing(cell));
    const odd = values.find(([cell]) => !TICKED.test(fold(cell)) && !UNTICKED.test(fold(cell)));
    if (values.length > 0 && values.every(([cell]) => find?.(rename(cell)) !== undefined || rename(cell) !== cell))
      return false;
    const mostlyTicks =
      this.#columns.length > 1 && this.#cells.ticks > 0 && this.#cells.ticks >= 0.8 * this.#cells.filled;
    if (find === undefined ? !mostlyTicks : !this.#columns.every((column) => find(rename(column)) !== undefined))
      return false;
    if (odd !== undefined && this.#columns.length > 1) {
      throw new InputError(
        `${this.#file}, ${odd[1]}: ${quoted(odd[0])} is in one of several columns for one label each, where 0 or 1 belongs.`,
      );
    }
    return odd === undefined;
  }

  /** With no label list, a comma parts labels only where the column's other cells suggest it. */
  #guessSplit(known: FindLabel, several: boolean, warnings: Warnings): (cell: string) => string[] {
    const cells = [...this.#values.keys()];
    const whole = (cell: string): string[] => splitLabels(cell, known, false);
    const withComma = cells.filter((cell) => cell.includes(",") && known(cell) === undefined);
    if (withComma.length === 0 || cells.some((cell) => whole(cell).length > 1 || parseList(cell))) return whole;

    const alone = new Set(cells.filter((cell) => !cell.includes(",")).map(fold));
    const pieces = (cell: string): string[] => cell.split(",").map(fold);
    const certain = (cell: string): boolean => pieces(cell).every((piece) => alone.has(piece));
    const listsWithCommas = several || withComma.some(certain);
    // A piece is a label of its own if it also stands alone, or both opens one cell and closes another.
    // So "Carcinoma, ductal" and "Carcinoma, lobular" stay whole.
    const [opening, closing] = [0, -1].map((end) => new Set(withComma.map((cell) => pieces(cell).at(end))));
    const isLabel = (piece: string): boolean =>
      alone.has(piece) || (opening?.has(piece) === true && closing?.has(piece) === true);
    const labels = new Set(withComma.filter((cell) => !listsWithCommas || !pieces(cell).some(isLabel)).map(fold));
    const find: FindLabel = (text) => known(text) ?? (labels.has(fold(text)) ? text : undefined);
    const split = (cell: string): string[] => splitLabels(cell, find, true);
    for (const cell of withComma.filter((cell) => !certain(cell))) {
      const reading = split(cell).length === 1 ? "one label" : "several labels";
      const message = `${this.#file}: a comma may part two labels or belong to one. These are read as ${reading}; \`labels\` settles it.`;
      warnings.add(message, `${quoted(cell)} (${this.#values.get(cell)})`);
    }
    return split;
  }
}
