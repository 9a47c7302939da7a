import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/words.ts";
import { limits } from "../files/limits.ts";
import type { About, Records, Row, Table } from "../table/table.ts";
import { isKnowledgeBase, knowledgeBaseTable } from "./bigbio.ts";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** A table of objects, with a column for each key that any of them has. Inner keys are named like `metadata.year`. */
export async function recordTable(about: About, records: Records): Promise<Table> {
  const positions = new Map<string, number>();
  for await (const [record, number] of records()) {
    if (positions.size === 0 && isKnowledgeBase(record)) return knowledgeBaseTable(about, records);
    visitFields(record, "", (key) => positions.has(key) || positions.set(key, positions.size));
    if (positions.size > limits.columns) {
      const limit = counted(limits.columns, "different key");
      throw new InputError(`${about.name}, ${about.unit} ${number}, goes past the limit of ${limit}.`);
    }
  }
  const columns = [...positions.keys()];
  if (columns.length === 0) throw new InputError(`${about.name} has no records.`);
  async function* rows(): AsyncIterable<Row> {
    for await (const [record, number] of records()) {
      const cells = columns.map(() => "");
      let verbatim: string[] | undefined;
      visitFields(record, "", (key, value) => {
        const position = positions.get(key) ?? 0;
        cells[position] = cellOf(value);
        if (typeof value !== "string" || value === cells[position]) return;
        verbatim ??= [];
        verbatim[position] = value;
      });
      yield { number, cells, verbatim };
    }
  }
  const bigBio = ["id", "document_id", "text", "labels"].every((key) => positions.has(key));
  return { ...about, columns, rows, ...(bigBio ? { roles: { id: "id", text: ["text"], gold: ["labels"] } } : {}) };
}

function visitFields(record: unknown, prefix: string, visit: (key: string, value: unknown) => unknown): void {
  if (!isRecord(record)) return;
  for (const [key, value] of Object.entries(record)) {
    if (isRecord(value) && !(value instanceof Uint8Array)) visitFields(value, `${prefix}${key}.`, visit);
    else visit(prefix + key, value);
  }
}

/** A typed value as the text that a person would have put in a CSV file. */
export function cellOf(value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (value instanceof Date) return (value.toJSON() ?? "").replace(/(T00:00:00)?\.000Z$/, "");
  if (value instanceof Uint8Array) return Buffer.from(value).toString().trim();
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
}
