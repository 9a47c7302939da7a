import type { Command } from "commander";
import { at } from "../core/at.ts";
import { counted, listed } from "../core/words.ts";
import type { Inspection } from "../index.ts";
import { type Flags, studyKeys, textCommand, withDataFlags, withGoldFlags } from "./flags.ts";
import { printedDicom } from "./inspect-dicom.ts";
import { aligned, print, printJson, terminal, worded } from "./terminal.ts";

export function addInspect(program: Command): void {
  const command = textCommand(program, "inspect", "show how a file is read, with no model")
    .option("--json", "print the result as JSON")
    .option("--labels <labels>", "check the gold against these labels");
  withGoldFlags(withDataFlags(command));
  command.action(async (files: string[], flags: Flags) => {
    if (files.length === 1 && (await printedDicom(at(files, 0), flags))) return;
    const inspection = await (await import("../index.ts")).inspect(studyKeys(files, flags));
    if (flags.json) printJson({ ...inspection, warnings: inspection.warnings.map(worded) });
    else print(described(inspection));
    for (const warning of inspection.warnings) terminal.notice(warning);
  });
}

function described(found: Inspection): string {
  const withCount = ([name, count]: [string, number]): string => `${name} (${count})`;
  const tally = (counts: Inspection["labels"]): string => listed(Object.entries(counts).map(withCount), 40);
  const extras = [
    found.withTitle !== undefined && `${found.withTitle} with a title`,
    found.withAbstract !== undefined && `${found.withAbstract} with an abstract`,
    found.withoutText > 0 && `${found.withoutText} with no text`,
    found.blankGold > 0 && `${found.blankGold} with blank gold`,
    found.duplicates > 0 && `${counted(found.duplicates, "duplicate")} left out`,
    found.excluded > found.duplicates && `${counted(found.excluded - found.duplicates, "other row")} left out`,
  ];
  const facts = [
    ["Format", [found.format, ...Object.entries(found.details).map(([name, value]) => `${name}: ${value}`)].join("; ")],
    ["Items", [found.items, ...extras.filter(Boolean)].join(", ")],
    ["Id", found.chosen.id ?? "the item's number"],
    ["Text", found.chosen.text.join(" + ")],
    ["Gold", found.chosen.gold.join(", ")],
    ["Labels", tally(found.labels)],
    ["Entities", found.entities > 0 ? `${found.entities}: ${tally(found.entityTypes)}` : ""],
    ["Groups", tally(found.groups)],
  ];
  const columns = found.columnTypes.map(({ name, type, missing, range = [] }) => [
    name,
    type,
    `${missing}`,
    range.join(" to "),
  ]);
  const items = found.preview.map(
    ({ id, text, gold }) => `${id}${gold ? `  [${gold.join("; ")}]` : ""}\n  ${text.replace(/\s+/g, " ")}`,
  );
  return [
    aligned(facts.filter(([, value]) => value !== "")),
    aligned([["Column", "Type", "Missing", "Range"], ...columns]),
    `First items:\n${items.join("\n")}\n`,
  ].join("\n\n");
}
