// Conditions on a form's values, written as REDCap's branching logic is: [sex] = "0" and ([age] > 17 or [meds(2)] = 1).
import { InputError } from "../core/errors.ts";
import { fold, listed, quoted, suggestion } from "../core/words.ts";
import { choiceNamer } from "./choice.ts";
import { type Condition, codeFor, type Field, NOT_STATED, type Value } from "./field.ts";
import { quantityFinder } from "./prose/quantities.ts";

const TOKEN = /\s*(\[[^\]]*\]|"[^"]*"|'[^']*'|[<>!=]=|<>|[<>=()]|&&|\|\||[^\s[\]"'<>!=()&|]+|\S)/gy;

type Lookup = (field: string) => Value | undefined;
type Test = (lookUp: Lookup) => boolean;
/** Blank is "". */
type Term = string | number;

interface Operand {
  readonly field?: Field | undefined;
  /** The choice of `[field(choice)]`, or else the words of an operand that is no field. */
  readonly words?: string | undefined;
}

const SIGNS: Readonly<Record<string, (order: number) => boolean>> = {
  "=": (order) => order === 0,
  "==": (order) => order === 0,
  "<>": (order) => order !== 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

const isNumber = (term: Term): boolean => term !== "" && Number.isFinite(Number(term));

/** NaN where one is blank and the other is not. Dates sort as their text does. */
function orderOf(a: Term, b: Term): number {
  if (isNumber(a) && isNumber(b)) return Number(a) - Number(b);
  const [first, second] = [fold(String(a)), fold(String(b))];
  if (first === second) return 0;
  return first === "" || second === "" ? Number.NaN : first < second ? -1 : 1;
}

/** A choice goes by its code, or else by its place in the list, so that one can be higher than another. */
const rankOf = (field: Field, choice: string): Term =>
  codeFor(field, choice) ?? field.choices.findIndex(({ name }) => name === choice);

function choiceOf(field: Field, words: string): string {
  const found =
    field.choices.find(({ name }) => codeFor(field, name)?.toLowerCase() === words.toLowerCase())?.name ??
    choiceNamer(field.choices)(words);
  if (found !== undefined) return found;
  const names = field.choices.map(({ name }) => quoted(name));
  throw new InputError(`${quoted(words)} is no choice of ${quoted(field.name)}, which has ${listed(names)}.`);
}

/** What words stand for, beside this field. */
function constantOf(words: string, { field, words: box }: Operand): Term {
  const truth = ["false", "true"].indexOf(fold(words));
  if (box !== undefined || (truth >= 0 && field?.codes && field.type === "yes-no"))
    return truth >= 0 ? truth : words || 0;
  if (field === undefined || words === "") return words;
  if (fold(words) === NOT_STATED) return field.codes?.[NOT_STATED] ?? "";
  if (field.choices.length > 0) return field.codes && isNumber(words) ? words : rankOf(field, choiceOf(field, words));
  const amount = isNumber(words) ? words : quantityFinder(field.unit)(words)[0]?.value;
  if (field.type === "number" && amount !== undefined && amount !== null) return amount;
  if (field.type !== "number" && (field.type !== "date" || /^\d{4}-\d\d-\d\d$/.test(words))) return words;
  throw new InputError(`${quoted(words)} is no ${field.type}, as ${quoted(field.name)} is.`);
}

function termOf({ field, words = "" }: Operand, other: Operand): (lookUp: Lookup) => Term {
  if (field === undefined) {
    const constant = constantOf(words, other);
    return () => constant;
  }
  if (words !== "") {
    const choice = choiceOf(field, words);
    return (lookUp) => Number([lookUp(field.name)].flat().includes(choice));
  }
  if (field.type === "choices")
    throw new InputError(`${quoted(field.name)} takes several choices. Name one, as in [${field.name}(CHOICE)] = 1.`);
  return (lookUp) => {
    const value = lookUp(field.name);
    if (value === undefined || value === null) return (value === null && field.codes?.[NOT_STATED]) || "";
    return field.choices.length > 0 ? rankOf(field, String(value)) : String(value);
  };
}

/** `fields` are under the folded names by which the condition may call them. */
export function parseCondition(text: string, fields: ReadonlyMap<string, Field>): Condition {
  const tokens = Array.from(text.trim().matchAll(TOKEN), ([, token = ""]) => token);
  const names = new Set<string>();
  const takes = (...words: string[]): boolean => words.includes(fold(tokens[0] ?? "")) && tokens.shift() !== undefined;
  function fail(wanted: string): never {
    throw new InputError(`${wanted} belongs ${tokens[0] ? `in place of ${quoted(tokens[0])}` : "at its end"}.`);
  }

  function operand(): Operand {
    if (!/^(\[.+\]|".*"|'.*'|[^[\]"'<>!=()&|]+)$/s.test(tokens[0] ?? "")) fail("A field or a value");
    const token = tokens.shift() ?? "";
    if (/^["']/.test(token)) return { words: token.slice(1, -1) };
    const whole = token.replace(/^\[|\]$/g, "");
    const [, name = whole, words] = fields.has(fold(whole)) ? [] : (/^(.+?)\((.+)\)$/.exec(whole) ?? []);
    const field = fields.get(fold(name));
    if (field === undefined && token !== whole)
      throw new InputError(`The form has no field ${quoted(name)}.${suggestion(name, [...fields.keys()])}`);
    if (field) names.add(field.name);
    return field ? { field, words } : { words: token };
  }

  function comparison(): Test {
    if (takes("(")) {
      const inner = either();
      return takes(")") ? inner : fail('A ")"');
    }
    const left = operand();
    const holds = Object.hasOwn(SIGNS, tokens[0] ?? "") ? SIGNS[tokens.shift() ?? ""] : undefined;
    // A check box may stand alone.
    if (holds === undefined && left.field && left.words) {
      const isTicked = termOf(left, {});
      return (lookUp) => isTicked(lookUp) === 1;
    }
    if (holds === undefined) fail("A sign such as = or <=");
    const right = operand();
    if (!left.field && !right.field)
      throw new InputError(
        `The form has no field ${quoted(left.words ?? "")}.${suggestion(left.words ?? "", [...fields.keys()])}`,
      );
    const [a, b] = [termOf(left, right), termOf(right, left)];
    return (lookUp) => holds(orderOf(a(lookUp), b(lookUp)));
  }

  function both(): Test {
    const parts = [comparison()];
    while (takes("and", "&&")) parts.push(comparison());
    return (lookUp) => parts.every((part) => part(lookUp));
  }

  function either(): Test {
    const parts = [both()];
    while (takes("or", "||")) parts.push(both());
    return (lookUp) => parts.some((part) => part(lookUp));
  }

  const holds = either();
  if (tokens.length > 0) fail('"and" or "or"');
  return { text, names: [...names], holds };
}

/** The same condition, on fields that have new names. `renamed` is by folded name. */
export const withFieldsRenamed = (text: string, renamed: ReadonlyMap<string, string>): string =>
  text.replace(TOKEN, (whole, token: string) => {
    const [, name = "", box = ""] = /^\[?(.*?)(\(.+\))?\]?$/s.exec(token) ?? [];
    const now = renamed.get(fold(name));
    return now === undefined || now === name ? whole : whole.replace(token, () => `[${now}${box}]`);
  });
