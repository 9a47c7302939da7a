import { InputError } from "../../core/errors.ts";
import { fold, quoted } from "../../core/words.ts";
import type { TableOptions } from "../options.ts";
import type { Warnings } from "../warnings.ts";
import { columnKey, findColumn, type Row, type Table } from "./table.ts";
import { isPatientId, usualColumns } from "./usual-columns.ts";

/** Not a blank, which can mean "no event" or "not ticked". */
const UNKNOWN = "[Unknown]";
const LONGEST_MARK = 200;

/** 999 is also 999.0, and 99.9 also 99,9. */
function markKey(text: string): string {
  return fold(text)
    .replace(/^(-?\d+)[.,]0{1,2}$/, "$1")
    .replace(/^(-?\d+),(\d+)$/, "$1.$2");
}

/** Those of `missing` that name no column, and so hold for a joined table too. */
export function generalMarks(missing: TableOptions["missing"]): TableOptions["missing"] {
  const general = missing?.filter((entry) => !entry.includes("="));
  return general?.length ? general : undefined;
}

/** "Age=999,-1" is for one column, and "ND,999" for all. */
function readEntry(entry: string): { column: string | undefined; marks: string[] } {
  const cut = entry.indexOf("=");
  const marks = entry.slice(cut + 1).split(",");
  return { column: cut < 0 ? undefined : entry.slice(0, cut), marks: marks.filter(markKey) };
}

/** The marks that `missing` gives a column that is no id, as they were written. */
export function marksFor(name: string, missing: TableOptions["missing"] = []): string[] {
  return missing
    .map(readEntry)
    .flatMap(({ column, marks }) => (column === undefined || columnKey(column) === columnKey(name) ? marks : []));
}

/** The table with each mark of `missing` turned into one that every reader knows. A mark for all columns spares the ids. */
export function withStatedMarks(
  table: Table,
  { missing, id }: Pick<TableOptions, "missing"> & { readonly id?: string | undefined },
): Table {
  if (missing === undefined) return table;
  const general = new Set(generalMarks(missing)?.flatMap((entry) => readEntry(entry).marks.map(markKey)));
  const isId = (name: string): boolean =>
    columnKey(name) === columnKey(id ?? "") || usualColumns.id.includes(columnKey(name)) || isPatientId(name);
  const marks = table.columns.map((name) => (isId(name) ? new Set<string>() : general));
  for (const entry of missing) {
    const { column: name, marks: own } = readEntry(entry);
    if (name === undefined) continue;
    if (own.length === 0) throw new InputError(`\`missing\` has no mark after ${quoted(entry)}.`, ["data", "missing"]);
    const column = findColumn(table, name);
    marks[column] = new Set([...(marks[column] ?? []), ...own.map(markKey)]);
  }

  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    for await (const row of table.rows(warnings)) {
      const cells = row.cells.map((cell, column) => {
        if (cell.length > LONGEST_MARK || !marks[column]?.has(markKey(cell))) return cell;
        warnings.add(
          `${table.name}: ${quoted(cell)} under ${quoted(table.columns[column] ?? "")} is read as unknown, as \`missing\` says.`,
          `${table.unit} ${row.number}`,
        );
        return UNKNOWN;
      });
      // Entities point into their text, which has to stay as it is.
      yield row.entities ? row : { ...row, cells };
    }
  }
  return { ...table, rows };
}
