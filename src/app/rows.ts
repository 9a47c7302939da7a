// Rows of text, as the page edits them.
import { isRecord } from "../data/formats/records.ts";
import type { Label } from "../tasks/labels/label-set.ts";

/** Under `kept`, a row carries its name and all its keys as they were read, so that no edit loses one that isn't shown. */
export type Row = Record<string, string>;
export type Keys = Record<string, unknown>;

export const split = (list = ""): string[] => list.split(/[,;]/).flatMap((part) => part.trim() || []);
export const recordOf = (value: unknown): Keys => (isRecord(value) ? value : {});
export const textOf = (value: unknown): string => [value ?? []].flat().join(", ");

export const withoutBlanks = (keys: Keys): Keys =>
  Object.fromEntries(Object.entries(keys).filter(([, value]) => textOf(value) !== ""));

export const keysOfLabel = ({ tier, ...label }: Label): Keys =>
  withoutBlanks({ ...label, tier: tier > 1 ? tier : undefined });

export const keeping = (row: Row, keys: Keys, name = row.name): Row => ({
  ...row,
  kept: JSON.stringify({ name, keys }),
});

/** A row that was typed or pasted has what the study has under its name. */
export function keptIn({ name = "", kept }: Row, stated: ReadonlyMap<string, unknown>): { name: string; keys: Keys } {
  return kept ? JSON.parse(kept) : { name: name.trim(), keys: recordOf(stated.get(name.trim())) };
}
