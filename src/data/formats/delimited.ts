import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseWhole } from "csv-parse/sync";
import { InputError } from "../../core/errors.ts";
import { type GridRow, gridTable, knownNames, type OpenOptions } from "../grid.ts";
import { limits, rowTooLong } from "../limits.ts";
import type { Table } from "../table.ts";
import type { TextSource } from "../text-source.ts";
import type { Warnings } from "../warnings.ts";

const SEPARATORS = ["\t", ",", ";", "|"];
/** A character that text doesn't hold, for a file of one column. */
const NO_SEPARATOR = "\x1f";

export function openDelimited(source: TextSource, options: OpenOptions): Promise<Table> {
  const stated = /^(tab|\\t)$/.test(options.separator ?? "") ? "\t" : options.separator;
  const excel = /^"?sep=(.)"?\n/i.exec(source.head)?.[1];
  const separator = stated ?? excel ?? (options.format === "tsv" ? "\t" : detectSeparator(source, options));
  const unclosed = (row: number): InputError =>
    new InputError(
      `${source.name}, row ${row}: a quote opens a cell and is not closed, so the rows after it would be swallowed. ` +
        "Close it, or add --no-quotes if quotes in this file are plain text.",
    );

  function toRow(cells: string[], raw: string, number: number, warnings?: Warnings): GridRow | undefined {
    for (const cell of cells) {
      if (!cell.includes("\n")) continue;
      // Stray quotes are forgiven within a line, but a cell that spans lines has to be quoted by the book.
      if (!raw.includes(`${cell.replaceAll('"', '""')}"`) || !raw.includes(`"${cell.replaceAll('"', '""')}`)) {
        throw unclosed(number);
      }
      if (separator === "\t" && /\t.*\n/s.test(cell)) {
        const message = `${source.name} has a quoted cell that holds tabs and line ends. If it is several rows, add --no-quotes.`;
        warnings?.add(message, `row ${number}`);
      }
    }
    const trimmed = cells.map((cell) => cell.trim());
    const fence = cells.length === 1 && /^```\w*$/.test(trimmed.join());
    if (fence || trimmed.every((cell) => cell === "") || (number === 1 && excel !== undefined)) return undefined;
    return { number, cells: trimmed, spills: () => raw.replace(/"[^"\n]*"(?=\W|$)/g, "").includes(`${separator} `) };
  }

  async function* rows(warnings?: Warnings): AsyncIterable<GridRow> {
    let number = 0;
    try {
      for await (const batch of records(source, dialect(separator, options))) {
        for (const { record, raw } of batch) {
          const row = toRow(record, raw, ++number, warnings);
          if (row) yield row;
        }
      }
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (error.code === "CSV_QUOTE_NOT_CLOSED") throw unclosed(number + 1);
      if (error.code === "CSV_MAX_RECORD_SIZE") throw rowTooLong(`${source.name}, row ${number + 1},`);
      throw new InputError(`${source.name}, row ${number + 1}: ${error.message}`);
    }
  }

  const shown = { "\t": "tab", [NO_SEPARATOR]: "none" }[separator] ?? separator;
  const facts = { ...source.facts, separator: shown };
  const format = separator === "\t" ? "tsv" : "csv";
  return gridTable({ name: source.name, format, facts, notices: source.notices, rows }, options);
}

function dialect(delimiter: string, options: OpenOptions): Options {
  return {
    delimiter,
    record_delimiter: "\n",
    quote: options.quotes === false ? false : '"',
    relax_quotes: true,
    relax_column_count: true,
    ltrim: true,
    max_record_size: limits.rowCharacters,
  };
}

/** Hands over the records before a fault first, so that the fault's row is known. */
async function* records(source: TextSource, options: Options): AsyncIterable<{ record: string[]; raw: string }[]> {
  const parser = parse({ ...options, raw: true });
  const found: { record: string[]; raw: string }[] = [];
  parser.on("data", (record) => found.push(record));
  const ended = new Promise<unknown>((resolve) => parser.on("error", resolve).on("end", resolve));
  let sinceRecord = 0;
  for await (const chunk of source.text()) {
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

/** The separator that reveals the most column names, and then the one that gives the most rows the same width. */
function detectSeparator(source: TextSource, options: OpenOptions): string {
  const candidates = [...SEPARATORS, NO_SEPARATOR].map((separator) => {
    const settings = { ...dialect(separator, options), skip_empty_lines: true, skip_records_with_error: true, to: 100 };
    const all: string[][] = parseWhole(source.head, settings);
    const rows = source.whole || all.length < 2 ? all : all.slice(0, -1);
    const counts = new Map<number, number>();
    for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
    const evenness = Math.max(0, ...counts.values()) / Math.max(1, rows.length);
    const names = (row: string[]): number => (row.length > 1 ? knownNames(row, options.hints) : 0);
    const known = Math.max(
      0,
      ...rows.slice(0, 20).map((row, i) => (i === 0 || names(row) > 1 || evenness > 0.6 ? names(row) : 0)),
    );
    const alone = separator === NO_SEPARATOR && knownNames(rows[0] ?? [], options.hints) > 0;
    // Prose is full of commas and semicolons, so they have to be nearly regular to count.
    const plausible =
      known > 0 || evenness > (separator === "\t" ? 0.5 : 0.6) || ((rows[0]?.length ?? 0) > 2 && evenness > 0.3);
    const stated = options.columns?.join().split(",").length;
    const fits =
      stated === undefined
        ? 0
        : stated === 1
          ? Number(separator === NO_SEPARATOR)
          : (counts.get(stated) ?? 0) / Math.max(1, rows.length);
    const score = fits * 100 + (alone ? 1.99 : plausible ? known + evenness : 0);
    return { separator, score };
  });
  const best = candidates.reduce((a, b) => (b.score > a.score ? b : a));
  return best.score > 0 ? best.separator : NO_SEPARATOR;
}
