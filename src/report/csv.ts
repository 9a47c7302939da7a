/** Excel reads a CSV file as UTF-8 only if it starts with this. */
export const BYTE_ORDER_MARK = "\ufeff";

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function csvLine(values: readonly unknown[]): string {
  const cells = values.map((value) => {
    const text = textOf(value);
    if (/^\w[\w ]*$|^$/.test(text)) return text;
    const safe =
      /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) && !/^[+-]?[\d.]+(e[+-]?\d+)?$/.test(text) ? `'${text}` : text;
    return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  });
  return `${cells.join(",")}\r\n`;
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
