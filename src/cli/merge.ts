import type { Command } from "commander";
import type { Flags } from "./flags.ts";
import { printResult } from "./outcome.ts";
import { printCohort } from "./radiomics.ts";
import { terminal } from "./terminal.ts";

export function addMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("join the shards of a study, or of a cohort's radiomics, and write its outputs")
    .argument("<folders...>", "each shard's folder, or the one that has them under shards/")
    .requiredOption("--out <folder>", "where the results go")
    .option("--json", "print the result as JSON");
  command.action(async (folders: string[], flags: Flags) => {
    const { merge } = await import("../index.ts");
    const result = await merge(folders, String(flags.out), { listener: terminal });
    if ("report" in result) printResult(result, flags);
    else printCohort(result, flags);
  });
}
