import { relative } from "node:path";
import type { Command } from "commander";
import { withExample } from "./flags.ts";
import { print } from "./terminal.ts";

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("copy an example to start from")
    .argument("<name>", "hallmarks, trials, entities or prognosis")
    .option("--out <folder>", "where it goes (default: a folder of that name)");
  withExample(command, "init prognosis");
  command.action(async (name: string, { out }: { out?: string }) => {
    const study = relative(".", (await import("../tools/copy-example.ts")).copyExample(name, out));
    print(`Run it as it is, and then put in your own data:\n  coldread run ${/\s/.test(study) ? `"${study}"` : study}`);
  });
}
