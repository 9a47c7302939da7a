// A field's rules, which give a value that the text implies where it states none.
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { oneOrMore, word } from "../../core/schema.ts";
import { fold, listed, quoted } from "../../core/words.ts";
import type { Field, Place, Value } from "../../fields/field.ts";
import { compilePattern, matchAll, patterns, plainSpaced } from "../../fields/pattern.ts";
import { quantityFinder } from "../../fields/prose/quantities.ts";
import type { Tier } from "../labels/label-set.ts";

const MOST_EVIDENCE = 3;

const limit = word.optional();
const condition = z.union([z.strictObject({ over: limit, "up-to": limit }), oneOrMore(word)]);
type Condition = z.output<typeof condition>;

export const ruleSchema = z
  .strictObject({
    value: word,
    when: z.record(z.string(), condition).default({}),
    if: patterns.optional(),
    unless: patterns.optional(),
  })
  .refine((rule) => rule.if !== undefined || Object.keys(rule.when).length > 0);

/** A document's other fields, under their folded names. */
type Settled = ReadonlyMap<string, Grounded & { readonly field: Field; readonly doubt?: string | undefined }>;

interface Grounded {
  readonly value: Value;
  readonly evidence: readonly Place[];
}

type Ruled = Field & { readonly infer: readonly Rule[] };

export interface Rule {
  readonly value: string;
  /** What other fields have to be, under their names. */
  readonly when: readonly (readonly [field: string, Condition])[];
  readonly if: RegExp | undefined;
  readonly unless: RegExp | undefined;
}

export function ruleOf(written: z.output<typeof ruleSchema>, choices: Tier): Rule {
  const value = choices.find(written.value);
  if (value === undefined)
    throw new InputError(`infer gives ${quoted(written.value)}, which is none of ${listed(choices.names)}.`);
  return {
    value,
    when: Object.entries(written.when).map(([field, own]) => [fold(field), own]),
    if: compilePattern(written.if),
    unless: compilePattern(written.unless),
  };
}

const restsOnOthers = ({ infer }: Ruled): boolean => infer.some(({ when }) => when.length > 0);

/** The fields that rest on others come last. */
export const inSettlingOrder = <F extends Ruled>(fields: readonly F[]): F[] =>
  fields.toSorted((a, b) => Number(restsOnOthers(a)) - Number(restsOnOthers(b)));

/** No errors, so that fields and choices can be taken out of a form that someone else wrote. */
export function idleRuleNotices(fields: readonly Ruled[]): string[] {
  const settled = new Map<string, Field>();
  const notices: string[] = [];
  for (const field of inSettlingOrder(fields)) {
    const lacking = field.infer.flatMap(({ when }) =>
      when.flatMap(([name, own]) => lackOf(name, own, settled.get(name))),
    );
    if (lacking.length > 0)
      notices.push(
        `Some rules of ${quoted(field.name)} are not used. They need ${listed([...new Set(lacking)])}, settled before it.`,
      );
    settled.set(fold(field.name), field);
  }
  return notices;
}

function lackOf(name: string, wanted: Condition, field: Field | undefined): string[] {
  if (field === undefined) return [`a field ${quoted(name)}`];
  if (!Array.isArray(wanted)) {
    const limits = [wanted.over ?? [], wanted["up-to"] ?? []].flat();
    const misfits = limits.filter((own) => field.type !== "number" || Number.isNaN(limitOf(own, field)));
    return misfits.map((own) => `a number such as ${own} under ${quoted(name)}`);
  }
  return wanted
    .filter((choice) => !field.choices.some((own) => meets(field, own.name, [choice])))
    .map((choice) => `a choice ${quoted(choice)} under ${quoted(name)}`);
}

/** In the field's unit, so that a change of that unit leaves the rule as it was meant. */
const limitOf = (written: string, { unit }: Field): number =>
  unit === undefined || Number.isFinite(Number(written))
    ? Number(written)
    : Number(quantityFinder(unit)(written)[0]?.value);

function meets(field: Field, value: Value, wanted: Condition): boolean {
  if (Array.isArray(wanted))
    return [value ?? []].flat().some((own) => wanted.some((choice) => fold(choice) === fold(String(own))));
  const { over, "up-to": upTo } = wanted;
  if (typeof value !== "number") return false;
  return (over === undefined || value > limitOf(over, field)) && (upTo === undefined || value <= limitOf(upTo, field));
}

/** The evidence for a rule: what its pattern finds, and that of the other fields. None, if it doesn't hold. */
function groundsOf(rule: Rule, text: string, settled: Settled): Place[] {
  const others: Place[] = [];
  for (const [name, wanted] of rule.when) {
    const other = settled.get(name);
    if (other === undefined || other.doubt !== undefined || !meets(other.field, other.value, wanted)) return [];
    others.push(...other.evidence.slice(0, 1));
  }
  if (rule.unless && matchAll(rule.unless, text).length > 0) return [];
  if (rule.if === undefined) return others;
  const found = matchAll(rule.if, text).map(({ index, 0: whole }) => ({
    start: index,
    end: index + whole.length,
  }));
  return found.length > 0 ? [...found.slice(0, 1), ...others, ...found.slice(1)] : [];
}

/** The first of a field's rules that holds. */
export function infer(field: Ruled, text: string, settled: Settled): Grounded | undefined {
  for (const rule of field.infer) {
    const evidence = groundsOf(rule, plainSpaced(text), settled).slice(0, MOST_EVIDENCE);
    if (evidence.length > 0) return { value: rule.value, evidence: evidence.sort((a, b) => a.start - b.start) };
  }
  return undefined;
}
