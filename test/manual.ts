import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./support.ts";

export const TUTORIALS = ["abstracts", "chart-review", "screening", "risk-model"].map((name) => `docs/${name}.md`);

export const linesOf = (page) =>
  Array.from(readFileSync(join(root, page), "utf8").matchAll(/```sh\n(.*?)\n```/gs), ([, block]) =>
    block.split("\n").map((line) => line.replace(/ +# .*/, "")),
  ).flat();

export const commandsOf = (page) => linesOf(page).filter((line) => line.startsWith("coldread "));

/** A command's arguments. The manual uses no more of a shell than double quotes. */
export const wordsOf = (line) =>
  line
    .match(/"[^"]*"|\S+/g)
    .slice(1)
    .map((word) => word.replaceAll('"', ""));
