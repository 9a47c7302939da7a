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
  map?: Record<string, string>;
};

export function addReport(program: Command): void {
  const command = program
    .command("report")
    .description("write a run's outputs again, or score it against an expert's sheet, with no model")
    .argument("<folder>", "a run's output folder")
    .option("--json", "print the result as JSON");
  withExample(withGoldFlags(command), "report abstracts-results --gold-file abstracts-sheet.xlsx");
  command.action(async (folder: string, flags: ReportFlags) => {
    const { gold, goldFile, goldId, expert, map } = flags;
    if (goldFile === undefined && (gold ?? goldId ?? expert ?? map) !== undefined)
      throw new InputError("Name the table that holds the gold with --gold-file.");
    const { report } = await import("../index.ts");
    const joined =
      goldFile === undefined
        ? undefined
        : { "gold-file": goldFile, "gold-id": goldId, gold, experts: expert, ...(map && { map }) };
    printResult(await report(folder, { gold: joined, listener: terminal }), flags);
  });
}
