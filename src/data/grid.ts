import { InputError } from "../core/errors.ts";
import { counted, fold } from "../core/words.ts";
import { limits } from "./limits.ts";
import type { TableOptions } from "./options.ts";
import { columnKey, type Row, type Table } from "./table.ts";
import { usualColumns } from "./usual-columns.ts";
import { isMissing, parseDate, parseNumber } from "./values.ts";
import type { Warnings } from "./warnings.ts";

/** `hints` are column names that the user has given, which help to find the header. */
export type OpenOptions = TableOptions & { readonly hints?: readonly string[] };

/** Rows of cells, among which the header has yet to be found. */
export interface Grid extends Pick<Table, "name" | "format" | "facts" | "notices"> {
  /** Leaves out blank rows. */
  rows(warnings?: Warnings): AsyncIterable<GridRow> | Iterable<GridRow>;
}

export interface GridRow extends Row {
  /** Whether a separator in this row looks like the punctuation of a text that should have been in quotes. */
  spills?(): boolean;
}

const SAMPLE_ROWS = 60;

export async function gridTable(grid: Grid, options: OpenOptions): Promise<Table> {
  const sample: Row[] = [];
  for await (const row of grid.rows()) {
    if (row.number >= (options["header-row"] ?? 0) && sample.push(row) >= SAMPLE_ROWS) break;
  }
  const { header, names, notices } = chooseHeader(grid.name, sample, options);
  if (names.length > limits.columns) {
    throw new InputError(`${grid.name} has more than the limit of ${counted(limits.columns, "column")}.`);
  }
  const columns = distinctNames(names);
  const repeated = columns.filter((column, i) => names[i] !== "" && column !== names[i]);
  if (repeated.length > 0)
    notices.push(`${grid.name} repeats column names. The later ones are ${repeated.join(", ")}.`);

  async function* rows(warnings: Warnings): AsyncIterable<Row> {
    for await (const row of grid.rows(warnings)) {
      const { number, cells } = row;
      if (number <= header) continue;
      if (width(row) > columns.length) {
        if (row.spills?.()) {
          throw new InputError(
            `${grid.name}, row ${number}, has ${width(row)} cells under ${counted(columns.length, "column")}. ` +
              "Put quotes around a text that holds the separator, or name the right one with --separator.",
          );
        }
        const message = `${grid.name} has cells to the right of its last column. They are ignored; check for a shifted row.`;
        warnings.add(message, `row ${number}`);
      }
      if (header > 0 && names.every((name, i) => name === (cells[i] ?? ""))) {
        warnings.add(`${grid.name} repeats its header, which is skipped.`, `row ${number}`);
      } else {
        yield { number, cells: cells.length === columns.length ? cells : columns.map((_, i) => cells[i] ?? "") };
      }
    }
  }
  const facts = { ...grid.facts, "header row": header === 0 ? "none" : header };
  return { ...grid, facts, columns, unit: "row", notices: [...grid.notices, ...notices], rows };
}

/** How many of a row's cells are names that a column could be expected to have. */
export function knownNames(cells: readonly string[], hints: readonly string[] = []): number {
  const hinted = hints.flatMap((hint) => [hint, ...hint.split(",")]);
  const known = new Set([...Object.values(usualColumns).flat(), ...hinted.map(columnKey)]);
  return new Set(
    cells
      .filter((cell) => cell !== "" && cell.length < 200)
      .map(columnKey)
      .filter((key) => known.has(key)),
  ).size;
}

function chooseHeader(
  name: string,
  sample: readonly Row[],
  options: OpenOptions,
): { header: number; names: readonly string[]; notices: string[] } {
  const [first] = sample;
  if (first === undefined)
    throw new InputError(`${name} has no rows${options["header-row"] ? " from --header-row on" : ""}.`);
  const stated = options.columns?.flatMap((names) => names.split(",")).map((column) => column.trim());
  const below = (row: Row): readonly Row[] => sample.slice(sample.indexOf(row) + 1);
  if (options["header-row"] !== undefined) {
    return { header: first.number, names: stated ?? namesIn(first, below(first)), notices: [] };
  }
  if (stated !== undefined) {
    const same = stated.every((column, i) => columnKey(column) === columnKey(first.cells[i] ?? ""));
    const doubt = `${name}, row ${first.number}, looks like a header but is read as data. To skip it, add --header-row ${first.number}.`;
    const notices = !same && knownNames(first.cells) > 0 ? [doubt] : [];
    return { header: same ? first.number : 0, names: stated, notices };
  }

  const known = (row: Row): number => knownNames(row.cells, options.hints);
  const fullest = sample.map(filled).sort((a, b) => a - b)[Math.floor(sample.length * 0.75)] ?? 1;
  const isFull = (row: Row): boolean => filled(row) >= Math.min(fullest, Math.max(2, fullest * 0.6));
  let header = sample.find((row) => isFull(row) || known(row) > 1) ?? first;
  for (const row of below(header).slice(0, 20)) {
    const better = known(row) > known(header) && (known(row) > 1 || filled(row) > filled(header));
    if (better && !row.cells.some(isValue)) header = row;
  }
  if (known(header) === 0 && isData(header, below(header))) {
    const names = Array.from({ length: Math.max(...sample.map(width)) }, () => "");
    const notice =
      `${name}, row ${header.number}, looks like data, so the file is read as having no header. ` +
      `Name its columns with --columns, or give --header-row ${header.number}.`;
    return { header: 0, names, notices: [notice] };
  }
  const notice = `${name}: the header is row ${header.number}, and the rows above it are skipped. --header-row changes that.`;
  return { header: header.number, names: namesIn(header, below(header)), notices: header === first ? [] : [notice] };
}

function namesIn(header: Row, rows: readonly Row[]): readonly string[] {
  const names = header.cells.slice(0, width(header));
  // R's write.table numbers the rows in a first column, and gives that column no name.
  const numbered = rows.every((row, i) => row.cells.length === header.cells.length + 1 && row.cells[0] === `${i + 1}`);
  const used = rows.some((row) => width(row) > names.length);
  // Under a first column named "id", those numbers are the ids, unless what follows them looks like ids too.
  const seconds = new Set(rows.map(({ cells }) => cells[1] ?? "").filter((cell) => /^\S*\d\S*$/.test(cell)));
  const areIds = usualColumns.id.includes(columnKey(names[0] ?? "")) && seconds.size < rows.length;
  return numbered && used && !areIds ? ["", ...names] : names;
}

function isValue(cell: string): boolean {
  return cell.length > 150 || parseNumber(cell, ".") !== undefined || parseDate(cell, "dmy") !== undefined;
}

/** A column's name is not a number or a sentence, and doesn't come again among its values. */
function isData(row: Row, below: readonly Row[]): boolean {
  const cells = row.cells.filter((cell) => cell !== "");
  const sentence = (cell: string): boolean => /(\S+\s+){3}\S+\.$/.test(cell.slice(-150));
  const recurs = row.cells.some(
    (cell, i) =>
      !isMissing(cell) && below.some((other) => other.cells[i] === cell && other.cells.join() !== row.cells.join()),
  );
  return recurs || cells.filter((cell) => isValue(cell) || sentence(cell)).length * 3 >= cells.length;
}

function distinctNames(names: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name, i) => {
    const count = (seen.get(fold(name)) ?? 0) + 1;
    seen.set(fold(name), count);
    return name === "" ? `column ${i + 1}` : count === 1 ? name : `${name} (${count})`;
  });
}

function filled(row: Row): number {
  return row.cells.filter((cell) => cell !== "").length;
}

function width(row: Row): number {
  return row.cells.findLastIndex((cell) => cell !== "") + 1;
}
