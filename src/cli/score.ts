import type { Command } from "commander";
import {
  type Flags,
  repeated,
  studyKeys,
  withDataFlags,
  withExample,
  withLabelFlags,
  withOutputFlags,
  withScoringFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addScore(program: Command): void {
  const command = program
    .command("score")
    .description("evaluate answers that were made elsewhere, with no model")
    .argument("<table>", "a table with a column for the gold and one for each arm")
    .requiredOption(
      "--pred <column>",
      "a column of predictions; repeat it, or give a comma list, for several",
      repeated,
    );
  for (const add of [withScoringFlags, withLabelFlags, withDataFlags, withOutputFlags]) add(command);
  withExample(command, "score answers.xlsx --gold expert --pred gpt --pred llama");
  command.action((file: string, flags: Flags) => carryOut(studyKeys(file, flags, { task: "classify" }), flags));
}
