import { parse } from "yaml";
import type { Mention } from "../formats/offsets.ts";
import { isRecord } from "../formats/records.ts";
import { columnKey } from "../table/table.ts";

/** The names that annotation tools and libraries give to the parts of an entity, as column keys. */
export const entityKeys = {
  list: ["entities", "spans", "ents"],
  start: ["start", "begin", "startoffset", "startchar"],
  end: ["end", "endoffset", "endchar"],
  type: ["type", "label", "entitygroup", "entitytype", "labels", "entity"],
  text: ["text", "mention"],
} as const;

/** Whether a cell opens like a list of entities, and not like one of labels. */
export function looksLikeEntities(cell: string): boolean {
  return /^\[\s*([[(]\s*\d+\s*,\s*\d+\s*,|\{.*["'](start|begin)\w*["']\s*:)/s.test(cell);
}

/** A JSON or Python list of `{start, end, type}` or of `[start, end, type]`. Undefined if the cell is anything else. */
export function parseEntities(cell: string): Mention[] | undefined {
  const list = listOf(cell);
  const mentions = Array.isArray(list) ? list.map(mentionOf) : [undefined];
  return mentions.every((mention) => mention !== undefined) ? mentions : undefined;
}

function listOf(cell: string): unknown {
  if (!cell.startsWith("[")) return undefined;
  try {
    return JSON.parse(cell);
  } catch {
    try {
      const tuples = cell.replace(/\((\d+, ?\d+, ?(?:'[^']*'|"[^"]*"))\)/g, "[$1]");
      return parse(tuples, { logLevel: "error", maxAliasCount: 0 });
    } catch {
      return undefined;
    }
  }
}

export function mentionOf(value: unknown): Mention | undefined {
  const fields = new Map(Object.entries(isRecord(value) ? value : {}).map(([key, field]) => [columnKey(key), field]));
  const [start, end, type, text] = Array.isArray(value)
    ? value
    : (["start", "end", "type", "text"] as const).map((part) =>
        entityKeys[part].map((key) => fields.get(key)).find((field) => field !== undefined),
      );
  const name: unknown = Array.isArray(type) && type.length === 1 ? type[0] : type;
  const isOffset = (offset: unknown): boolean => /^\d+(\.0)?$/.test(String(offset));
  if (!isOffset(start) || !isOffset(end) || typeof name === "object" || (name ?? "") === "") return undefined;
  return {
    type: String(name),
    spans: [[Number(start), Number(end)]],
    stated: typeof text === "string" && text !== "" ? text : undefined,
  };
}
