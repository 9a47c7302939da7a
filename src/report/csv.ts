import { stringify } from "csv-stringify/sync";

/** Excel reads a CSV file as UTF-8 only if it starts with this. */
export const BYTE_ORDER_MARK = "\ufeff";

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const HARMLESS = /^([+-]?[\d.]+(e[+-]?\d+)?|\++|-+)$/;

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. A negative number stays, and so does a result such as + or -. */
export function csvLine(values: readonly unknown[]): string {
  const cells = values.map(textOf).map((text) => (FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text));
  // Some spreadsheets part cells at semicolons or tabs.
  return stringify([cells], { record_delimiter: "windows", quoted_match: /[;\t\r\n]/ });
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  // A list of records, such as entities, has a line for each.
  if (Array.isArray(value)) return value.map(textOf).join(typeof value[0] === "object" ? "\n" : "; ");
  return typeof value === "object"
    ? Object.entries(value)
        .map(([key, inner]) => `${key}: ${textOf(inner)}`)
        .join("; ")
    : String(value);
}
