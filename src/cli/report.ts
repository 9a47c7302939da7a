import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import { withExample, withGoldFlags } from "./flags.ts";
import { printResult } from "./outcome.ts";
import { terminal } from "./terminal.ts";

type ReportFlags = {
  gold?: string[];
  goldFile?: string[];
  goldId?: string;
  expert?: Record<string, string[]>;
  goldSample?: "random" | "picked";
  map?: Record<string, string>;
  learn?: true;
  allowRemote?: true;
};

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("write a run's outputs again, or score it against an expert's sheet")
    .argument("<folder>", "a run's output folder")
    .option("--learn", "have the run's encoder learn from the expert's labels, and label everything again")
    .option("--allow-remote", "with --learn, let texts go to a server that is not on this machine")
    .option("--json", "print the result as JSON");
  withExample(withGoldFlags(command), "report abstracts-results --gold-file abstracts-sheet.xlsx --learn");
  command.action(async (folder: string, flags: ReportFlags) => {
    const { gold, goldFile, goldId, goldSample, expert, map, learn, allowRemote } = flags;
    if (goldFile === undefined && (gold ?? goldId ?? goldSample ?? expert ?? map) !== undefined)
      throw new InputError("Name the table that holds the gold with --gold-file.");
    const { report } = await import("../index.ts");
    const joined =
      goldFile === undefined
        ? undefined
        : {
            "gold-file": goldFile,
            "gold-id": goldId,
            "gold-sample": goldSample,
            gold,
            experts: expert,
            ...(map && { map }),
          };
    printResult(await report(folder, { gold: joined, learn, allowRemote, listener: terminal }), flags);
  });
}
