import { InputError } from "../../../core/errors.ts";
import { fold, quoted } from "../../../core/words.ts";
import type { Cohort } from "./cohort.ts";

/** Names of columns that are usually filled in after the start. */
const HINDSIGHT =
  /death|dead|died|alive|surviv|follow ?up|recurr|relapse|progression|censor|outcome|\b(fu|os|pfs|dfs|rfs|dss|dmfs|lrc|cnsr|event|label|distant|(loco)?regional)\b|^(vital )?status$|^local$/;
/** Fewer rows could be equal by chance. */
const FEWEST_EQUAL = 30;

export function warnOfHindsight({ warnings }: Cohort, name: string): void {
  if (HINDSIGHT.test(fold(name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]/g, " "))))
    warnings.add("Some inputs are named like outcomes. Were they known at the start?", quoted(name));
}

/** Refuses the id, an outcome and a copy of one as inputs. `inputs` has the columns under each of the study's keys. */
export function checkLeaks(
  cohort: Cohort,
  inputs: Readonly<Record<string, readonly number[]>>,
  id: number | undefined,
  outcomes: readonly number[],
): void {
  const nameOf = (column: number): string => cohort.table.columns[column] ?? "";
  const { rows } = cohort;
  const isCopy = (column: number, of: number): boolean =>
    rows.length >= FEWEST_EQUAL &&
    rows.every(({ cells }) => cells[column] === cells[of]) &&
    rows.some(({ cells }) => cells[of] !== rows[0]?.cells[of]);
  for (const [key, columns] of Object.entries(inputs)) {
    for (const column of columns) {
      // Calls that were made elsewhere may well be all right, and be named after what they predict.
      const copied = key === "pred" ? undefined : outcomes.find((outcome) => isCopy(column, outcome));
      const fault =
        column === id
          ? "the id"
          : outcomes.includes(column)
            ? "an outcome"
            : copied !== undefined && `a copy of the outcome ${quoted(nameOf(copied))}`;
      if (fault)
        throw new InputError(`${key}: ${quoted(nameOf(column))} is ${fault}, which no prediction may use.`, [key]);
      if (key !== "pred") warnOfHindsight(cohort, nameOf(column));
    }
  }
}
