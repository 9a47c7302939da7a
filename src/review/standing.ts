// What people's opinions on one value come to. Nobody wins by order.
import type { Field, Value } from "../fields/field.ts";
import { isSame } from "../fields/types.ts";
import { keyOf } from "../fields/values.ts";
import type { Judgement } from "./judgement.ts";

/** A value that a column of the data itself gives. That is read with the data, and so is not in the log. */
export interface Given {
  readonly by: string;
  readonly field: string;
  readonly value: Value;
  /** Whether the column is the reference for the experts beside it. */
  readonly settles?: boolean | undefined;
}

/** A person's last word in one role, in today's terms. With no value, they have withdrawn it. */
export interface Opinion extends Pick<Judgement, "by" | "at" | "value" | "seen" | "note"> {
  readonly via?: Judgement["via"];
  readonly role: "blind" | "settlement" | "correction";
}

export const roleOf = ({ sawModel, via }: Pick<Judgement, "sawModel" | "via">): Opinion["role"] =>
  sawModel ? "correction" : via === "settling" ? "settlement" : "blind";

export type Stated = Opinion & { readonly value: Value };

export interface Standing {
  /** What each expert said with no sight of the model's answer. */
  readonly blind: readonly Stated[];
  readonly settlements: readonly Stated[];
  readonly corrections: readonly Stated[];
  /** What a model is scored against. */
  readonly gold: Value | undefined;
  /** People's value for the data: a correction, or else the gold. */
  readonly final: Value | undefined;
  /** Those who disagree, where nobody has settled it. */
  readonly conflict: readonly Stated[];
}

/** What they all say. Within a tolerance or in another order, it is the middle one, whoever said that. */
function agreed(field: Field, opinions: readonly Stated[]): Value | undefined {
  const values = opinions.map(({ value }) => value);
  if (values.length < 2) return values[0];
  if (!values.every((a) => values.every((b) => isSame(field, a, b)))) return undefined;
  values.sort((a, b) => Number(a) - Number(b) || (keyOf(a) < keyOf(b) ? -1 : 1));
  return values[Math.floor((values.length - 1) / 2)];
}

export function standingOf(field: Field, opinions: readonly Opinion[]): Standing {
  function inRole(wanted: Opinion["role"]): Stated[] {
    const own = opinions.filter(({ role }) => role === wanted);
    const isReplaced = ({ at }: Opinion): boolean => own.some(({ seen }) => seen !== undefined && seen >= at);
    return own
      .filter((opinion): opinion is Stated => opinion.value !== undefined && !isReplaced(opinion))
      .sort((a, b) => (a.by < b.by ? -1 : 1));
  }
  const [blind, settlements, corrections] = [inRole("blind"), inRole("settlement"), inRole("correction")];
  const deciding = settlements.length > 0 ? settlements : blind;
  const [gold, corrected] = [agreed(field, deciding), agreed(field, corrections)];
  const conflict = gold === undefined && deciding.length > 0 ? deciding : corrected === undefined ? corrections : [];
  return { blind, settlements, corrections, gold, final: corrections.length > 0 ? corrected : gold, conflict };
}

export const hasWord = ({ final, conflict }: Standing): boolean => final !== undefined || conflict.length > 0;

/** People's value, or else the model's. Where people disagree there is none, as a guess must not pass for theirs. */
export const finalOr = (standing: Standing | undefined, model: Value | undefined): Value | undefined =>
  standing && hasWord(standing) ? standing.final : model;
