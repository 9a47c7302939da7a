import type { Command } from "commander";
import { wordKeys } from "../core/keys.ts";

/** The keys whose flags have other names. */
const FLAGS: Readonly<Record<string, string>> = {
  models: "model",
  methods: "method",
  indexes: "index",
  experts: "expert",
  endpoints: "endpoint",
  "events.yes": "event-yes",
  "events.no": "event-no",
  "time.start": "start",
  "time.last": "last",
  "quotes: false": "no-quotes",
  "baseline.reversed: true": "baseline-reversed",
  allowRemote: "allow-remote",
  dryRun: "dry-run",
};

/** Words a message's keys as flags, where the command has them. Under `run`, most stay keys of the study file. */
export function withFlags(message: string, { options }: Command): string {
  return wordKeys(message, (key, value) => {
    const whole = FLAGS[`${key}: ${value}`];
    const flag = `--${whole ?? FLAGS[key] ?? key}`;
    if (!options.some(({ long }) => long === flag)) return undefined;
    if (whole || value === undefined) return flag;
    // A map such as {OLD: NEW} is written OLD=NEW, in quotes if a shell would cut it.
    const pair = value.replace(/^\{(.*): (?:""|(.*))\}$/, "$1=$2");
    return `${flag} ${pair.includes(" ") && !pair.startsWith('"') ? `"${pair}"` : pair}`;
  });
}
