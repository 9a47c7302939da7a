import type { Command } from "commander";
import { fillShape } from "../tasks/form/options.ts";
import {
  addFlags,
  type Flags,
  studyKeys,
  textCommand,
  withDataFlags,
  withGoldFlags,
  withModelFlags,
  withOutputFlags,
  withScoringFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addFill(program: Command): void {
  const command = textCommand(program, "fill", "fill in a form from each report, with the evidence for each value");
  addFlags(
    command,
    "The form",
    fillShape,
    "form by date around days-before days-after accession excerpt",
  ).options[0]?.makeOptionMandatory();
  withOutputFlags(withScoringFlags(withDataFlags(withModelFlags(withGoldFlags(command))), fillShape));
  command.action((files: string[], flags: Flags) => carryOut(studyKeys(files, flags, { task: "fill" }), flags));
}
