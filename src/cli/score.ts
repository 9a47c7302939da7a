import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import { runningShape } from "../study/options.ts";
import { classifyShape } from "../tasks/classify/options.ts";
import { extractShape } from "../tasks/extract/options.ts";
import { prognoseShape } from "../tasks/prognose/options.ts";
import { repeated } from "./flag-values.ts";
import {
  addFlags,
  type Flags,
  flagKeys,
  studyKeys,
  withDataFlags,
  withGoldFlags,
  withOutputFlags,
  withScoringFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";
import { prognosisKeys, withOutcomeFlags } from "./prognose.ts";

export function addScore(program: Command): void {
  const command = program
    .command("score")
    .description(
      "evaluate answers that were made elsewhere, a fitted risk model, or survival by a column, with no model",
    )
    .argument("<table...>", "a table with the gold or the outcomes, and a column for each arm, or annotated text")
    .option(
      "--pred <column>",
      "A column of labels or risk calls, or a file of entities. Repeat it, or give a comma list, for several.",
      repeated,
    );
  addFlags(command, "Options", { ...prognoseShape, ...runningShape }, "score calibrated pools");
  addFlags(command, "Labels", classifyShape, "labels top multi allow-none tiers");
  addFlags(command, "Entities", extractShape, "types dictionary");
  withOutputFlags(withDataFlags(withOutcomeFlags(withScoringFlags(withGoldFlags(command), classifyShape))));
  const metric = command.options.find(({ long }) => long === "--metric");
  if (metric) metric.description += " With entities or outcomes, it takes the names that extract and prognose list.";
  command.action(async (files: string[], flags: Flags) => {
    const isByColumn = flags.endpoint !== undefined && (flags.group ?? flags.baseline) !== undefined;
    const isValidation = flags.riskModel !== undefined && flags.variables === undefined;
    if (
      flags.pred === undefined &&
      !isValidation &&
      (!isByColumn || (flags.variables ?? flags.featureSet) !== undefined)
    )
      throw new InputError(
        "Name the answers to score with --pred. For survival by a column, give --endpoint and --group, and any covariates with --adjust.",
      );
    if ((flags.endpoint ?? flags.riskModel) !== undefined) return carryOut(prognosisKeys(files, flags), flags);
    const { scoredTask } = await import("../tools/scored-task.ts");
    return carryOut(studyKeys(files, flags, { task: await scoredTask(files, flagKeys(flags)) }), flags);
  });
}
