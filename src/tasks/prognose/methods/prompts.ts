import { at } from "../../../core/at.ts";
import type { Prompt, Technique } from "../../../core/model.ts";
import { filledIn, type Placeholders } from "../../templates.ts";
import { nameOf, type PrognoseOptions } from "../options.ts";
import type { Plan } from "../plan.ts";
import type { Datum, Input } from "../types.ts";

export interface Question extends Required<Omit<Prompt, "aside" | "followsUp">> {
  readonly technique: Technique | undefined;
  /** The most tokens in the rationale that follows a direct answer. */
  readonly rationale: number;
}

const DEFAULT_TEMPLATE = `Judge a patient's prognosis from their record. Use only what the record says. A value that is unknown was not recorded, and may be normal or not.

{background}

The record:
{record}

Is this patient at high or low risk of {event} within {horizon} of {origin}? Answer "high" or "low", and give your reasons.`;

/** A template that left out the event would ask the same question for every endpoint. */
export function placeholdersOf({ endpoints = {}, background }: PrognoseOptions): Placeholders {
  return {
    known: ["record", "event", "horizon", "origin", "background"],
    needed: {
      record: "the patient's record",
      ...(Object.keys(endpoints).length > 1 && { event: "each endpoint's event" }),
      ...(background && { background: "the study's background" }),
    },
  };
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
  const { features, shown: wanted } = at(sets, set);
  return features
    .flatMap((name, i) =>
      wanted && !wanted.includes(name) ? [] : `${name.replace(/^original_/, "")}: ${shown(values[i])}`,
    )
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
  const background = options.background?.trim() ?? "";
  const stated = typeof options.prompt === "string" ? options.prompt : DEFAULT_TEMPLATE;
  const parts = (background ? stated : stated.replace(/\{background\}\n*/g, "")).split("{record}");
  const lines = linesOf(plan, input, set);
  return [undefined, ...groupsOf(plan, input, set)].flatMap((without) => {
    const record = lines.flatMap(({ group, text }) => (group === without ? [] : [text])).join("\n");
    const rationale =
      input.rationale && without === undefined && technique === undefined ? options["rationale-tokens"] : 0;
    return endpoints.map(({ words }) => {
      const values = { background, event: words, horizon: horizon.text, origin };
      const [before = "", ...after] = parts.map((part) => filledIn(part, values));
      // A space belongs to the word after it, so it goes with the record.
      const fixed = before.replace(/ +$/, "");
      const item = before.slice(fixed.length) + record;
      return { fixed, item, tail: after.join(record), lead: "Risk:", technique, rationale };
    });
  });
}
