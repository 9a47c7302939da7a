import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/words.ts";
import { limits } from "../files/limits.ts";
import type { OpenOptions } from "../options.ts";
import type { Row, Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import { withoutAsides } from "./aside-rows.ts";
import { chooseHeader, width } from "./header.ts";

/** Rows of cells, among which the header has yet to be found. */
export interface RawTable extends Pick<Table, "name" | "format" | "facts" | "notices"> {
  /** Leaves out blank rows. */
  rows(warnings?: Warnings): AsyncIterable<RawRow> | Iterable<RawRow>;
}

export interface RawRow extends Row {
  /** Whether a separator in this row looks like the punctuation of a text that should have been in quotes. Delimited files only. */
  spills?(): boolean;
}

const SAMPLE_ROWS = 60;

export async function headedTable(raw: RawTable, options: OpenOptions): Promise<Table> {
  const sample: Row[] = [];
  for await (const row of raw.rows()) {
    if (row.number >= (options["header-row"] ?? 0) && sample.push(row) >= SAMPLE_ROWS) break;
  }
  const { header, names, notices } = chooseHeader(raw.name, sample, options);
  if (names.length > limits.columns) {
    throw new InputError(`${raw.name} has more than the limit of ${counted(limits.columns, "column")}.`);
  }
  const columns = distinctNames(names);
  const repeated = columns.filter((column, i) => names[i] !== "" && column !== names[i]);
  if (repeated.length > 0) notices.push(`${raw.name} repeats column names. The later ones are ${repeated.join(", ")}.`);

  // In a delimited file, most rows have one length. Some writers drop empty cells at the end, and then they don't.
  const lengths = sample.filter(({ number }) => number >= header).map(({ cells }) => cells.length);
  const usual = lengths.filter((length) => length === lengths[0]).length * 2 >= lengths.length ? lengths[0] : undefined;

  async function* evenRows(warnings: Warnings): AsyncIterable<Row> {
    for await (const row of raw.rows(warnings)) {
      const { number, cells } = row;
      if (number <= header) continue;
      if (row.spills && usual !== undefined && cells.length < Math.min(usual, columns.length)) {
        warnings.add(
          `${raw.name} has rows with fewer cells than the others. The rest are read as empty; check for a broken or cut row.`,
          `row ${number}`,
        );
      }
      const overflows = width(row) > columns.length;
      if (overflows || cells.length > (usual ?? cells.length)) {
        if (row.spills?.()) {
          throw new InputError(
            `${raw.name}, row ${number}, has ${cells.length} cells under ${counted(columns.length, "column")}. ` +
              "Put quotes around a text that holds the separator, or name the right one with `separator`.",
          );
        }
        const message = `${raw.name} has cells to the right of its last column. They are ignored; check for a shifted row.`;
        if (overflows) warnings.add(message, `row ${number}`);
      }
      const even = cells.length === columns.length ? cells : columns.map((_, i) => cells[i] ?? "");
      yield { number, cells: even, verbatim: row.verbatim, isHidden: row.isHidden };
    }
  }
  const layout = {
    file: raw.name,
    names: header > 0 ? names : names.map(() => ""),
    sample: sample.filter(({ number }) => number > header),
  };
  const rows = (warnings: Warnings): AsyncIterable<Row> => withoutAsides(evenRows(warnings), layout, warnings);
  const facts = { ...raw.facts, "header row": header === 0 ? "none" : header };
  return { ...raw, facts, columns, unit: "row", notices: [...raw.notices, ...notices], rows };
}

/** `N` and `n` stay as they are, so that each can be asked for by its own name. */
function distinctNames(names: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name, i) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return name === "" ? `column ${i + 1}` : count === 1 ? name : `${name} (${count})`;
  });
}
