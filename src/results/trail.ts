// audit.csv and conflicts.csv: who said what, and where they disagree.
import { basename } from "node:path";
import { replaceFile } from "../core/replace-file.ts";
import { wordsFor } from "../fields/types.ts";
import { textOf } from "../fields/values.ts";
import { BYTE_ORDER_MARK, csvLine } from "../report/csv.ts";
import { headOf } from "../report/user-table.ts";
import { conflictsIn } from "../review/conflicts.ts";
import type { People, Placed } from "../review/people.ts";
import type { Given } from "../review/standing.ts";
import type { OwnFiles } from "./own-files.ts";
import type { StoredDataset, StoredRun } from "./stored-run.ts";

function valueIn({ judgement: { value: earlier, isSkip }, reworded, value }: Placed): string {
  if (earlier === undefined) return isSkip ? "skipped" : "withdrawn";
  return reworded && value !== undefined ? wordsFor(reworded.field, value).join("; ") : textOf(earlier);
}

function noteOn({ judgement, id, reworded, value }: Placed, isLast: boolean, { asking }: People): string {
  if (!isLast) return "Replaced by a later one.";
  if (id === undefined) return "Not used: the run lacks its text.";
  if (judgement.value === undefined || value !== undefined || asking.fields.length === 0) return "";
  return `Not used: the study no longer has this ${reworded ? "value" : "field"}.`;
}

/** In the fields' present names and units. The data's own columns come first, and have no time. */
function* auditRows(run: StoredRun, { name, index, people }: StoredDataset): Iterable<unknown[]> {
  const fields = new Map(people.asking.fields.map((field) => [field.name, field]));
  for (const { id, gold = [] } of people.asking.givers.length > 0 ? run.items(index) : [])
    for (const { field, value, by } of gold as Given[])
      yield [id, field, wordsFor(fields.get(field) ?? { type: "" }, value), by, "", false, "data", "", "", name];
  const last = new Set(people.lastWords);
  for (const placed of people.trail) {
    const { item, field, by, at, sawModel, via, origin, note } = placed.judgement;
    const said = [placed.id ?? item, placed.reworded?.field.name ?? field, valueIn(placed)];
    yield [
      ...said,
      by,
      at,
      sawModel,
      via,
      origin && basename(origin.file),
      [note, noteOn(placed, last.has(placed), people)].filter(Boolean).join(" "),
      name,
    ];
  }
}

/** Gives the paths that were written: none where nobody has judged, and no conflicts where only one has. */
export function writeTrail(run: StoredRun, datasets: readonly StoredDataset[], files: OwnFiles): string[] {
  const names = [...new Set(datasets.flatMap(({ people }) => people.names))].sort();
  const width = (head: readonly unknown[]): number => head.length - Number(datasets.length === 1);
  function write(
    name: string,
    head: readonly string[],
    rowsOf: (dataset: StoredDataset) => Iterable<unknown[]>,
  ): string {
    function* lines(): Iterable<string> {
      yield BYTE_ORDER_MARK + csvLine(head.slice(0, width(head)));
      for (const dataset of datasets) for (const row of rowsOf(dataset)) yield csvLine(row.slice(0, width(head)));
    }
    const path = `${files.stemFor(name)}.csv`;
    replaceFile(path, lines());
    return path;
  }
  const auditHead = "id field value by at saw_model via file note dataset".split(" ");
  const conflictRows = ({ name, index, people }: StoredDataset): unknown[][] =>
    conflictsIn(people, run.items(index)).map(({ item, field, opinions }) => {
      const values = names
        .map((person) => opinions.find(({ by }) => by === person))
        .map((own) => own && wordsFor(field, own.value));
      return [item.id, field.name, ...values, name];
    });
  return [
    ...(names.length + run.log.judgements.length > 0
      ? [write("audit", auditHead, (dataset) => auditRows(run, dataset))]
      : []),
    ...(names.length > 1 ? [write("conflicts", headOf(["id", "field"], [...names, "dataset"]), conflictRows)] : []),
  ];
}
