import type { Command } from "commander";
import type { RunOptions } from "../index.ts";
import { number, withExample, withModelFlags, withOutputFlags } from "./flags.ts";
import { carryOut } from "./outcome.ts";

type Override = NonNullable<RunOptions["override"]>;
type RunFlags = Omit<Override, "models" | "methods"> & { model?: Override["models"]; method?: Override["methods"] };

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
  command.action((file: string, flags: RunFlags) => {
    const { model: models, method: methods, threads, context, sample, limit, seed, out } = flags;
    return carryOut(file, flags, { models, methods, threads, context, sample, limit, seed, out });
  });
}
