import { basename, resolve } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { oneOrMore, word } from "../../core/schema.ts";
import { fold, quoted, suggestion } from "../../core/words.ts";
import { readText } from "../../data/files/text-source.ts";
import { isRecord } from "../../data/formats/records.ts";
import { type Field, NOT_STATED } from "../../fields/field.ts";
import { compilePattern, patterns } from "../../fields/pattern.ts";
import { fieldTypes, typeOf } from "../../fields/types.ts";
import { tierOf } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import { type Rule, ruleOf, ruleSchema } from "./rules.ts";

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
};

const WANTED: Readonly<Record<string, string>> = {
  question: "write it as text, in quotes if it has a colon",
  tolerance: "give a number of 0 or more, with no unit",
  infer:
    "each rule has a value, and a pattern under if or other fields under when, such as { site: breast, size: { over: 20 mm, up-to: 50 mm } }. It may have a pattern under unless",
};

export interface FormField extends Field {
  /** Values that the text implies, for where it states none. */
  readonly infer: readonly Rule[];
}

/** The form as it is written, checked, so that a saved study holds it whole. */
export async function readForm(
  stated: string | Record<string, unknown>,
  folder: string,
): Promise<Record<string, unknown>> {
  if (typeof stated !== "string") return stated;
  const text = await readText(resolve(folder, stated));
  try {
    // The failsafe schema keeps choices such as 007 and "no" as they are written.
    const form: unknown = parse(text, { schema: "failsafe", customTags: ["null"], logLevel: "error" });
    if (!isRecord(form)) throw new InputError('A form is a map that starts with "fields:".');
    fieldsOf(form);
    return form;
  } catch (error) {
    const fault =
      error instanceof InputError ? `: ${error.message}` : ` can't be parsed: ${messageOf(error).split("\n")[0]}`;
    throw new InputError(basename(stated) + fault, { cause: error });
  }
}

export function fieldsOf(form: string | Record<string, unknown>): FormField[] {
  const written = isRecord(form) ? form.fields : undefined;
  if (!isRecord(written) || Object.keys(written).length === 0)
    throw new InputError('The form has no fields. Under "fields:", give each one\'s name, with its question.');
  const stray = Object.entries(form).find(([key, keys]) => key !== "fields" && isRecord(keys) && "question" in keys);
  if (stray) throw new InputError(`The field ${quoted(stray[0])} is not under "fields:". Indent it as the others are.`);
  const names = Object.keys(written);
  const twice = names.find((name, i) => names.map(fold).indexOf(fold(name)) < i);
  if (twice !== undefined) throw new InputError(`Two fields are named ${quoted(twice)}; case doesn't count.`);
  return Object.entries(written).map(([name, keys]) => {
    try {
      return fieldOf(name, keys);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`The field ${quoted(name)}: ${error.message}`, { cause: error })
        : error;
    }
  });
}

function checkedKeys(keys: unknown): z.output<z.ZodObject<typeof fieldShape>> {
  const known = Object.keys(fieldShape);
  if (!isRecord(keys)) throw new InputError("it needs a question, and choices or a type.");
  const stray = Object.keys(keys).find((key) => !known.includes(key));
  if (stray !== undefined)
    throw new InputError(
      `unknown key ${quoted(stray)}.${keys[stray] === null ? " A question with a comma in it needs quotes." : suggestion(stray, known)} Its keys can be ${known.join(", ")}.`,
    );
  const { data, error } = z.object(fieldShape).safeParse(keys);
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

function fieldOf(name: string, written: unknown): FormField {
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
  }).find(([key, isGiven]) => isGiven && !typeOf({ type }).keys.includes(key));
  if (misfit) throw new InputError(`a field of the type ${type} takes no ${misfit[0]}.`);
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
  return {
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
  };
}
