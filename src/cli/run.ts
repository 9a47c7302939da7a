import type { Command } from "commander";
import { type Flags, flagKeys, number, withExample, withModelFlags, withOutputFlags } from "./flags.ts";
import { carryOut } from "./outcome.ts";

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("run a study file; a flag replaces the file's key of that name")
    .argument("<study>", "a study.yaml");
  withModelFlags(command)
    .optionsGroup("Choosing rows:")
    .option("--sample <n>", "take a seeded random sample", number)
    .option("--limit <n>", "take only the first items", number)
    .option("--seed <n>", "seeds the sample and the bootstrap", number);
  withExample(withOutputFlags(command), "run examples/hallmarks/study.yaml");
  command.action((file: string, { model, method, index, ...flags }: Flags) =>
    carryOut(file, flags, flagKeys({ ...flags, models: model, methods: method, indexes: index })),
  );
}
