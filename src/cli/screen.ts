import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { pathsOf } from "../data/options.ts";
import { runningShape } from "../study/options.ts";
import { screenShape } from "../tasks/screen/options.ts";
import { addFlags, type Flags, NO_GPU, studyKeys, textCommand, withDataFlags, withOutputFlags } from "./flags.ts";
import { carryOut } from "./outcome.ts";
import { terminal } from "./terminal.ts";

export function addScreen(program: Command): void {
  const command = textCommand(
    program,
    "screen",
    "order a search's records for a systematic review, and say when screening can stop",
  );
  addFlags(command, "The review", screenShape, "criteria known recall simulate").options[0]?.makeOptionMandatory();
  withOutputFlags(withDataFlags(addFlags(command, "Model", runningShape, "models threads").option(...NO_GPU)));
  command.action(async (named: string[], flags: Flags) => {
    const { earlierReview } = await import("../tools/screening.ts");
    const review =
      typeof flags.out === "string" && flags.simulate === undefined ? earlierReview(resolve(flags.out)) : undefined;
    const { data, known, recall, exclude } = review ?? {};
    const earlier = pathsOf(data?.file).filter((file) => existsSync(file));
    const files = [...new Set([...earlier, ...named.map((file) => (file === "-" ? file : resolve(file)))])];
    if (files.length > named.length)
      terminal.notice(`The review's earlier exports are read too. To leave one out, edit its study.yaml and run that.`);
    return carryOut(studyKeys(files, flags, { task: "screen", known, recall, exclude }), flags);
  });
}
