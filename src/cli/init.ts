import { readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import type { Command } from "commander";
import { print } from "./terminal.ts";

const typed = (path: string): string => (/\s/.test(path) ? `"${path}"` : path);

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("copy an example to start from")
    .argument(
      "<name>",
      "abstracts, chart-review, screening, risk-model, hallmarks, trials, entities, pathology or prognosis; or a paper's study: immunofomo, zero-shot-extraction or larynx",
    )
    .option("--out <folder>", "where it goes (default: a folder of that name)");
  command.action(async (name: string, { out }: { out?: string }) => {
    const study = relative(".", (await import("../tools/copy-example.ts")).copyExample(name, out));
    // A paper's models are large, so its study's comments give commands that try it with small ones.
    const trial = readFileSync(study, "utf8")
      .match(/(?<=^#) {3}coldread .*/gm)
      ?.map((line) => line.trim());
    if (trial === undefined)
      return print(`Run it as it is, and then put in your own data:\n  coldread run ${typed(study)}`);
    const steps = [`cd ${typed(dirname(study))}`, ...trial].join("\n  ");
    print(
      `Try the design on its stand-in data, with small models:\n  ${steps}\nThen put in your own data. The paper's models, which study.yaml names, are large downloads.`,
    );
  });
}
