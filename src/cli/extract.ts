import type { Command } from "commander";
import {
  type Flags,
  number,
  studyKeys,
  textCommand,
  withComparisonFlags,
  withDataFlags,
  withExample,
  withGoldFlags,
  withModelFlags,
  withOutputFlags,
  withTypeFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addExtract(program: Command): void {
  const command = textCommand(program, "extract", "mark the entities in each text of a file");
  withTypeFlags(command)
    .option("--guidelines <file>", "annotation guidelines to add to the prompt")
    .option("--longest <words>", "the most words in an entity (default: 12)", number)
    .option("--chunk <characters>", "the length of the parts that a long text is read in (default: 1500)", number);
  for (const add of [withModelFlags, withDataFlags, withGoldFlags]) add(command);
  withOutputFlags(withComparisonFlags(command, "typed_f1 (default), span_f1 or overlap_f1"));
  withExample(command, "extract notes.csv --types Disease,Drug");
  command.action((files: string[], flags: Flags) => carryOut(studyKeys(files, flags, { task: "extract" }), flags));
}
