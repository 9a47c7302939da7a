// One field of a form, from the keys that are written for it.
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { oneOrMore, word } from "../../core/schema.ts";
import { fold, listed, quoted, suggestion } from "../../core/words.ts";
import { isRecord } from "../../data/formats/records.ts";
import { type Field, NOT_STATED } from "../../fields/field.ts";
import { isKnownFormat, isNumberFormat } from "../../fields/formats.ts";
import { compilePattern, patterns } from "../../fields/pattern.ts";
import { fieldTypes, parserOf, typeOf } from "../../fields/types.ts";
import { plainNotation } from "../../review/rewording.ts";
import { type Tier, tierOf } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import { TAKES } from "./decide/take.ts";
import { ruleOf, ruleSchema } from "./rules.ts";
import type { FormField, Take } from "./types.ts";

const SPELLINGS: Readonly<Record<string, string>> = {
  "yes/no": "yes-no",
  yesno: "yes-no",
  boolean: "yes-no",
  multi: "choices",
  string: "text",
};

const phrases = oneOrMore(word).default([]);

const fieldShape = {
  question: z.string().trim().min(1),
  type: word.optional(),
  choices: z.unknown().optional(),
  multi: z.union([z.boolean(), z.stringbool()]).optional(),
  yes: phrases,
  no: phrases,
  unit: word.optional(),
  tolerance: z.coerce.number().min(0).default(0),
  lead: z.string().trim().min(1).optional(),
  pattern: patterns.optional(),
  infer: oneOrMore(ruleSchema).default([]),
  gold: word.optional(),
  min: word.optional(),
  max: word.optional(),
  format: word.optional(),
  codes: z.record(z.string(), word).optional(),
  "only-if": z.string().optional(),
  check: z.string().optional(),
  take: z.enum(Object.keys(TAKES) as Take[]).optional(),
};

const WANTED: Readonly<Record<string, string>> = {
  question: "write it as text, in quotes if it has a colon",
  tolerance: "give a number of 0 or more, with no unit",
  "only-if": "write the condition in quotes, as in \"[site] = 'breast'\"",
  check: 'write the condition in quotes, as in "[positive] <= [examined]"',
  take: `write one of ${Object.keys(TAKES).join(", ")}`,
  infer:
    "each rule has a value, and a pattern under if or other fields under when, such as { site: breast, size: { over: 20 mm, up-to: 50 mm } }. It may have a pattern under unless",
};

const fieldSchema = z.object(fieldShape);

function checkedKeys(keys: unknown): z.output<typeof fieldSchema> {
  const known = Object.keys(fieldShape);
  if (!isRecord(keys)) throw new InputError("it needs a question, and choices or a type.");
  const stray = Object.keys(keys).find((key) => !known.includes(key));
  if (stray !== undefined)
    throw new InputError(
      `unknown key ${quoted(stray)}.${keys[stray] === null ? " A question with a comma in it needs quotes." : suggestion(stray, known)} Its keys can be ${known.join(", ")}.`,
    );
  const { data, error } = fieldSchema.safeParse(keys);
  if (data) return data;
  const key = String(error.issues[0]?.path[0]);
  if ((keys[key] ?? "") === "") throw new InputError(`it has no ${key}.`);
  throw new InputError(`${key}: ${WANTED[key] ?? error.issues[0]?.message}.`);
}

function typeNamed({ type, choices, multi, unit }: ReturnType<typeof checkedKeys>): Field["type"] {
  const implied = choices !== undefined ? "choice" : unit !== undefined ? "number" : undefined;
  const wanted = type === undefined ? implied : (SPELLINGS[fold(type)] ?? fold(type));
  const known = Object.keys(fieldTypes);
  const found = known.find((own) => own === (multi && wanted === "choice" ? "choices" : wanted));
  if (found) return found;
  const fault =
    type === undefined ? "it needs choices or a type." : `there is no type ${quoted(type)}.${suggestion(type, known)}`;
  throw new InputError(`${fault} The types: ${known.join(", ")}.`);
}

/** Its conditions are still text, since they need the other fields. */
export function fieldOf(
  name: string,
  written: unknown,
): { field: FormField; onlyIf?: string | undefined; check?: string | undefined } {
  const keys = checkedKeys(written);
  const { question, unit, tolerance, yes, no } = keys;
  const type = typeNamed(keys);
  const isChosen = typeOf({ type }).keys.includes("choices");
  const misfit = Object.entries({
    choices: keys.choices !== undefined,
    multi: keys.multi,
    unit: unit !== undefined,
    tolerance: tolerance > 0,
    yes: yes.length > 0,
    no: no.length > 0,
    infer: keys.infer.length > 0,
    min: keys.min,
    max: keys.max,
    format: keys.format,
    codes: keys.codes,
  }).find(([key, isGiven]) => isGiven && !typeOf({ type }).keys.includes(key));
  if (misfit) throw new InputError(`a field of the type ${type} takes no ${misfit[0]}.`);
  if (keys.take && !TAKES[keys.take].suits(type))
    throw new InputError(`a field of the type ${type} has no ${keys.take} value to take.`);
  if (keys.format && (!isKnownFormat(keys.format) || isNumberFormat(keys.format) !== (type === "number")))
    throw new InputError(`a field of the type ${type} has no format ${quoted(keys.format)}.`);
  if (isChosen && !keys.choices) throw new InputError("it has no choices.");

  const listedChoices = typeof keys.choices === "string" ? keys.choices.split(",") : keys.choices;
  const answers = [
    { name: "yes", aliases: yes },
    { name: "no", aliases: no },
  ];
  const tier = tierOf(
    isChosen || type === "yes-no" ? parseLabels(isChosen ? listedChoices : answers) : { labels: [] },
    1,
  );
  if (tier.find(NOT_STATED)) throw new InputError(`every field may be "${NOT_STATED}" already. Leave that choice out.`);
  const field = {
    name,
    type,
    question,
    lead: keys.lead?.replace(/\s*(\.{3}|…|_+)$/, ""),
    choices: tier.labels,
    unit,
    tolerance,
    pattern: compilePattern(keys.pattern),
    infer: keys.infer.map((rule) => ruleOf(rule, tier)),
    gold: keys.gold,
    format: keys.format,
    codes: keys.codes && codesOf(keys.codes, tier),
    take: keys.take,
  };
  const [min, max] = [keys.min, keys.max].map((limit) => limitOf(field, limit));
  if (min !== undefined && max !== undefined && min > max) throw new InputError("its min is over its max.");
  return { field: { ...field, min, max }, onlyIf: keys["only-if"], check: keys.check };
}

function limitOf(field: Field, written: string | undefined): Field["min"] {
  if (written === undefined || (written === "today" && field.type === "date")) return written;
  const limit = parserOf(field, plainNotation())(written);
  if (typeof limit === "number" || typeof limit === "string") return limit;
  throw new InputError(`${quoted(written)} is no limit for it. ${typeOf(field).howToType?.(field)}`);
}

/** Under the choices' own names. */
function codesOf(written: Readonly<Record<string, string>>, choices: Tier): Field["codes"] {
  const pairs = Object.entries(written).map(([name, code]) => [choices.find(name) ?? fold(name), code] as const);
  const codes = Object.fromEntries(pairs.filter(([name]) => name === NOT_STATED || choices.names.includes(name)));
  const lacking = choices.names.filter((name) => !Object.hasOwn(codes, name));
  if (lacking.length > 0) throw new InputError(`it has codes, but none for ${listed(lacking.map(quoted))}.`);
  if (new Set(Object.values(codes)).size < Object.keys(codes).length)
    throw new InputError("two of its choices have one code.");
  return codes;
}
