import type { Command } from "commander";
import { counted } from "../core/words.ts";
import { type Flags, studyKeys, textCommand, withDataFlags, withExample, withLabelFlags } from "./flags.ts";
import { print, printJson, terminal } from "./terminal.ts";

export function addSheet(program: Command): void {
  const command = textCommand(
    program,
    "sheet",
    "write an xlsx workbook for an expert to label, from texts, a study file or a run's folder",
  )
    .option("--name <name>", "the data set, of a study or a run that has several")
    .option("--out <file>", "the workbook to write (default: DATA-sheet.xlsx)")
    .option("--json", "print the result as JSON");
  withExample(
    withDataFlags(withLabelFlags(command)),
    "sheet pubmed-export.nbib --labels immunotherapy-hallmarks --top 2 --sample 100",
  );
  command.action(async (files: string[], flags: Flags) => {
    const result = await (await import("../index.ts")).sheet(studyKeys(files, flags), { listener: terminal });
    if (flags.json) return printJson(result);
    print(
      `${counted(result.items, "item")} to label: ${result.out}\nOnce it is filled in, score a run with: coldread report FOLDER --gold-file SHEET`,
    );
  });
}
