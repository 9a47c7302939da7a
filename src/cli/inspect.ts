import type { Command } from "commander";
import { counted, listed } from "../core/words.ts";
import type { Inspection } from "../index.ts";
import { type Flags, studyKeys, withDataFlags, withExample, withGoldFlags } from "./flags.ts";
import { aligned, print, printJson, terminal } from "./terminal.ts";

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("show how a file is read, with no model")
    .argument("<data>", "a file, a folder, or - for standard input")
    .option("--json", "print the result as JSON")
    .option("--labels <labels>", "check the gold against these labels");
  withExample(withGoldFlags(withDataFlags(command)), "inspect pubmed-export.nbib");
  command.action(async (file: string, flags: Flags) => {
    const inspection = await (await import("../index.ts")).inspect(studyKeys(file, flags));
    if (flags.json) printJson(inspection);
    else print(described(inspection));
    for (const warning of inspection.warnings) terminal.notice(warning);
  });
}

function described(found: Inspection): string {
  const tally = (counts: Readonly<Record<string, number>>): string =>
    listed(
      Object.entries(counts).map(([name, count]) => `${name} (${count})`),
      40,
    );
  const extras = [
    found.withTitle !== undefined && `${found.withTitle} with a title`,
    found.withAbstract !== undefined && `${found.withAbstract} with an abstract`,
    found.withoutText > 0 && `${found.withoutText} with no text`,
    found.blankGold > 0 && `${found.blankGold} with blank gold`,
    found.excluded > 0 && `${counted(found.excluded, "other row")} left out`,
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
  const columns = found.columnTypes.map(({ name, type, missing, range }) => [
    name,
    type,
    String(missing),
    range?.join(" to ") ?? "",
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
