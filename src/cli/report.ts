import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import type { ReportOptions } from "../index.ts";
import { repeated } from "./flag-values.ts";
import { flagKeys, NO_GPU, withGoldFlags } from "./flags.ts";
import { printResult } from "./outcome.ts";
import { terminal } from "./terminal.ts";

type ReportFlags = { learn?: true; allowRemote?: true; withdraw?: string[] };

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("write a run's outputs again, or score it against an expert's sheet")
    .argument("<folder>", "a run's output folder")
    .option("--withdraw <name>", "set aside all of this person's judgements (repeatable)", repeated)
    .option("--learn", "have the run's encoder learn from the expert's labels, and label everything again")
    .option(...NO_GPU)
    .option("--allow-remote", "with --learn, let texts go to a server that is not on this machine")
    .option("--json", "print the result as JSON");
  withGoldFlags(command);
  command.action(async (folder: string, flags: ReportFlags) => {
    const { learn, allowRemote, withdraw, ...others } = flags;
    const keys = flagKeys(others);
    const gold = Object.keys(keys).length > 0 ? (keys as ReportOptions["gold"]) : undefined;
    if (gold && gold["gold-file"] === undefined)
      throw new InputError("Name the table that holds the gold with --gold-file.");
    const { report } = await import("../index.ts");
    printResult(await report(folder, { gold, withdraw, learn, allowRemote, listener: terminal }), flags);
  });
}
