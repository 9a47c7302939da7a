// table.xlsx and table.csv: the user's own rows and columns, with the answers beside them.
import { basename } from "node:path";
import { fileNameOf } from "../core/file-name.ts";
import { type ItemResults, type PredictionRecord, textIn } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import { LEFT_OUT } from "../data/options.ts";
import { headOf, UserTable } from "../report/user-table.ts";
import { notesOn } from "../review/conflicts.ts";
import type { Gold } from "../review/people.ts";
import { hasWord } from "../review/standing.ts";
import type { SourceRow, Store } from "../store/store.ts";
import type { OwnFiles } from "./own-files.ts";
import type { StoredDataset } from "./stored-run.ts";

/** One data set's table. Items come in their order, and the rows that were left out go between them. */
class AnswerTable {
  readonly table: UserTable;
  readonly #dataset: StoredDataset;
  readonly #hasGold: boolean;
  readonly #source: Iterator<SourceRow>;

  constructor(store: Store, dataset: StoredDataset, stem: string) {
    const { columns = ["id", "text"], task, index } = dataset;
    this.table = new UserTable(stem, headOf(columns, [...task.table.names, "note"]));
    this.#dataset = dataset;
    this.#hasGold = dataset.people.asking.fields.length > 0 && dataset.people.isScored;
    this.#source = (dataset.columns ? store.sourceRows(index) : itemsAsRows(dataset))[Symbol.iterator]();
  }

  add(row: ItemResults, records: readonly PredictionRecord[]): void {
    const reasons = new Set(records.flatMap(({ reason }) => reason ?? []));
    const { task, people } = this.#dataset;
    const { fields } = people.asking;
    const notes = [...reasons, ...(fields.length > 0 ? notesOn(row.item.gold as Gold, fields) : [])];
    const isUnchecked = this.#hasGold && ![...(row.item.gold as Gold).standings.values()].some(hasWord);
    if (isUnchecked) notes.push("No person has checked this.");
    this.table.add([...this.nextItem(), ...task.table.cells(row), notes.join(" ")]);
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
  for (const { item } of stored()) yield { cells: [item.id, textIn(item.input)], reason: undefined };
}

export interface AnswerTables {
  add(dataset: StoredDataset, row: ItemResults, records: readonly PredictionRecord[]): void;
  /** Gives the paths of each data set's table, its workbook first if it has one. */
  commit(listener: Listener): Promise<string[][]>;
  discard(): void;
}

export function openAnswerTables(store: Store, datasets: readonly StoredDataset[], files: OwnFiles): AnswerTables {
  const stemOf = ({ name }: StoredDataset): string =>
    files.stemFor(datasets.length > 1 ? `table-${fileNameOf(name)}` : "table");
  const tables = new Map(datasets.map((dataset) => [dataset, new AnswerTable(store, dataset, stemOf(dataset))]));
  return {
    add: (dataset, row, records) => tables.get(dataset)?.add(row, records),
    async commit(listener) {
      const written: string[][] = [];
      for (const own of tables.values()) {
        own.nextItem();
        written.push(await own.table.commit(listener));
      }
      for (const [only = "", more] of written)
        if (more === undefined)
          listener.notice(`The table is too large for a workbook, so there is only ${basename(only)}.`);
      return written;
    },
    discard() {
      for (const { table } of tables.values()) table.discard();
    },
  };
}
