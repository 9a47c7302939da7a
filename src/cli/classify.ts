import type { Command } from "commander";
import { runningShape } from "../study/options.ts";
import { classifyShape } from "../tasks/classify/options.ts";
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

export function addClassify(program: Command): void {
  const command = textCommand(program, "classify", "give each text of a file one or more labels");
  addFlags(command, "Labels", classifyShape, "labels top multi allow-none tiers question lead prompt");
  addFlags(
    withModelFlags(command),
    "Pools and similarity",
    { ...runningShape, ...classifyShape },
    "blend pools similarity prefix calibrate threshold",
  );
  command.option("--no-calibrate", "Decides each item on its own scores alone.");
  withOutputFlags(withScoringFlags(withGoldFlags(withDataFlags(command)), classifyShape));
  command.action((files: string[], flags: Flags) => carryOut(studyKeys(files, flags, { task: "classify" }), flags));
}
