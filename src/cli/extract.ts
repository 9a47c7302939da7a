import type { Command } from "commander";
import { extractShape } from "../tasks/extract/options.ts";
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

export function addExtract(program: Command): void {
  const command = textCommand(program, "extract", "mark the entities in each text of a file");
  addFlags(command, "Entities", extractShape, "types dictionary guidelines longest chunk");
  withOutputFlags(withScoringFlags(withGoldFlags(withDataFlags(withModelFlags(command))), extractShape));
  command.action((files: string[], flags: Flags) => carryOut(studyKeys(files, flags, { task: "extract" }), flags));
}
