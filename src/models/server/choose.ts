import { InvalidReply } from "../../core/errors.ts";
import { type Choice, jsonSpellings, NO_OPTION, type Wanted } from "../../core/model.ts";
import { literal } from "../../core/quotes.ts";
import { fold, listed, quoted } from "../../core/words.ts";
import type { Reply } from "./chat.ts";
import { parsed } from "./connection.ts";
import type { Dialect } from "./dialect.ts";
import { pathOdds } from "./path-odds.ts";

export function schemaFields(properties: Readonly<Record<string, object>>): object {
  return {
    response_format: {
      type: "json_schema",
      json_schema: { name: "answer", strict: true, schema: strictObject(properties) },
    },
  };
}

export function strictObject(properties: Readonly<Record<string, object>>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** OpenAI takes at most 1,000 values, and past 250 at most 15,000 characters. A longer list is only validated. */
export function oneOf(values: readonly string[]): object {
  const fits = values.length <= 250 || (values.length <= 1000 && values.join("").length <= 15_000);
  return fits ? { type: "string", enum: values } : { type: "string" };
}

/** The strongest constraint that the server has, and a request for its probabilities. */
export function choiceFields(
  { grammar, lacksOdds }: Dialect,
  options: readonly string[],
  { min, max, json }: Wanted,
): object {
  const odds = lacksOdds ? {} : { logprobs: true, top_logprobs: 20 };
  if (grammar === undefined)
    return {
      ...odds,
      ...schemaFields(
        min === 1 && max === 1
          ? { label: oneOf(options) }
          : { labels: { type: "array", items: oneOf(options), minItems: min, maxItems: max } },
      ),
    };
  const list = `option${max > 1 ? ` ("; " option){${Math.max(0, min - 1)},${max - 1}}` : ""}`;
  return {
    ...odds,
    ...grammar(
      `root ::= " "? (${list}${min === 0 ? ` | ${literal(NO_OPTION)}` : ""})\noption ::= ${(json ? options.flatMap(jsonSpellings) : options).map(literal).join(" | ")}\n`,
    ),
  };
}

/** The JSON in a reply, with or without a code fence. */
export const jsonIn = (text: string): unknown => parsed(text.trim().replace(/^```\w*|```$/g, ""));

/** Any server may ignore its constraint, so a reply is read as JSON or as a list, and has to hold options alone. */
export function choicesIn({ text, steps }: Reply, options: readonly string[], { min, max }: Wanted): Choice[] {
  const find = (name: string): string | undefined =>
    options.find((option) => option === name.trim()) ??
    options.find((option) => fold(option) === fold(name).replace(/\.$/, ""));
  const json = find(text) === undefined ? jsonIn(text) : undefined;
  const values =
    typeof json === "object" && json !== null ? Object.values(json).flat() : json === undefined ? undefined : [json];
  const names = (values?.map(String) ?? (find(text) ? [text] : text.split(";"))).filter(
    (name) => min > 0 || find(name) || fold(name) !== NO_OPTION,
  );
  const unknown = names.filter((name) => find(name) === undefined);
  const chosen = [...new Set(names.flatMap((name) => find(name) ?? []))];
  if (unknown.length > 0)
    throw new InvalidReply(
      text.trim() === ""
        ? "The reply is empty."
        : `Not one of the options: ${listed(unknown.map((name) => quoted(name.trim())))}.`,
      text,
    );
  if (chosen.length < min || chosen.length > max)
    throw new InvalidReply(
      `The reply has ${chosen.length} options, where ${min === max ? min : `${min} to ${max}`} belong.`,
      text,
    );

  const isBare = json === undefined || typeof json === "number";
  const spellings = new Map(options.map((option) => [option, isBare ? option : JSON.stringify(option)]));
  const written = steps.map(({ token }) => token).join("");
  // The answer comes last, after any thoughts.
  const from = written.lastIndexOf(text.trim());
  const skipped = isBare || typeof json === "string" || Array.isArray(json) ? 0 : text.trim().indexOf(":");
  const start =
    from < 0 || chosen[0] === undefined ? -1 : written.indexOf(spellings.get(chosen[0]) ?? "", from + skipped);
  const odds = start < 0 ? undefined : pathOdds(steps, start, spellings);
  return [...new Set([...chosen, ...options])].map((option) => ({
    option,
    probability: odds?.get(option),
    chosen: chosen.includes(option),
  }));
}
