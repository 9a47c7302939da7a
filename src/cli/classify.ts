import type { Command } from "commander";
import {
  type Flags,
  studyKeys,
  textCommand,
  withClassifyFlags,
  withDataFlags,
  withExample,
  withOutputFlags,
  withScoringFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addClassify(program: Command): void {
  const command = textCommand(program, "classify", "give each text of a file one or more labels");
  for (const add of [withClassifyFlags, withDataFlags, withScoringFlags, withOutputFlags]) add(command);
  withExample(command, "classify abstracts.csv --labels hallmarks-of-cancer --multi --gold labels --model minilm");
  command.action((files: string[], flags: Flags) => carryOut(studyKeys(files, flags, { task: "classify" }), flags));
}
