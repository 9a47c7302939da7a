import { at } from "../../../core/at.ts";
import type { Prompt, Technique } from "../../../core/model.ts";
import { nameOf } from "../options.ts";
import type { Plan } from "../plan.ts";
import type { Datum, Input } from "../types.ts";

export interface Question extends Required<Omit<Prompt, "aside">> {
  readonly technique: Technique | undefined;
  /** The most tokens in the rationale that follows a direct answer. */
  readonly rationale: number;
}

const FEATURES = "Radiomic features";

/** A part of a record, with the group that it is left out with. */
interface Line {
  readonly group: string;
  readonly text: string;
}

const shown = (value: Datum | undefined, unit?: string): string =>
  value === null || value === undefined ? "unknown" : `${value}${unit ? ` ${unit}` : ""}`;

export function clinicalLines({ options }: Plan, { values, written, notes }: Input): Line[] {
  return [
    ...options.variables.map((variable, i) => ({
      group: variable.group ?? nameOf(variable),
      text: `${nameOf(variable)}: ${shown(written?.[i] ?? values[i], variable.unit)}`,
    })),
    ...options.notes.map((name, i) => ({ group: name, text: `${name}: ${notes[i] || "unknown"}` })),
  ];
}

export function featureText({ sets }: Plan, input: Input, set: number): string {
  const values = at(input.sets, set);
  if ("status" in values) return values.reason;
  return at(sets, set)
    .features.map((name, i) => `${name.replace(/^original_/, "")}: ${shown(values[i])}`)
    .join("\n");
}

function linesOf(plan: Plan, input: Input, set: number | undefined): Line[] {
  const features =
    set === undefined
      ? []
      : [{ group: FEATURES, text: `\n${FEATURES} (${at(plan.sets, set).name}):\n${featureText(plan, input, set)}` }];
  return [...clinicalLines(plan, input), ...features];
}

/** The groups that are left out in turn. */
export function groupsOf(plan: Plan, input: Input, set: number | undefined): string[] {
  return plan.options.explain ? [...new Set(linesOf(plan, input, set).map(({ group }) => group))] : [];
}

/** One for each endpoint; and then the same again for each group that is left out. None without the arm's features. */
export function questionsOf(
  plan: Plan,
  input: Input,
  set: number | undefined,
  technique: Technique | undefined,
): Question[] {
  if (set !== undefined && "status" in at(input.sets, set)) return [];
  const { options, endpoints, horizon, origin } = plan;
  const fixed = [
    "Judge a patient's prognosis from their record. Use only what the record says. A value that is unknown was not recorded, and may be normal or not.",
    ...(options.background ? [options.background.trim()] : []),
    "The record:\n",
  ].join("\n\n");
  const lines = linesOf(plan, input, set);
  return [undefined, ...groupsOf(plan, input, set)].flatMap((without) =>
    endpoints.map(({ words }) => ({
      fixed,
      item: lines.flatMap(({ group, text }) => (group === without ? [] : [text])).join("\n"),
      tail: `\n\nIs this patient at high or low risk of ${words} within ${horizon.text} of ${origin}? Answer "high" or "low", and give your reasons.`,
      lead: "Risk:",
      technique,
      rationale: input.rationale && without === undefined && technique === undefined ? options["rationale-tokens"] : 0,
    })),
  );
}
