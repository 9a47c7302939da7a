// What has become of a record.
import { DECISION, type Decision } from "../../fields/decision.ts";
import type { ScreenedRow } from "./types.ts";

export type Outcome = Decision | "in conflict" | "not screened";

/** A record that nobody has read is never taken for excluded. */
export function outcomeOf({ input, gold }: ScreenedRow["item"]): Outcome {
  const { final, conflict = [] } = gold?.standings.get(DECISION.name) ?? {};
  if (typeof final === "string") return final as Decision;
  return conflict.length > 0 ? "in conflict" : input.isKnown ? "include" : "not screened";
}

/** Those of the people whose decision holds. */
export function reasonsOf({ gold }: ScreenedRow["item"]): string[] {
  const { final, blind = [], settlements = [] } = gold?.standings.get(DECISION.name) ?? {};
  return [...new Set([...settlements, ...blind].flatMap(({ value, note }) => (value === final && note) || []))];
}
