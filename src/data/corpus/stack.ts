import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { chooseId, sampleRows } from "../table/choose-columns.ts";
import { columnKey, type Row, type Table } from "../table/table.ts";
import { isMissing } from "../table/values.ts";
import { Warnings } from "../warnings.ts";
import { citationColumns, citationParts, isExport } from "./citation-columns.ts";

/** One file's table, or several files' rows one after another. */
export interface CorpusTable extends Table {
  /** Whether it is made of literature exports, which are expected to overlap. */
  readonly joinsExports?: boolean;
  rows(warnings: Warnings): AsyncIterable<CorpusRow>;
}

export interface CorpusRow extends Row {
  /** In a stack, the file and the place in it. */
  readonly place?: string;
}

/** A table with the names that its columns have in the stack. */
interface Part {
  readonly table: Table;
  readonly names: readonly string[];
  /** For an export, the id of a row, given its count from 1. */
  readonly idOf?: (row: Row, count: number) => string;
}

/** Exports may come from any databases, and the parts of a citation get one name each. Other tables have to be alike. */
export async function stackTables(name: string, tables: readonly Table[]): Promise<CorpusTable> {
  const joinsExports = tables.every(isExport);
  if (!joinsExports) checkAlike(tables);
  const parts: Part[] = [];
  for (const table of tables) parts.push(joinsExports ? await exportPart(table) : { table, names: table.columns });

  const named = new Map<string, string>(joinsExports ? [["id", "id"]] : []);
  for (const column of parts.flatMap(({ names }) => names))
    if (!named.has(columnKey(column))) named.set(columnKey(column), column);
  const keys = [...named.keys()];
  const columns = [...named.values(), named.has("file") ? "source file" : "file"];

  async function* rows(warnings: Warnings): AsyncIterable<CorpusRow> {
    let number = 0;
    for (const { table, names, idOf } of parts) {
      const own = names.map(columnKey);
      const positions = keys.map((key) => own.indexOf(key));
      let count = 0;
      for await (const row of table.rows(warnings)) {
        count += 1;
        const cells = [...positions.map((position) => row.cells[position] ?? ""), table.name];
        if (idOf) cells[0] = idOf(row, count);
        const verbatim = row.verbatim && positions.map((position) => row.verbatim?.[position] ?? "");
        yield { ...row, number: ++number, cells, verbatim, place: `${table.name}, ${table.unit} ${row.number}` };
      }
    }
  }

  const lackAbstracts = joinsExports ? tables.filter((table) => citationColumns(table).abstract === undefined) : [];
  const notices = [
    `${counted(tables.length, "file")} read as one corpus: ${listed(
      tables.map((table) => `${table.name} (${table.format})`),
      20,
    )}.`,
    ...tables.flatMap((table) => table.notices),
    ...lackAbstracts.map(
      (table) =>
        `${table.name} has titles but no abstracts. PubMed's CSV export has none: save in its PubMed format instead.`,
    ),
  ];
  return {
    name,
    format: [...new Set(tables.map(({ format }) => format))].join(" + "),
    facts: { files: tables.length },
    unit: "record",
    columns,
    notices,
    roles: joinsExports
      ? { id: "id", text: ["title", "abstract"].filter((key) => named.has(key)) }
      : at(tables, 0).roles,
    joinsExports,
    hidesRows: tables.some(({ hidesRows }) => hidesRows),
    rows,
  };
}

/** A record keeps the id that it has when its file is read alone. */
async function exportPart(table: Table): Promise<Part> {
  const found = citationColumns(table);
  const names = table.columns.map((name, column) => citationParts.find((part) => found[part] === column) ?? name);
  const own = (await hasRows(table)) ? chooseId(table, await sampleRows(table), undefined) : undefined;
  const idOf = ({ cells }: Row, count: number): string =>
    [own, found.pmid, found.doi].map((column) => cells[column ?? -1] ?? "").find((cell) => !isMissing(cell)) ??
    `${table.name} #${count}`;
  return { table, names, idOf };
}

/** A search that found nothing is still exported. */
async function hasRows(table: Table): Promise<boolean> {
  for await (const _ of table.rows(new Warnings())) return true;
  return false;
}

function checkAlike(tables: readonly Table[]): void {
  const first = at(tables, 0);
  for (const [one, other] of tables.flatMap((table) => [[first, table] as const, [table, first] as const])) {
    const keys = new Set(other.columns.map(columnKey));
    const lacking = one.columns.filter((column) => !keys.has(columnKey(column)));
    if (lacking.length === 0) continue;
    throw new InputError(
      `Files are read as one only if all are literature exports, or all have the same columns. ${other.name} lacks ` +
        `${listed(lacking.map(quoted))}, which ${one.name} has.`,
      ["data", "file"],
    );
  }
}
