import type { Command } from "commander";
import { counted } from "../core/words.ts";
import { labelsShape } from "../tasks/labels/options.ts";
import { sheetOptions } from "../tools/sheet/options.ts";
import { addFlags, type Flags, JSON_FLAG, studyKeys, textCommand, withDataFlags } from "./flags.ts";
import { print, printJson, terminal } from "./terminal.ts";

export function addSheet(program: Command): void {
  const command = textCommand(
    program,
    "sheet",
    "write an xlsx workbook for an expert to label, from texts, a study file or a run's folder",
  );
  addFlags(command, "Options", sheetOptions).option(...JSON_FLAG);
  withDataFlags(addFlags(command, "Labels", labelsShape));
  command.action(async (files: string[], flags: Flags) => {
    const result = await (await import("../index.ts")).sheet(studyKeys(files, flags), { listener: terminal });
    if (flags.json) return printJson(result);
    if (flags.next)
      return print(
        `${counted(result.items, "record")} to screen: ${result.out}\nOnce it is filled in: coldread report FOLDER --gold-file SHEET`,
      );
    if (flags.check || flags.audit)
      return print(
        `${counted(result.items, "value")} to confirm or correct: ${result.out}\nOnce it is filled in: coldread report FOLDER --gold-file SHEET --gold-by NAME`,
      );
    print(
      `${counted(result.added, "item")} to label${result.added < result.items ? `, after the ${result.items - result.added} of the earlier sheet` : ""}: ${result.out}\nOnce it is filled in, score a run with: coldread report FOLDER --gold-file SHEET`,
    );
  });
}
