import type { Options } from "csv-parse";
import { parse } from "csv-parse/sync";
import { limits } from "../files/limits.ts";
import type { TextSource } from "../files/text-source.ts";
import type { OpenOptions } from "../options.ts";
import { knownNames } from "./header.ts";

/** A character that text doesn't hold, for a file of one column. */
export const NO_SEPARATOR = "\x1f";

export function dialect(delimiter: string, options: OpenOptions): Options {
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

/** A piece of a file without its quoted cells. */
export function unquoted(raw: string): string {
  return raw.replace(/"[^"]*"/g, "");
}

/** The separator that reveals the most column names, and then the one that gives the most rows the same width. */
export function detectSeparator(source: TextSource, options: OpenOptions): string {
  // R's write.table puts a space between quoted names.
  if (/^"[^"\n]*"( "[^"\n]*")+\n/.test(source.head)) return " ";
  const scored = ["\t", ",", ";", "|", NO_SEPARATOR].map((separator) => ({
    separator,
    score: scoreOf(separator, source, options),
  }));
  const best = scored.reduce((a, b) => (b.score > a.score ? b : a));
  return best.score > 0 ? best.separator : NO_SEPARATOR;
}

function scoreOf(separator: string, source: TextSource, options: OpenOptions): number {
  const settings = { ...dialect(separator, options), skip_empty_lines: true, skip_records_with_error: true, to: 100 };
  const all: string[][] = parse(source.head, settings);
  const rows = source.whole || all.length < 2 ? all : all.slice(0, -1);
  const shareWith = (width: number): number =>
    rows.filter(({ length }) => length === width).length / Math.max(1, rows.length);
  const stated = options.columns?.join().split(",").length;
  if (separator === NO_SEPARATOR) return stated === 1 ? 100 : knownNames(rows[0] ?? [], options.hints) * 1.99;

  const evenness = Math.max(0, ...rows.map(({ length }) => (length > 1 ? shareWith(length) : 0)));
  const names = rows.slice(0, 20).map((row) => (row.length > 1 ? knownNames(row, options.hints) : 0));
  const known = Math.max(0, ...names.filter((count, i) => i === 0 || count > 1 || evenness > 0.6));
  const uses = unquoted(source.head.slice(0, 20_000)).split(separator);
  const shareOfUses = (test: (before: string, after: string) => boolean): number =>
    uses.slice(1).filter((after, i) => test(uses[i] ?? "", after)).length / Math.max(1, uses.length - 1);
  // Prose is full of commas and semicolons with a space after them, and numbers have decimal commas.
  const spaced = separator === "\t" ? 0 : shareOfUses((_, after) => after.startsWith(" "));
  const decimal = separator === "," ? shareOfUses((before, after) => /\d$/.test(before) && /^\d/.test(after)) : 0;
  const wide = (rows[0]?.length ?? 0) > 2;
  const regular = spaced > 0.8 ? wide && evenness === 1 : evenness > (wide ? 0.3 : 0.5);
  const fit = stated !== undefined && stated > 1 ? 100 * shareWith(stated) : 0;
  return fit + (known > 0 || regular ? known + evenness - (spaced + decimal) / 4 : 0);
}
