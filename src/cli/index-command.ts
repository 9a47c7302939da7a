import type { Command } from "commander";
import { counted } from "../core/words.ts";
import { number } from "./flag-values.ts";
import { type Flags, flagKeys, NO_GPU, withDataFlags } from "./flags.ts";
import { print, printJson, terminal } from "./terminal.ts";

export function addIndex(program: Command): void {
  const command = program
    .command("index")
    .description("build or extend an index of passages, for the rag methods")
    .argument("<corpus...>", "files or folders of any format that can be read")
    .requiredOption("--out <folder>", "the index; one that is there is resumed and extended")
    .option("--model <name>", "the encoder (default: the index's own, or minilm)")
    .option("--threads <n>", "CPU threads (default: one for each core)", number)
    .option(...NO_GPU)
    .option("--allow-remote", "let texts go to a server that is not on this machine")
    .option("--json", "print the result as JSON");
  withDataFlags(command);
  command.action(async (corpora: string[], { model, ...flags }: Flags & { out: string }) => {
    const { buildIndex } = await import("../index.ts");
    const keys = { ...flagKeys(flags), ...(model !== undefined && { model: String(model) }) };
    const result = await buildIndex(
      { ...keys, corpora, out: flags.out },
      { listener: terminal, allowRemote: flags.allowRemote === true },
    );
    if (flags.json) return printJson(result);
    const { out, documents, passages, added } = result;
    print(
      `${out} holds ${counted(documents, "document")} in ${counted(passages, "passage")}. This run added ${added}.`,
    );
  });
}
