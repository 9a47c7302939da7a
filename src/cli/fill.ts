import type { Command } from "commander";
import {
  type Flags,
  number,
  renamings,
  studyKeys,
  textCommand,
  withDataFlags,
  withExample,
  withModelFlags,
  withOutputFlags,
  withPlanFlags,
} from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addFill(program: Command): void {
  const command = textCommand(program, "fill", "fill in a form from each report, with the evidence for each value")
    .optionsGroup("The form:")
    .requiredOption("--form <file>", "a YAML file of fields; coldread init pathology gives one")
    .option("--by <column>", "the patient's id, so that several documents make one row")
    .option("--excerpt <characters>", "how much of a long document a model reads at a time (default: 10000)", number)
    .optionsGroup("The expert's values:")
    .option("--gold-file <file>", "a table with a column for each field, joined by id")
    .option("--gold-id <column>", "its id column")
    .option("--map <old=new>", "rename the expert's values (repeatable)", renamings);
  for (const add of [withModelFlags, withDataFlags]) add(command);
  withOutputFlags(withPlanFlags(command.optionsGroup("Scoring:")));
  withExample(command, "fill reports/ --form form.yaml");
  command.action((files: string[], flags: Flags) => carryOut(studyKeys(files, flags, { task: "fill" }), flags));
}
