import { InputError, messageOf } from "../../core/errors.ts";
import { limits, nestedTooDeep, rowTooLong } from "../files/limits.ts";
import type { TextSource } from "../files/text-source.ts";
import type { OpenOptions } from "../options.ts";
import { columnKey, type Table } from "../table/table.ts";
import { usualColumns } from "../table/usual-columns.ts";
import { knownNames } from "./header.ts";
import { isRecord, recordTable } from "./records.ts";

/** JSON Lines, a list of objects, or an object that wraps such a list. */
export async function openJson(source: TextSource, options: OpenOptions): Promise<Table> {
  const isList = /^(\s|\/\/.*\n|```\w*\n)*\[/.test(source.head.slice(0, 2000));
  let count = 0;
  let only: unknown;
  if (!isList && options.format !== "jsonl") {
    for await (const [value] of topValues(source, false)) {
      only = value;
      if (++count > 1) break;
    }
  }
  const inner = count === 1 && isRecord(only) ? unwrap(only, source.name) : undefined;
  const about = { name: source.name, facts: source.facts, notices: source.notices };
  if (inner) {
    return recordTable({ ...about, format: "json", unit: "record" }, () => inner.map((value, i) => [value, i + 1]));
  }
  return recordTable({ ...about, format: isList ? "json" : "jsonl", unit: "line" }, () => topValues(source, isList));
}

/** The records inside `{"data": […]}`, and inside the layouts that pandas writes. */
function unwrap(wrapper: Record<string, unknown>, name: string): unknown[] | undefined {
  const { columns, data, index } = wrapper;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return withIndex(
      data.map((row, i) => [
        String(Array.isArray(index) ? index[i] : i),
        Object.fromEntries(columns.map((column, j) => [column, row[j]])),
      ]),
    );
  }
  const entries = Object.entries(wrapper);
  const isOneRecord =
    "passages" in wrapper ||
    entries.some(([key, value]) => /^(text|abstract)$/i.test(key) && typeof value === "string");
  if (isOneRecord) return undefined;
  if (entries.length > 1 && entries.every(([key, value]) => /\d/.test(key) && typeof value === "string")) {
    return entries.map(([id, text]) => ({ id, text }));
  }
  const lists = entries.filter(([, value]) => Array.isArray(value) && value.length > 0 && value.every(isRecord));
  if (lists.length > 1) {
    throw new InputError(`${name} holds several lists of records (${lists.map(([key]) => key).join(", ")}). Keep one.`);
  }
  if (Array.isArray(lists[0]?.[1])) return lists[0][1];
  const nested = entries.filter(
    (entry): entry is [string, object] => typeof entry[1] === "object" && entry[1] !== null,
  );
  if (nested.length === 0 || nested.length < entries.length) return undefined;
  const byColumn =
    knownNames(Object.keys(wrapper)) > 0 ||
    nested.every(([, value]) => Object.keys(value).every((key) => /^\d+$/.test(key)));
  if (!byColumn) return nested.map(([id, value]) => ({ id, ...value }));
  const rows = new Map<string, [string, unknown][]>();
  for (const [column, values] of nested) {
    for (const [row, value] of Object.entries(values)) rows.set(row, [...(rows.get(row) ?? []), [column, value]]);
  }
  return withIndex([...rows].map(([index, row]) => [index, Object.fromEntries(row)]));
}

/** pandas' index is the id, unless it only counts the rows or there is an id column. */
function withIndex(rows: readonly (readonly [index: string, record: object])[]): object[] {
  const counts = rows.every(([index], i) => index === String(i));
  const hasId = Object.keys(rows[0]?.[1] ?? {}).some((key) => usualColumns.id.includes(columnKey(key)));
  return rows.map(([id, record]) => (counts || hasId ? record : { id, ...record }));
}

/**
 * Cuts the text into its outermost objects, so that a file of any size streams however it is laid out in lines.
 * `JSON.parse` reads each one.
 */
async function* topValues(source: TextSource, isList: boolean): AsyncIterable<[unknown, number]> {
  let [line, startLine, depth, brackets] = [1, 1, 0, 0];
  let state: "plain" | "string" | "escape" | "comment" = "plain";
  let held = "";
  const place = (at: number): string => `${source.name}, line ${at},`;
  for await (const chunk of source.text()) {
    let start = 0;
    for (let i = 0; i < chunk.length; i++) {
      const char = chunk[i];
      if (char === "\n") {
        if (state === "string") throw new InputError(`${place(line)} has a quote that is not closed.`);
        if (state === "comment") state = "plain";
        line += 1;
      } else if (state === "string") {
        if (char === "\\") state = "escape";
        else if (char === '"') state = "plain";
      } else if (state === "escape") {
        state = "string";
      } else if (depth > 0) {
        if (char === '"') state = "string";
        else if (char === "{" || char === "[") {
          if (++depth > limits.nesting) throw nestedTooDeep(place(startLine));
        } else if ((char === "}" || char === "]") && --depth === 0) {
          yield [parseRecord(held + chunk.slice(start, i + 1), place(startLine)), startLine];
          held = "";
        }
      } else if (state === "plain") {
        if (char === "{") [depth, start, startLine] = [1, i, line];
        else if (char === "/" || char === "`") state = "comment";
        else if (isList && char === (brackets % 2 === 0 ? "[" : "]")) brackets += 1;
        else if (!/[\s,]/.test(char ?? "")) {
          throw new InputError(`${place(line)} is not a JSON object. Each record must look like {"text": "…"}.`);
        }
      }
    }
    if (depth > 0) held += chunk.slice(start);
    if (held.length > limits.rowCharacters) throw rowTooLong(`${place(startLine)} starts a record that`);
  }
  if (depth > 0) throw new InputError(`${place(startLine)} starts a record that never ends. Is the file cut short?`);
  if (brackets % 2 === 1)
    throw new InputError(`${place(line)} ends before the list's closing bracket. Is the file cut short?`);
}

/** Keeps long ids digit for digit, and takes the `NaN` that Python writes and a comma after the last member. */
function parseRecord(text: string, place: string): unknown {
  const mended = /\d{16}|NaN|,\s*[}\]]/.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN|,(?=\s*[}\]])/g, (token) =>
        token === "NaN" ? "null" : token === "," ? "" : /^-?\d{16,}$/.test(token) ? `"${token}"` : token,
      )
    : text;
  try {
    return JSON.parse(mended);
  } catch (error) {
    throw new InputError(`${place} is not valid JSON: ${messageOf(error)}.`, { cause: error });
  }
}
