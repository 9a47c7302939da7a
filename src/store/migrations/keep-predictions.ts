// Format 1 to 2. The methods for forms and the rule of blend were replaced, so their stored answers would now be decided
// differently, or not at all. What the folder's predictions.jsonl holds of those arms is stored as finished.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../../core/at.ts";
import type { Arm, Item, PredictionRecord } from "../../core/item.ts";
import { readLines } from "../../core/read-lines.ts";
import type { Sqlite } from "../../core/sqlite.ts";
import type { OldOptions } from "./people-work.ts";

export interface OldRun {
  readonly study?: { readonly datasets: readonly OldOptions[]; readonly seed: number };
  readonly datasets?: readonly (Record<"notices", string[]> &
    Partial<Record<"columns" | "goldNotices", string[]>> & {
      readonly name: string;
      readonly arms: readonly Arm[];
    })[];
  readonly started?: string;
}

/** What an arm's method did, if that has been replaced. */
function describeReplaced({ task, similarity }: OldOptions, { name, method, options }: Arm): string | undefined {
  const opening = `The answers of ${name} are those of an earlier coldread, in which`;
  if (task === "fill")
    return `${opening} the model's probabilities or cosines were joined with matches of the form's names, aliases and patterns.`;
  const style = [options?.similarity ?? similarity].flat()[0];
  if (task !== "classify" || !["similarity", "learned"].includes(method) || style !== "blend") return undefined;
  const learning = method === "learned" ? ", and a logistic regression then learned from the expert's labels" : "";
  return `${opening} each label's cosine and BM25 score were standardised against the items that did not hold it${learning}.`;
}

function parseLine(line: string): PredictionRecord | undefined {
  try {
    return JSON.parse(line);
  } catch {
    // A line that was edited is as good as missing.
    return undefined;
  }
}

/** The file may be that of an earlier study in the folder, which had another form or other texts. */
function fitsItem({ fields }: PredictionRecord, { form }: OldOptions, { input }: Item<{ text: string }>): boolean {
  const values: Record<string, { evidence: { text: string }[] }> = { ...(fields as object | undefined) };
  if (form === undefined || Object.keys(values).length === 0) return true;
  const isQuoted = Object.values(values).every(({ evidence }) =>
    evidence.every(({ text }) => input.text.includes(text)),
  );
  return isQuoted && Object.keys(values).join() === Object.keys(form.fields).join();
}

/** Fills the table `kept`, and gives the run's record with its arms marked. */
export function keepPredictions(file: Sqlite, folder: string, run: OldRun): OldRun {
  const options = run.study?.datasets ?? [];
  const replaced = (run.datasets ?? []).map(({ arms }, i) =>
    arms.map((arm) => options[i] && describeReplaced(options[i], arm)),
  );
  if (!replaced.flat().some(Boolean)) return run;

  file.run("CREATE TEMP TABLE lines (dataset TEXT, arm TEXT, id TEXT, line TEXT, PRIMARY KEY (dataset, arm, id))");
  const path = join(folder, "predictions.jsonl");
  for (const line of existsSync(path) ? readLines(path) : []) {
    const record = parseLine(line);
    if (record && record.status !== "excluded")
      file.run(
        "INSERT OR REPLACE INTO lines VALUES (?, ?, ?, ?)",
        String(record.dataset),
        record.arm,
        JSON.stringify(record.id),
        line,
      );
  }

  const datasets = (run.datasets ?? []).map((dataset, index) => {
    const own = at(options, index);
    const arms = dataset.arms.map((arm, place): Arm => {
      const kept = replaced[index]?.[place];
      return kept !== undefined && keepArm(file, { index, name: dataset.name, options: own }, arm)
        ? { ...arm, kept }
        : arm;
    });
    return { ...dataset, arms };
  });
  file.run("DROP TABLE lines");
  return { ...run, datasets };
}

/** Today's blend can decide the old answers, so it does where a line is missing. Those of a form can't be decided. */
function keepArm(file: Sqlite, dataset: { index: number; name: string; options: OldOptions }, arm: Arm): boolean {
  const { index, name, options } = dataset;
  for (const [position] of file.all("SELECT position FROM items WHERE dataset = ?", index)) {
    const [stored] =
      file.one("SELECT item FROM items WHERE dataset = ? AND position = ?", index, Number(position)) ?? [];
    const item: Item<{ text: string }> = JSON.parse(String(stored));
    const [line] =
      file.one(
        "SELECT line FROM lines WHERE dataset = ? AND arm = ? AND id = ?",
        name,
        arm.name,
        JSON.stringify(item.id),
      ) ?? [];
    const found = line === undefined ? undefined : parseLine(String(line));
    const record = found && fitsItem(found, options, item) ? found : undefined;
    if (record === undefined && options.task !== "fill") {
      file.run("DELETE FROM kept WHERE dataset = ? AND arm = ?", index, arm.name);
      return false;
    }
    if (record)
      file.run("INSERT INTO kept VALUES (?, ?, ?, ?)", index, Number(position), arm.name, JSON.stringify(record));
  }
  return true;
}
