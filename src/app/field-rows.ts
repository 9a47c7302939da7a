// A form's field as a row of the page, and back.
import { InputError } from "../core/errors.ts";
import { fold, quoted } from "../core/words.ts";
import { isRecord } from "../data/formats/records.ts";
import { withFieldsRenamed } from "../fields/conditions.ts";
import { fieldTypes } from "../fields/types.ts";
import type { Label } from "../tasks/labels/label-set.ts";
import { parseLabels } from "../tasks/labels/parse-labels.ts";
import { type Keys, keysOfLabel, type Row, split, textOf, withoutBlanks } from "./rows.ts";

/** A choice may be ">=70". */
const ALIAS = /(?<=[^<>!=\s])\s*=\s*/;

export const choicesOf = ({ choices }: Keys): readonly Label[] =>
  choices ? parseLabels(typeof choices === "string" ? split(choices) : choices).labels : [];

/** Keys that the page has a box for each of, as they are. */
const RULES = ["min", "max", "only-if", "check", "take"];

export function rowOfField(name: string, keys: Keys): Row {
  const implied = keys.choices ? (keys.multi ? "choices" : "choice") : "number";
  const choices = choicesOf(keys).map(({ name, aliases }) => [name, ...aliases].join(" = "));
  const options = keys.unit ?? keys.yes ?? choices.join(choices.join("").includes(",") ? "; " : ", ");
  return {
    name,
    question: textOf(keys.question),
    type: textOf(keys.type ?? implied),
    options: textOf(options),
    ...Object.fromEntries(RULES.map((key) => [key, textOf(keys[key])])),
  };
}

/** Reads "lung=pulmonary=bronchial, kidney", or with semicolons "lung = pulmonary, bronchial; kidney". */
function typedChoices(options: string): Map<string, string[]> {
  const choices = new Map<string, string[]>();
  for (const typed of options.split(options.includes(";") ? ";" : ",")) {
    const [name = "", ...aliases] = typed.trim().split(ALIAS);
    const each = aliases.flatMap((alias) => alias.split(/[,|]| \/ /)).flatMap((alias) => alias.trim() || []);
    if (name !== "") choices.set(name, [...(choices.get(name) ?? []), ...each]);
  }
  return choices;
}

/** A choice that has been renamed where it stands keeps its code. */
function followingCodes(earlier: Keys, names: readonly string[]): unknown {
  const before = choicesOf(earlier).map(({ name }) => name);
  if (!isRecord(earlier.codes) || before.length !== names.length) return earlier.codes;
  const now = (name: string): string =>
    names.includes(name) || before.includes(names[before.indexOf(name)] ?? name)
      ? name
      : (names[before.indexOf(name)] ?? name);
  return Object.fromEntries(Object.entries(earlier.codes).map(([name, code]) => [now(name), code]));
}

/** Keys that only some types take. */
const PARTICULAR = new Set(Object.values(fieldTypes).flatMap(({ keys }) => keys));

/** `options` are the choices, a number's unit, or the phrases that mean yes. */
export function fieldOfRow({ name = "", question, type, options = "", ...boxes }: Row, kept: Keys): Keys {
  const earlier = { ...kept, ...Object.fromEntries(Object.entries(boxes).filter(([key]) => RULES.includes(key))) };
  const before = rowOfField(name, earlier);
  if (before.type === type && before.options === options) return withoutBlanks({ ...earlier, type, question });
  const known = Object.keys(fieldTypes).find((own) => own === type);
  if (known === undefined)
    throw new InputError(`Choose the kind of answer for ${quoted(name)}, in place of ${quoted(type ?? "")}.`);
  const described = new Map(choicesOf(earlier).map((choice) => [choice.name, keysOfLabel(choice)]));
  const choices = Array.from(typedChoices(options), ([own, aliases]) => {
    const keys = withoutBlanks({ ...described.get(own), name: own, aliases });
    return Object.keys(keys).length > 1 ? keys : own;
  });
  if (choices.length > 0 && known.startsWith("choice")) parseLabels(choices);
  const codes = followingCodes(earlier, [...typedChoices(options).keys()]);
  const all = {
    ...earlier,
    codes,
    question,
    type,
    choices,
    multi: undefined,
    unit: options.trim(),
    yes: split(options),
  };
  const suited = Object.entries(all).filter(([key]) => !PARTICULAR.has(key) || fieldTypes[known]?.keys.includes(key));
  return withoutBlanks(Object.fromEntries(suited));
}

/** A field's rules and conditions follow the fields that they rest on to their new names. */
export function withRenamings(written: Keys, renamed: ReadonlyMap<string, string>): Keys {
  const folded = new Map(
    Array.from(renamed).flatMap(([was, name]) => (was === name ? [] : [[fold(was), name] as const])),
  );
  const conditions = ["only-if", "check"].flatMap((key) =>
    written[key] ? [[key, withFieldsRenamed(String(written[key]), folded)]] : [],
  );
  const field = { ...written, ...Object.fromEntries(conditions) };
  if (field.infer === undefined) return field;
  const infer = [field.infer].flat().map((rule: unknown) => {
    if (!isRecord(rule) || !isRecord(rule.when)) return rule;
    const conditions = Object.entries(rule.when).map(([name, condition]) => [renamed.get(name) ?? name, condition]);
    return { ...rule, when: Object.fromEntries(conditions) };
  });
  return { ...field, infer: Array.isArray(field.infer) ? infer : infer[0] };
}
