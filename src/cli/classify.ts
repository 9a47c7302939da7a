import type { Command } from "commander";
import {
  type Flags,
  studyKeys,
  withClassifyFlags,
  withDataFlags,
  withExample,
  withOutputFlags,
  withScoringFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addClassify(program: Command): void {
  const command = program
    .command("classify")
    .description("give each text of a file one or more labels")
    .argument("<data>", "a file, a folder, or - for standard input");
  for (const add of [withClassifyFlags, withDataFlags, withScoringFlags, withOutputFlags]) add(command);
  withExample(command, "classify abstracts.csv --labels hallmarks-of-cancer --multi --gold labels --model minilm");
  command.action((file: string, flags: Flags) => carryOut(studyKeys(file, flags, { task: "classify" }), flags));
}
