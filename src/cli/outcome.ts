import { counted } from "../core/words.ts";
import type { RunOptions, RunResult, StudyInput } from "../index.ts";
import type { Flags } from "./flags.ts";
import { aligned, print, printJson, terminal } from "./terminal.ts";

/** Runs a study, or only says what it would do, and prints the outcome. */
export async function carryOut(
  study: StudyInput | string,
  flags: Flags,
  override: RunOptions["override"] = {},
): Promise<void> {
  const { dryRun, run } = await import("../index.ts");
  if (!flags.dryRun) return printResult(await run(study, { listener: terminal, override }), flags);
  const plan = await dryRun(study, { listener: terminal, override });
  if (flags.json) return printJson(plan);
  for (const { name, items, arms, prompt } of plan.datasets) {
    print(
      `${name}: ${counted(items, "item")}, ${counted(arms.length, "arm")}\n${arms.map((arm) => `  ${arm}`).join("\n")}`,
    );
    if (prompt) print(`\nThe prompt of ${prompt.arm}, for the first item:\n\n${prompt.text}\n`);
  }
}

export function printResult(result: RunResult, flags: Flags): void {
  if (flags.json) printJson(result);
  else {
    for (const { name, items, excluded, summary, verdict } of result.datasets) {
      print(
        `\n${name}: ${counted(items, "item")}${excluded > 0 ? `, and ${counted(excluded, "row")} left out` : ""}\n`,
      );
      print(`${aligned(summary)}\n\n${verdict.join("\n")}`);
    }
    if (result.means) print(`\nMeans over the data sets\n\n${aligned(result.means)}`);
    print(`\nReport: ${result.report}`);
  }
  if (result.failed > 0) {
    terminal.notice(
      `${counted(result.failed, "answer")} failed. predictions.csv gives each reason, and the same command retries them.`,
    );
    process.exitCode = 1;
  }
}
