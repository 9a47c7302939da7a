import type { Command } from "commander";
import { runningShape } from "../study/options.ts";
import { fitShape } from "../tasks/fit/options.ts";
import { addFlags, type Flags, withDataFlags, withOutputFlags } from "./flags.ts";
import { carryOut } from "./outcome.ts";
import { prognosisKeys, withEndpointFlags } from "./prognose.ts";

export function addFit(program: Command): void {
  const command = program
    .command("fit")
    .description("fit a Cox model to clinical variables and radiomic features, with no language model")
    .argument("<cohort...>", "a table with a row for each patient");
  addFlags(
    command,
    "The model",
    fitShape,
    "variables references feature-sets feature-where feature-id scans select bootstrap",
  );
  withOutputFlags(withDataFlags(addFlags(withEndpointFlags(command), "The model", runningShape, "threads")));
  command.action((files: string[], flags: Flags) => carryOut(prognosisKeys(files, flags, "fit"), flags));
}
