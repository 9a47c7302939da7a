import { at } from "../../../core/at.ts";
import { InputError } from "../../../core/errors.ts";
import { quantile } from "../../../core/quantile.ts";
import { fold, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { nameOf, type PrognoseOptions, type RiskColumn } from "../options.ts";
import type { Call, Silence } from "../types.ts";
import { badCell, type Cohort, cellsOf, columnOf, rowName } from "./cohort.ts";
import { numbersOf } from "./numbers.ts";
import { isStageName, parseStage } from "./stages.ts";
import { splitLists } from "./variables.ts";

export interface ReadColumn {
  readonly stated: RiskColumn;
  readonly columns: readonly number[];
  of(row: Document): Call | Silence;
}

function callOf(cell: string): Call["risk"] | undefined {
  const text = fold(cell).replace(/[ _-]?risk$/, "");
  return /^(high|1([.,]0+)?|true|yes)$/.test(text)
    ? "high"
    : /^(low|0([.,]0+)?|false|no)$/.test(text)
      ? "low"
      : undefined;
}

const blank = (name: string): Silence => ({ status: "excluded", reason: `${quoted(name)} has no value.` });

/** Calls that were made elsewhere, each with its scores if it has any. */
export function readGiven(cohort: Cohort, { pred, score, calibrated }: PrognoseOptions): ReadColumn[] {
  const calls = splitLists(cohort, pred);
  const named = score.map((column) => ({ column }));
  const scores = splitLists(cohort, named).map(({ column }) => column);
  if (scores.length > 0 && scores.length !== calls.length)
    throw new InputError("Give one `score` for each `pred`, in the same order.", ["score"]);
  if (calibrated && scores.length === 0)
    throw new InputError("calibrated needs the risks' column, with `score`.", ["calibrated"]);
  if (new Set(calls.map(nameOf)).size < calls.length) throw new InputError("pred names a column twice.", ["pred"]);
  return calls.map((stated, i) => {
    const column = columnOf(cohort, stated.column, "pred", i);
    const textOf = cellsOf(cohort, column, stated.map);
    const filled = cohort.kept.filter(textOf);
    const odd = filled.filter((row) => callOf(textOf(row)) === undefined);
    // One stray cell is an invalid answer. A 2 shows another coding, in which 1 may well be low.
    const coded = odd.find((row) => odd.length > filled.length / 2 || /^-?\d*[.,]?\d+$/.test(textOf(row)));
    if (coded)
      throw badCell(
        cohort,
        coded,
        column,
        "is not high or low, nor 1 or 0. Give numbers with `score`, and the calls with `pred`.",
      );
    for (const row of odd)
      cohort.warnings.add(
        `${quoted(stated.column)} has calls that are neither high nor low. They are invalid, and not scored.`,
        rowName(cohort, row),
      );
    const scored = scores.length > 0 ? scoresOf(cohort, at(scores, i), calibrated) : undefined;
    function of(row: Document): Call | Silence {
      const [risk, value] = [callOf(textOf(row)), scored?.of(row)];
      if (textOf(row) === "") return blank(stated.column);
      if (risk === undefined) return { status: "invalid", reason: `${quoted(textOf(row))} is neither high nor low.` };
      return scored && value === undefined ? blank(at(scores, i)) : { status: "ok", risk, score: value };
    }
    return { stated, columns: [column, ...(scored ? [scored.column] : [])], of };
  });
}

function scoresOf(
  cohort: Cohort,
  name: string,
  calibrated: boolean,
): { column: number; of(row: Document): number | undefined } {
  const column = columnOf(cohort, name, "score");
  const [textOf, { plain, warnOfMarks }] = [cellsOf(cohort, column), numbersOf(cohort, column)];
  warnOfMarks(cohort.warnings);
  function of(row: Document): number | undefined {
    const [, percent] = /^(\d+([.,]\d+)?) ?%$/.exec(textOf(row)) ?? [];
    return percent === undefined ? plain(row) : Number(percent.replace(",", ".")) / 100;
  }
  for (const row of cohort.kept.filter(textOf)) {
    const value = of(row);
    if (value === undefined) throw badCell(cohort, row, column, "is not a number.");
    if (calibrated && (value < 0 || value > 1)) throw badCell(cohort, row, column, "is not a risk from 0 to 1.");
  }
  return { column, of };
}

const ADVANCED = 3;

/** One column as a baseline: calls as they are; stages, with III and IV high; or numbers, with the upper half high. */
export function readBaseline(cohort: Cohort, stated: RiskColumn): ReadColumn {
  const column = columnOf(cohort, stated.column, "baseline");
  const textOf = cellsOf(cohort, column, stated.map);
  const { of: numberOf, report } = numbersOf(cohort, column, stated);
  const filled = cohort.kept.filter(textOf);
  const numeric = filled.every((row) => numberOf(row) !== undefined);
  const kinds = {
    calls: filled.every((row) => callOf(textOf(row))),
    stages: (!numeric || isStageName(stated.column)) && filled.every((row) => parseStage(textOf(row)) !== undefined),
  };
  if (!numeric && !kinds.calls && !kinds.stages) {
    const row =
      filled.find((row) => parseStage(textOf(row)) === undefined && numberOf(row) === undefined) ?? at(filled, 0);
    throw badCell(
      cohort,
      row,
      column,
      "is not a number, a stage, or high or low. Give the baseline a map, so that its values have an order, or add it to `missing` if it means unknown.",
    );
  }
  if (!kinds.calls && !kinds.stages) report();
  const rankOf = (row: Document): number | undefined =>
    textOf(row) === ""
      ? undefined
      : kinds.calls
        ? Number(callOf(textOf(row)) === "high")
        : kinds.stages
          ? (parseStage(textOf(row))?.rank ?? undefined)
          : numberOf(row);
  const sign = stated.reversed ? -1 : 1;
  const known = filled.flatMap((row) => rankOf(row) ?? []);
  const ranks = Float64Array.from(known, (rank) => sign * rank).sort();
  const median = quantile(ranks, 0.5);
  const threshold =
    stated.threshold ??
    (kinds.calls
      ? Number(!stated.reversed)
      : kinds.stages
        ? ADVANCED
        : sign * (ranks.find((rank) => rank > median) ?? ranks.at(-1) ?? 0));
  function of(row: Document): Call | Silence {
    const score = rankOf(row);
    return score === undefined
      ? blank(stated.column)
      : { status: "ok", risk: sign * score >= sign * threshold ? "high" : "low", score: sign * score };
  }
  return { stated: { ...stated, threshold }, columns: [column], of };
}
