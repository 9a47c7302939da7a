import type { Command } from "commander";
import { counted } from "../core/words.ts";
import { type Flags, number, studyKeys, textCommand, withDataFlags, withExample, withLabelFlags } from "./flags.ts";
import { print, printJson, terminal } from "./terminal.ts";

export function addSheet(program: Command): void {
  const command = textCommand(
    program,
    "sheet",
    "write an xlsx workbook for an expert to label, from texts, a study file or a run's folder",
  )
    .option("--form <file>", "a form, whose fields the expert fills in")
    .option("--name <name>", "the data set, of a study or a run that has several")
    .option("--extend <sheet>", "start with a filled-in sheet's rows, and add more up to --sample")
    .option("--oversample <label>", "for a rare label: draw half of the new items from those that the run gave it")
    .option(
      "--precision <points>",
      "take as many items as a share needs to be within so many points, such as 5",
      number,
    )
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
      `${counted(result.added, "item")} to label${result.added < result.items ? `, after the ${result.items - result.added} of the earlier sheet` : ""}: ${result.out}\nOnce it is filled in, score a run with: coldread report FOLDER --gold-file SHEET`,
    );
  });
}
