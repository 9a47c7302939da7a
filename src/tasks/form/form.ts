// A form: its file, and its fields with the conditions between them.
import { basename, resolve } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { word } from "../../core/schema.ts";
import { fold, listed, quoted } from "../../core/words.ts";
import { readText } from "../../data/files/text-source.ts";
import { isRecord } from "../../data/formats/records.ts";
import { parseCondition } from "../../fields/conditions.ts";
import type { Condition, Field } from "../../fields/field.ts";
import { fieldOf } from "./form-field.ts";
import { rowCondition, rowQuestion, unrolled, type Written } from "./groups.ts";
import { formOfDictionary, isDictionary, openDictionary } from "./redcap-dictionary.ts";
import type { FormField } from "./types.ts";

type Form = Record<string, unknown>;

/** The form as it is written, checked, so that a saved study holds it whole. */
export async function readForm(stated: string | Form, folder: string): Promise<Form> {
  if (typeof stated !== "string") return stated;
  const file = resolve(folder, stated);
  if (/\.(csv|tsv|xlsx)$/i.test(file)) return readDictionary(file);
  const text = await readText(file);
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

async function readDictionary(file: string): Promise<Form> {
  const table = await openDictionary(file);
  if (!isDictionary(table))
    throw new InputError(
      `${table.name} is no REDCap data dictionary, which has the columns "Variable / Field Name", "Field Type" and "Field Label". Its columns: ${listed(table.columns.map(quoted))}.`,
    );
  return formOfDictionary(table, (form) => {
    try {
      return void fieldsOf(form);
    } catch (error) {
      if (error instanceof InputError) return error.message;
      throw error;
    }
  });
}

const redcapSchema = z.object({ id: word, skipped: z.array(word).default([]), unused: z.array(word).default([]) });

/** For a form that came from REDCap: its field for the record's id, and what of the dictionary it lacks. */
export const redcapOf = (form: string | Form): z.output<typeof redcapSchema> | undefined =>
  redcapSchema.safeParse(isRecord(form) ? form.redcap : undefined).data;

export function dictionaryNotices(form: string | Form): string[] {
  const { skipped = [], unused = [] } = redcapOf(form) ?? {};
  const all = (names: readonly string[]): string => listed(names, names.length);
  return [
    skipped.length > 0 && `These fields of the dictionary can't be filled in from a report: ${all(skipped)}.`,
    unused.length > 0 &&
      `These limits and branchings of the dictionary are not used, as they have a function, an event or a field that the form lacks, or a date that is not written as 2024-12-31: ${all(unused)}.`,
  ].flatMap((notice) => notice || []);
}

function writtenIn(form: string | Form): Written[] {
  const [fields, groups] = ["fields", "groups"].map((key) => (isRecord(form) && isRecord(form[key]) ? form[key] : {}));
  const written = [
    ...Object.entries(fields ?? {}).map(([name, keys]) => ({ name, keys })),
    ...Object.entries(groups ?? {}).flatMap(([name, keys]) => unrolled(name, keys)),
  ];
  if (written.length === 0)
    throw new InputError('The form has no fields. Under "fields:", give each one\'s name, with its question.');
  const stray = Object.entries(form).find(([key, keys]) => key !== "fields" && isRecord(keys) && "question" in keys);
  if (stray) throw new InputError(`The field ${quoted(stray[0])} is not under "fields:". Indent it as the others are.`);
  const names = new Set<string>();
  const twice = written.find(({ name }) => names.size === names.add(fold(name)).size);
  if (twice) throw new InputError(`Two fields are named ${quoted(twice.name)}; case doesn't count.`);
  return written;
}

function inField<T>({ name, row }: Pick<Field, "name" | "row">, key: string, make: () => T): T {
  try {
    return make();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`The field ${quoted(row?.name ?? name)}${key && `, under ${key}`}: ${error.message}`, {
      cause: error,
    });
  }
}

export function fieldsOf(form: string | Form): FormField[] {
  const drafts = writtenIn(form).map(({ name, keys, ...inGroup }) => {
    const { field, ...conditions } = inField({ name, ...inGroup }, "", () => fieldOf(name, keys));
    return { field: { ...field, ...inGroup }, ...conditions };
  });
  const byName = new Map(drafts.map(({ field }) => [fold(field.name), field]));
  const fields = drafts.map(({ field, onlyIf, check }): FormField => {
    const { row } = field;
    // Within a group, a field's own name stands for that of the same row.
    const siblings = row
      ? [...byName.values()].filter((own) => own.row?.group === row.group && own.row.number === row.number)
      : [];
    const named = row
      ? new Map([...byName, ...siblings.map((own) => [fold(own.row?.name ?? ""), own] as const)])
      : byName;
    const conditionOf = (key: string, text: string | undefined): Condition | undefined =>
      text ? inField(field, key, () => parseCondition(text, named)) : undefined;
    const applies = row ? [rowCondition(row), onlyIf].flatMap((own) => (own ? `(${own})` : [])).join(" and ") : onlyIf;
    const infer = field.infer.map((rule) => ({
      ...rule,
      when: rule.when.map(([name, wanted]) => [fold(named.get(name)?.name ?? name), wanted] as const),
    }));
    const question = row ? rowQuestion(row, field.question) : field.question;
    const ownRow = row && { ...row, question: field.question };
    return {
      ...field,
      question,
      row: ownRow,
      infer,
      onlyIf: conditionOf("only-if", applies),
      check: conditionOf("check", check),
    };
  });
  checkNoCircle(fields);
  return fields;
}

function checkNoCircle(fields: readonly Field[]): void {
  const [restsOn, cleared] = [
    new Map(fields.map(({ name, onlyIf }) => [name, onlyIf?.names ?? []])),
    new Set<string>(),
  ];
  function visit(name: string, path: readonly string[]): void {
    if (path.includes(name))
      throw new InputError(`Whether ${quoted(name)} applies rests on itself: ${[...path, name].join(" → ")}.`);
    if (cleared.has(name)) return;
    for (const other of restsOn.get(name) ?? []) visit(other, [...path, name]);
    cleared.add(name);
  }
  for (const { name } of fields) visit(name, []);
}
