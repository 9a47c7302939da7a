import { grouped } from "../core/grouped.ts";
import { counted } from "../core/words.ts";
import type { RunOptions, RunResult, StudyInput } from "../index.ts";
import type { Flags } from "./flags.ts";
import { aligned, print, printJson, terminal, worded } from "./terminal.ts";

/** Runs a study, or only says what it would do, and prints the outcome. */
export async function carryOut(
  study: StudyInput | string,
  flags: Flags,
  override: RunOptions["override"] = {},
): Promise<void> {
  const { dryRun, run, runShard } = await import("../index.ts");
  const options = { listener: terminal, override, allowRemote: flags.allowRemote === true };
  if (!flags.dryRun && typeof flags.shard === "string") {
    const out = typeof flags.out === "string" ? { out: flags.out } : {};
    const result = await runShard(study, flags.shard, { ...options, override: { ...override, ...out } });
    if (flags.json) printJson(result);
    else
      print(
        `Shard ${flags.shard} has ${counted(result.items, "item")}, in ${result.out}. Join the shards with coldread merge.`,
      );
    return reportFailures(result.failed, "The merged predictions.csv");
  }
  if (!flags.dryRun) return printResult(await run(study, options), flags);
  const plan = await dryRun(study, options);
  if (flags.json) return printJson(plan);
  for (const { name, items, arms, prompts } of plan.datasets) {
    print(
      `${name}: ${counted(items, "item")}, ${counted(arms.length, "arm")}\n${arms.map((arm) => `  ${arm}`).join("\n")}`,
    );
    for (const [text, sharing] of grouped(prompts, ({ text }) => text))
      print(`\nThe prompt of ${sharing.map(({ arm }) => arm).join(", ")}, for the first item:\n\n${text}\n`);
  }
}

export function printResult(result: RunResult, flags: Flags): void {
  if (flags.json) printJson(result);
  else {
    for (const { name, items, excluded, summary, alarms, found, verdict } of result.datasets) {
      print(
        `\n${name}: ${counted(items, "item")}${excluded > 0 ? `, and ${counted(excluded, "row")} left out` : ""}\n`,
      );
      for (const alarm of alarms) print(`${worded(alarm)}\n`);
      const parts = [
        found.map(worded).join("\n"),
        aligned(summary),
        verdict.slice(alarms.length).map(worded).join("\n"),
      ];
      print(parts.filter(Boolean).join("\n\n"));
    }
    if (result.means) print(`\nMeans over the data sets\n\n${aligned(result.means)}`);
    print(["", ...result.tables.map((table) => `Table: ${table}`), `Report: ${result.report}`].join("\n"));
  }
  reportFailures(result.failed, "predictions.csv");
}

function reportFailures(failed: number, table: string): void {
  if (failed === 0) return;
  terminal.notice(
    `${counted(failed, "answer")} failed. ${table} gives each reason, and running the study again retries them.`,
  );
  process.exitCode = 1;
}
