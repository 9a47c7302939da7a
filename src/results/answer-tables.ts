// table.xlsx and table.csv: the user's own rows and columns, with the answers beside them.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileNameOf } from "../core/file-name.ts";
import { digestOfFile } from "../core/hash.ts";
import type { ItemResults, PredictionRecord } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import { replaceFile } from "../core/replace-file.ts";
import { LEFT_OUT } from "../data/options.ts";
import { headOf, UserTable } from "../report/user-table.ts";
import type { SourceRow, Store } from "../store/store.ts";
import { Corrections } from "./corrections.ts";
import type { StoredDataset } from "./stored-run.ts";

/** A hidden list of the tables as they were written, a digest and a name on each line. People work on in such a table. */
const WRITTEN = ".tables";

/** One data set's table. Items come in their order, and the rows that were left out go between them. */
class AnswerTable {
  readonly table: UserTable;
  readonly #dataset: StoredDataset;
  readonly #source: Iterator<SourceRow>;
  readonly #corrections: Corrections;

  constructor(store: Store, dataset: StoredDataset, stem: string) {
    const { columns = ["id", "text"], task, index } = dataset;
    this.table = new UserTable(stem, headOf(columns, [...task.table.names, "note"]));
    this.#dataset = dataset;
    this.#corrections = new Corrections(store.folder, task.review);
    this.#source = (dataset.columns ? store.sourceRows(index) : itemsAsRows(dataset))[Symbol.iterator]();
  }

  add(row: ItemResults, records: readonly PredictionRecord[]): void {
    const reasons = new Set(records.flatMap(({ reason }) => reason ?? []));
    const { table, review } = this.#dataset.task;
    const cells = [...table.cells(row)];
    const corrected = this.#corrections.of(row.item);
    for (const { name, corrects, blank } of review.questions.filter(({ name }) => corrected?.[name])) {
      const value = corrected?.[name]?.join("; ");
      for (const column of corrects) cells[table.names.indexOf(column)] = value === blank ? undefined : value;
      reasons.add(`${corrects[0]} was corrected by someone who saw the model's answer.`);
    }
    for (const outdated of this.#corrections.outdatedOf(row.item))
      reasons.add(`An earlier correction (${outdated}) no longer fits the study, and is not used.`);
    this.table.add([...this.nextItem(), ...cells, [...reasons].join(" ")]);
  }

  /** Writes the rows that were left out, up to the next item or to the end, and gives that item's cells. */
  nextItem(): readonly string[] {
    const { columns = ["id", "text"], task } = this.#dataset;
    for (let next = this.#source.next(); !next.done; next = this.#source.next()) {
      const { cells, reason } = next.value;
      const own = columns.map((_, i) => cells[i] ?? "");
      if (reason === undefined) return own;
      this.table.add([...own, ...task.table.names.map(() => undefined), LEFT_OUT + reason]);
    }
    return [];
  }
}

/** A run of the first release kept no cells. */
function* itemsAsRows({ stored }: StoredDataset): Iterable<SourceRow> {
  for (const { item } of stored()) {
    const { text = "" } = item.input as { text?: string };
    yield { cells: [item.id, text], reason: undefined };
  }
}

export interface AnswerTables {
  add(dataset: StoredDataset, row: ItemResults, records: readonly PredictionRecord[]): void;
  /** Gives each data set's table: its workbook, if it has one. */
  commit(): Promise<string[]>;
  discard(): void;
}

/** A table that has been edited, that is the user's own or that is one of the `inputs` is never replaced. */
export async function openAnswerTables(
  store: Store,
  datasets: readonly StoredDataset[],
  { inputs, listener }: { inputs: readonly string[]; listener: Listener },
): Promise<AnswerTables> {
  const out = store.folder;
  const ours = (await untouchedTables(out)).filter((path) => !inputs.includes(path));
  const isFree = (stem: string): boolean =>
    [`${stem}.xlsx`, `${stem}.csv`].every((path) => ours.includes(path) || !existsSync(path));
  const tables = new Map(
    datasets.map((dataset) => {
      const wanted = join(out, datasets.length > 1 ? `table-${fileNameOf(dataset.name)}` : "table");
      let stem = wanted;
      for (let number = 2; !isFree(stem); number++) stem = `${wanted}-${number}`;
      if (stem !== wanted)
        listener.notice(
          `A ${basename(wanted)} in ${out} has your own work in it, so the new one is ${basename(stem)}.`,
        );
      return [dataset, new AnswerTable(store, dataset, stem)];
    }),
  );
  async function commit(): Promise<string[]> {
    const written: string[][] = [];
    for (const own of tables.values()) {
      own.nextItem();
      written.push(await own.table.commit(listener));
    }
    for (const path of ours) if (!written.flat().includes(path)) rmSync(path);
    const lines = await Promise.all(
      written.flat().map(async (path) => `${await digestOfFile(path)} ${basename(path)}\n`),
    );
    replaceFile(join(out, WRITTEN), lines);
    for (const [only = "", more] of written)
      if (more === undefined)
        listener.notice(`The table is too large for a workbook, so there is only ${basename(only)}.`);
    return written.map(([first = ""]) => first);
  }
  return {
    add: (dataset, row, records) => tables.get(dataset)?.add(row, records),
    commit,
    discard() {
      for (const { table } of tables.values()) table.discard();
    },
  };
}

async function untouchedTables(out: string): Promise<string[]> {
  const list = existsSync(join(out, WRITTEN)) ? readFileSync(join(out, WRITTEN), "utf8") : "";
  const untouched: string[] = [];
  for (const [, digest, name = ""] of list.matchAll(/^(\w{64}) (table[^/\\\n]*)$/gm))
    if (existsSync(join(out, name)) && (await digestOfFile(join(out, name))) === digest)
      untouched.push(join(out, name));
  return untouched;
}
