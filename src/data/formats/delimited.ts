import { CsvError, type Options, parse } from "csv-parse";
import { InputError } from "../../core/errors.ts";
import { limits, rowTooLong } from "../files/limits.ts";
import type { TextSource } from "../files/text-source.ts";
import type { OpenOptions } from "../options.ts";
import type { Table } from "../table/table.ts";
import type { Warnings } from "../warnings.ts";
import { headedTable, type RawRow } from "./headed-table.ts";
import { detectSeparator, dialect, NO_SEPARATOR, unquoted } from "./separator.ts";

export function openDelimited(source: TextSource, options: OpenOptions): Promise<Table> {
  const stated = /^(tab|\\t)$/.test(options.separator ?? "") ? "\t" : options.separator;
  const excel = /^"?sep=(.)"?\n/i.exec(source.head)?.[1];
  const separator = stated ?? excel ?? (options.format === "tsv" ? "\t" : detectSeparator(source, options));
  const unclosed = (row: number): InputError =>
    new InputError(
      `${source.name}, row ${row}: a quote opens a cell and is not closed, so the rows after it would be swallowed. ` +
        "Close it, or add `quotes: false` if quotes in this file are plain text.",
    );

  function toRow(cells: string[], raw: string, number: number, warnings?: Warnings): RawRow | undefined {
    for (const cell of cells) {
      if (!cell.includes("\n")) continue;
      // Stray quotes are forgiven within a line, but a cell that spans lines has to be quoted by the book.
      if (!raw.includes(`${cell.replaceAll('"', '""')}"`) || !raw.includes(`"${cell.replaceAll('"', '""')}`)) {
        throw unclosed(number);
      }
    }
    // A stray quote may be closed by another some rows on, which leaves a cell whose lines look like rows.
    const looksLikeRows = (cell: string): boolean => {
      if (!cell.includes(separator)) return false;
      const bare = cell.split(separator).filter((part, i) => i > 0 && /^[^\s\d]/.test(part)).length;
      return separator === "\t"
        ? cell.includes("\n") || bare > 1
        : bare > 0 && bare >= cell.split("\n").length - 1 && cell.includes("\n");
    };
    if (raw.includes('"') && cells.some(looksLikeRows)) {
      const message = `${source.name} has a quoted cell that may have swallowed other cells or rows. If so, add \`quotes: false\`.`;
      warnings?.add(message, `row ${number}`);
    }
    const trimmed = cells.map((cell) => cell.trim());
    const fence = cells.length === 1 && /^```\w*$/.test(trimmed.join());
    if (fence || trimmed.every((cell) => cell === "") || (number === 1 && excel !== undefined)) return undefined;
    const verbatim = options.verbatim ? cells.map((cell) => withIndent(cell, raw, separator)) : undefined;
    return { number, cells: trimmed, verbatim, spills: () => unquoted(raw).includes(`${separator} `) };
  }

  async function* rows(warnings?: Warnings): AsyncIterable<RawRow> {
    let number = 0;
    try {
      const [chunks, ends] = options.verbatim ? [source.exact(), ["\r\n", "\n", "\r"]] : [source.text(), "\n"];
      for await (const batch of records(chunks, { ...dialect(separator, options), record_delimiter: ends })) {
        for (const { record, raw } of batch) {
          const row = toRow(record, raw, ++number, warnings);
          if (row) yield row;
        }
      }
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (error.code === "CSV_QUOTE_NOT_CLOSED") throw unclosed(number + 1);
      if (error.code === "CSV_MAX_RECORD_SIZE") throw rowTooLong(`${source.name}, row ${number + 1},`);
      throw new InputError(`${source.name}, row ${number + 1}: ${error.message}`, { cause: error });
    }
  }

  const shown = { "\t": "tab", " ": "space", [NO_SEPARATOR]: "none" }[separator] ?? separator;
  const facts = { ...source.facts, separator: shown };
  const format = separator === "\t" ? "tsv" : "csv";
  const unsplit = separator === NO_SEPARATOR && /[,;|\t]/.test(unquoted(source.head));
  const notices = [
    ...source.notices,
    ...(unsplit
      ? [`${source.name} is read as one column. If it has more, name what parts them with \`separator\`.`]
      : []),
  ];
  return headedTable({ name: source.name, format, facts, notices, rows }, options);
}

/** The parser drops the spaces before a cell, to find any quote that opens it. */
function withIndent(cell: string, raw: string, separator: string): string {
  const before = raw.slice(0, Math.max(0, raw.indexOf(cell)));
  const indent = before.slice(before.replace(/ +$/, "").length);
  return before === indent || before.endsWith(separator + indent) ? indent + cell : cell;
}

/** Hands over the records before a fault first, so that the fault's row is known. */
async function* records(
  chunks: AsyncIterable<string>,
  options: Options,
): AsyncIterable<{ record: string[]; raw: string }[]> {
  const parser = parse({ ...options, raw: true });
  const found: { record: string[]; raw: string }[] = [];
  parser.on("data", (record) => found.push(record));
  const ended = new Promise<unknown>((resolve) => parser.on("error", resolve).on("end", resolve));
  let sinceRecord = 0;
  for await (const chunk of chunks) {
    const fault = await new Promise((resolve) => parser.write(chunk, resolve));
    // The parser's own limit doesn't count separators or spaces.
    sinceRecord = found.length > 0 ? 0 : sinceRecord + chunk.length;
    yield found.splice(0);
    if (fault) throw fault;
    if (sinceRecord > limits.rowCharacters) throw new CsvError("CSV_MAX_RECORD_SIZE", "");
  }
  parser.end();
  const fault = await ended;
  yield found;
  if (fault) throw fault;
}
