import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import {
  type Flags,
  flagKeys,
  number,
  pools,
  repeated,
  studyKeys,
  withDataFlags,
  withExample,
  withLabelFlags,
  withOutputFlags,
  withScoringFlags,
  withTypeFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";
import { prognosisKeys, withOutcomeFlags } from "./prognose.ts";

export function addScore(program: Command): void {
  const command = program
    .command("score")
    .description("evaluate answers that were made elsewhere, or survival by a column, with no model")
    .argument("<table...>", "a table with the gold or the outcomes, and a column for each arm, or annotated text")
    .option(
      "--pred <column>",
      "a column of labels or of high and low risks, or a file of entities; repeat it, or give a comma list, for several",
      repeated,
    )
    .option("--score <column>", "with --endpoint, the scores behind each --pred; higher is riskier", repeated)
    .option("--calibrated", "those scores are risks of the event by the horizon")
    .option("--tier <n>", "the tier that the predictions are at; they are rolled up to the first", number)
    .option("--pool <name=columns>", "a named pool of those columns (repeatable)", pools);
  for (const add of [withScoringFlags, withLabelFlags, withTypeFlags, withOutcomeFlags, withDataFlags, withOutputFlags])
    add(command);
  withExample(command, "score answers.xlsx --gold expert --pred gpt --pred llama");
  command.action(async (files: string[], flags: Flags) => {
    const isByColumn = flags.endpoint !== undefined && (flags.group ?? flags.baseline) !== undefined;
    if (flags.pred === undefined && (!isByColumn || (flags.variables ?? flags.featureSet) !== undefined))
      throw new InputError(
        "Name the answers to score with --pred. For survival by a column, give --endpoint and --group, and any covariates with --adjust.",
      );
    if (flags.endpoint !== undefined) return carryOut(prognosisKeys(files, flags), flags);
    const { scoredTask } = await import("../tools/scored-task.ts");
    return carryOut(studyKeys(files, flags, { task: await scoredTask(files, flagKeys(flags)) }), flags);
  });
}
