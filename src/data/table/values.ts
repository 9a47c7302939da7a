import { fold } from "../../core/words.ts";

/** Marks that are never a value: those of R, pandas, SQL, spreadsheets, Scopus and GDC. */
const SIGNS =
  /^(|na|n\/a|n\.a\.?|#n\/a|<na>|nan|nat|null|\\n|'?-+|—|\.|\?+|_missing|#(div\/0|value|ref|num|null)!|#name\?|\[?no abstract available\.?\]?)$/;
/** Words that may also be a label. */
const WORDS =
  /^(unknown|unk|missing|not[ _](known|available|applicable|recorded|reported|evaluated|allowed to collect))$/;
/** TCGA and cBioPortal put those words in brackets, and these too. */
const ONLY_IN_BRACKETS = /^(discrepancy|pending|completed)$/;
const LONGEST_MARK = 40;

/** Whether a cell is blank, or has a mark for unknown that can't be a label or a text. */
export function isMissing(cell: string): boolean {
  if (cell.length >= LONGEST_MARK) return cell.trim() === "";
  const text = fold(cell);
  const inner = text.startsWith("[") && text.endsWith("]") ? text.slice(1, -1) : "";
  return SIGNS.test(text) || WORDS.test(inner) || ONLY_IN_BRACKETS.test(inner);
}

/** As `isMissing`, or words such as "not reported". It is for measurements and outcomes; in gold, those are labels. */
export function isUnknown(cell: string): boolean {
  return isMissing(cell) || (cell.length < LONGEST_MARK && WORDS.test(fold(cell)));
}

export type DecimalMark = "." | ",";

/** The number in a cell, given which mark is decimal. The other mark, or a space, may group thousands. */
export function parseNumber(cell: string, decimal: DecimalMark): number | undefined {
  const plain = fold(cell).replace(/[.,]/g, (mark) => (mark === decimal ? "." : ","));
  const valid = /^[+-]?((\d+|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(plain);
  return valid ? Number(plain.replace(/[, ']/g, "")) : undefined;
}

export const withoutPercent = (cell: string): string => cell.replace(/(?<=\d)\s?%$/, "");

export type DateOrder = "dmy" | "mdy";

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);

/** An appointment may be so far ahead. */
const NEXT_YEAR = new Date().getFullYear() + 1;

/**
 * The date in a cell as `YYYY-MM-DD`; a time of day is ignored. The order matters only where day and month are both
 * numbers and the year comes last. A two-digit year is the last such year up to `latestYear`.
 */
export function parseDate(cell: string, order: DateOrder, latestYear = NEXT_YEAR): string | undefined {
  if (cell.length > 50) return undefined;
  const date = fold(cell).replace(
    /(t|,? |(?<=\d{4}):)\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d\d)?$/,
    "",
  );
  const [, a = "", b = "", c = ""] =
    /^(\d+|[a-z]+)(?:st|nd|rd|th)?[-/. ] ?(\d+|[a-z]+)(?:st|nd|rd|th)?[-/., ] ?(\d+)$/.exec(date) ??
    /^(\d\d?)([a-z]{3})(\d{4}|\d\d)$/.exec(date) ??
    [];
  const monthFirst = /^[a-z]/.test(a) || (order === "mdy" && /^\d/.test(b));
  const [year, month, day] = /^\d{4}$/.test(a) ? [a, b, c] : monthFirst ? [c, a, b] : [c, b, a];
  if (!/^(\d\d|\d{4})$/.test(year) || !/^\d\d?$/.test(day)) return undefined;
  const named = month.length > 2 ? MONTHS.findIndex((name) => name.startsWith(month)) : Number(month) - 1;
  const fullYear = year.length === 4 ? Number(year) : latestYear - ((latestYear - Number(year)) % 100);
  const parsed = new Date(Date.UTC(fullYear, named, Number(day)));
  const real = parsed.getUTCMonth() === named && parsed.getUTCFullYear() === fullYear;
  return real ? parsed.toISOString().slice(0, 10) : undefined;
}
