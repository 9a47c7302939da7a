import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import { aligned, print, printJson, terminal } from "./terminal.ts";

export function addModels(program: Command): void {
  const models = program.command("models").description("list, fetch and locate models");
  models
    .command("list", { isDefault: true })
    .description("list the presets and the models in the cache")
    .option("--json", "print the list as JSON")
    .action(async ({ json }: { json?: true }) => {
      const listed = (await import("../models/list-models.ts")).listModels();
      if (json) return printJson(listed);
      const rows = listed.map(({ name, kind = "", download = "", source, path }) => [
        name,
        kind,
        download,
        path ? "yes" : "no",
        source === name ? "" : source.replace(/(#\w{8})\w{32}$/, "$1"),
      ]);
      print(aligned([["Name", "Kind", "Download", "Fetched", "Source"], ...rows]));
      print(`\nCache: ${(await import("../models/cache.ts")).cacheFolder()}`);
    });
  models
    .command("fetch <names...>")
    .description("download and convert models, so that they work offline")
    .action(async (names: string[]) => {
      const { fetchModel } = await import("../index.ts");
      for (const name of names) print((await fetchModel(name, { listener: terminal })).path);
    });
  models
    .command("path <name>")
    .description("print where a model's file is")
    .action(async (name: string) => {
      const path = (await import("../models/list-models.ts")).locateModel(name);
      if (path === null) throw new InputError(`"${name}" has not been fetched. Run: coldread models fetch ${name}`);
      print(path);
    });
}
