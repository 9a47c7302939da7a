import type { Command } from "commander";
import { flagNameOf, wordKeys } from "../core/keys.ts";

/** The keys whose flags have other names. */
const FLAGS: Readonly<Record<string, string>> = {
  "quotes: false": "no-quotes",
  "baseline.reversed: true": "baseline-reversed",
  allowRemote: "allow-remote",
  dryRun: "dry-run",
};

const ONLY_FLAGS = ["allowRemote", "dryRun", "shard"];

/** Words a message's keys as flags, where the command has them. Under `run`, those not given as flags stay keys of the study file. */
export function withFlags(message: string, command: Command): string {
  return wordKeys(message, (key, value) => {
    const whole = FLAGS[`${key}: ${value}`];
    const flag = `--${whole ?? FLAGS[key] ?? flagNameOf(key)}`;
    const option = command.options.find(({ long }) => long === flag);
    if (option === undefined) return undefined;
    const isInFile =
      command.name() === "run" &&
      !ONLY_FLAGS.includes(key) &&
      command.getOptionValueSource(option.attributeName()) !== "cli";
    if (isInFile) return undefined;
    if (whole || value === undefined) return flag;
    // A map such as {OLD: NEW} is written OLD=NEW, in quotes if a shell would cut it.
    const pair = value.replace(/^\{(.*): (?:""|(.*))\}$/, "$1=$2");
    return `${flag} ${pair.includes(" ") && !pair.startsWith('"') ? `"${pair}"` : pair}`;
  });
}
