// A REDCap data dictionary as a form, in the keys that a user could have written.
import { InputError } from "../../core/errors.ts";
import { fold, oneLine, quoted } from "../../core/words.ts";
import { openTable } from "../../data/formats/open-table.ts";
import { columnKey, type Table } from "../../data/table/table.ts";
import { Warnings } from "../../data/warnings.ts";
import { NOT_STATED } from "../../fields/field.ts";
import { isKnownFormat, isNumberFormat } from "../../fields/formats.ts";
import { ANY_UNIT } from "../../fields/prose/units.ts";

/** The headings of REDCap's page, and of its API. */
const HEADINGS = {
  name: ["Variable / Field Name", "field_name"],
  type: ["Field Type"],
  label: ["Field Label"],
  instrument: ["Form Name"],
  section: ["Section Header"],
  choices: ["Choices, Calculations, OR Slider Labels", "select_choices_or_calculations"],
  note: ["Field Note"],
  validation: ["Text Validation Type OR Show Slider Number"],
  min: ["Text Validation Min"],
  max: ["Text Validation Max"],
  branching: ["Branching Logic (Show field only if...)", "branching_logic"],
  matrix: ["Matrix Group Name"],
};

type Entry = Record<keyof typeof HEADINGS, string>;
type Keys = Record<string, unknown>;

const UNFILLABLE = ["calc", "descriptive", "file", "sql"];
const SLIDER = { min: "0", max: "100" };
const UNIT = new RegExp(`^${ANY_UNIT}$`, "iu");

const placeOf = ({ columns }: Pick<Table, "columns">, key: keyof Entry): number =>
  columns.findIndex((column) => HEADINGS[key].some((heading) => columnKey(heading) === columnKey(column)));

export const openDictionary = (file: string): Promise<Table> =>
  openTable({ file, hints: Object.values(HEADINGS).flat() });

export const isDictionary = (table: Pick<Table, "columns">): boolean =>
  (["name", "type", "label"] as const).every((key) => placeOf(table, key) >= 0);

/** Labels may have been written in REDCap's rich-text editor. */
const plain = (html: string): string =>
  oneLine(
    html
      .replace(/<\/?[a-z][^<>]*>/gi, " ")
      .replace(
        /&(nbsp|lt|gt|amp|quot);/g,
        (_, name: string) => ({ lt: "<", gt: ">", amp: "&", quot: '"' })[name] ?? " ",
      ),
  );

/** Each label with its code. Two of one label are told apart by their codes. */
function codesIn({ choices, name }: Entry, place: string): [label: string, code: string][] {
  const pairs = choices.split(/\||\\n|\n/).flatMap((choice): [string, string][] => {
    const [, code, label = ""] = /^\s*([\w.-]+)\s*,(.*)$/s.exec(choice) ?? [];
    if (code !== undefined) return [[plain(label) || code, code]];
    if (choice.trim() === "") return [];
    throw new InputError(`${place}: the choice ${quoted(choice.trim())} of ${name} has no code before a comma.`);
  });
  const isShared = (label: string): boolean => pairs.filter(([own]) => fold(own) === fold(label)).length > 1;
  return pairs.map(([label, code]) => [isShared(label) ? `${label} (${code})` : label, code]);
}

function choiceKeys(entry: Entry, place: string): Keys {
  const pairs = codesIn(entry, place).map(
    ([label, code]) => [fold(label) === NOT_STATED ? NOT_STATED : label, code] as const,
  );
  const names = pairs.flatMap(([label]) => (label === NOT_STATED ? [] : label));
  if (entry.type !== "checkbox" && String(names.map(fold).sort()) === "no,yes")
    return { type: "yes-no", codes: Object.fromEntries(pairs.map(([label, code]) => [fold(label), code])) };
  return { type: entry.type === "checkbox" ? "choices" : "choice", choices: names, codes: Object.fromEntries(pairs) };
}

function numberKeys({ label, note, min, max }: Entry, format: string): Keys {
  const stated = [/\(([^()]+)\)\W*$/.exec(plain(label))?.[1], plain(note).replace(/^in |[()]/gi, "")];
  const [least, most] = [min, max].map((limit) => limit.replace(",", "."));
  return { type: "number", unit: stated.find((own) => own && UNIT.test(own)), min: least, max: most, format };
}

function keysOf(entry: Entry, place: string): Keys {
  const { type, validation, min, max } = entry;
  if (type === "yesno" || type === "truefalse") return { type: "yes-no", codes: { yes: "1", no: "0" } };
  if (["radio", "dropdown", "checkbox"].includes(type)) return choiceKeys(entry, place);
  if (type === "slider") return numberKeys({ ...entry, min: min || SLIDER.min, max: max || SLIDER.max }, "integer");
  if (type !== "text" && type !== "notes") throw new InputError(`${place}: REDCap has no field type ${quoted(type)}.`);
  if (isNumberFormat(validation)) return numberKeys(entry, validation);
  if (/^date(_[dmy]+)?$/.test(validation))
    return { type: "date", min: min.replace("now", "today"), max: max.replace("now", "today") };
  return { type: "text", format: isKnownFormat(validation) ? validation : undefined };
}

/** A label such as "nervous?" makes sense only after its section's "Was the patient…", or its matrix's heading. */
function questionOf({ name, label, note, matrix }: Entry, section: string): string {
  const opening = matrix || /(\.{3}|…)$/.test(section) ? section.replace(/\s*(\.{3}|…)$/, "") : "";
  return [opening, plain(label) || name, plain(note) && `(${plain(note)})`].filter(Boolean).join(" ");
}

/**
 * `faultOf` says why a form can't be used. A limit or a branching that only REDCap can work out, such as one with a
 * function or an event in it, is left out and named.
 */
export async function formOfDictionary(table: Table, faultOf: (form: Keys) => string | undefined): Promise<Keys> {
  const [fields, skipped, unused] = [{} as Record<string, Keys>, [] as string[], [] as string[]];
  const extras: { name: string; key: string; value: unknown }[] = [];
  let [id, instrument, section] = ["", "", ""];
  for await (const { number, cells } of table.rows(new Warnings())) {
    const cellOf = (key: string): string[] => [key, cells[placeOf(table, key as keyof Entry)] ?? ""];
    const entry: Entry = Object.fromEntries(Object.keys(HEADINGS).map(cellOf));
    const { name, type } = entry;
    const place = `${table.name}, ${table.unit} ${number}`;
    if (!/^[a-z]\w*$/i.test(name) || name === id || Object.hasOwn(fields, name))
      throw new InputError(
        `${place}: a field needs a name of its own, in letters, digits and _, and has ${quoted(name)}.`,
      );
    section = plain(entry.section) || (entry.instrument === instrument ? section : "");
    instrument = entry.instrument;
    if (id === "") id = name;
    else if (UNFILLABLE.includes(type)) skipped.push(`${name} (${type})`);
    else {
      const { min, max, ...keys } = keysOf(entry, place);
      const given = Object.entries(keys).filter(([, value]) => value !== undefined);
      // The text may have another unit, which code converts.
      const question = questionOf(entry, section).replace(` (${keys.unit})`, "");
      fields[name] = { question, ...Object.fromEntries(given) };
      for (const [key, value] of Object.entries({ min, max, "only-if": oneLine(entry.branching) }))
        if (value) extras.push({ name, key, value });
    }
  }
  const fault = faultOf({ fields });
  if (fault) throw new InputError(`${table.name}: ${fault}`);
  for (const { name, key, value } of extras) {
    const named = Object.keys(fields).filter((own) => own === name || String(value).includes(`[${own}`));
    // Only the fields that it names are tried with it, as a dictionary may have thousands.
    const alone = named.map((own) => [
      own,
      { ...fields[own], "only-if": undefined, ...(own === name && { [key]: value }) },
    ]);
    if (faultOf({ fields: Object.fromEntries(alone) })) unused.push(`${name} (${value})`);
    else fields[name] = { ...fields[name], [key]: value };
  }
  return { redcap: { id, skipped, unused }, fields };
}
