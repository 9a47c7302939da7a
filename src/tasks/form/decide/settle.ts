// One document's values: the user's own words first, then the model's reading, then the form's rules.
import { at } from "../../../core/at.ts";
import type { ModelKind } from "../../../core/model.ts";
import { fold, withoutStop } from "../../../core/words.ts";
import type { Field } from "../../../fields/field.ts";
import { isSame, typeOf } from "../../../fields/types.ts";
import { joinedDoubts, textOf } from "../../../fields/values.ts";
import { infer, inSettlingOrder } from "../rules.ts";
import type { Plan, Reading } from "../types.ts";
import { withoutBorrowedNumbers } from "./check-reply.ts";
import { isSettled, narrowed, type WordsReading } from "./words.ts";

/** Where the user's words are open to question, a model needs this probability to overrule them. */
const CERTAIN = 0.9;
const RULE_SCORE = 0.7;
const NOTHING: Reading = { value: null, evidence: [], score: 0 };

const withNote = (reading: Reading, note: string | undefined): Reading => ({
  ...reading,
  doubt: joinedDoubts([reading.doubt, note]),
});

function prefer(field: Field, words: WordsReading | undefined, model: Reading | undefined, kind: ModelKind): Reading {
  if (words === undefined) return model ?? NOTHING;
  if (model === undefined || kind !== "language" || isSettled(words)) return withNote(words, words.question);
  if (isSame(field, words.value, model.value) && words.value !== null) {
    const score = words.isWritten ? Math.max(words.score, model.score) : model.score;
    return { ...(words.isWritten ? words : model), score, source: "both", isGuess: false };
  }
  if (!words.isWritten) return model;
  const said = (reading: Reading): string => withoutStop(textOf(reading.value, field.unit));
  if ((model.probability ?? 0) < CERTAIN) return withNote(words, words.question);
  return withNote({ ...model, score: model.score / 2 }, `The form's words say ${said(words)}.`);
}

/** A field's reading from those of its queries. It is as sure as the least sure of them. */
export function combine<R extends Reading>(field: Field, readings: readonly R[]): R {
  const value = typeOf(field).combine?.(
    readings.map((own) => own.value),
    field,
  );
  if (value === undefined) return at(readings, 0);
  const affirmed = readings.filter((own) => own.value === "yes");
  const grounds = affirmed.length > 0 || value === null ? affirmed : readings;
  const [source, other] = new Set(grounds.map((own) => own.source));
  const scores = readings.flatMap((own) => (own.value === null && value !== null && own.score === 0 ? [] : own.score));
  return {
    ...at(readings, 0),
    value,
    evidence: grounds.flatMap(({ evidence }) => evidence.slice(0, 1)),
    score: Math.min(...scores),
    source: other ? "both" : source,
    doubt: joinedDoubts(readings.map(({ doubt }, i) => doubt && `For ${field.choices[i]?.name}: ${doubt}`)),
  };
}

/** A reading for each of the plan's queries. */
export function settle(
  { fields, queries }: Plan,
  text: string,
  words: readonly (WordsReading | undefined)[],
  model: readonly (Reading | undefined)[],
  kind: ModelKind,
): Reading[] {
  const preferred = queries.map(({ field }, i) => prefer(field, words[i], model[i], kind));
  const readings = withoutBorrowedNumbers(
    preferred,
    queries.map(({ field }) => field.name),
  );
  const settled = new Map<string, Reading & { field: Field }>();
  for (const field of inSettlingOrder(fields)) {
    const first = queries.findIndex((own) => own.field === field);
    const { value, isGuess } = at(readings, first);
    const implied =
      value === null || isGuess ? infer(field, narrowed(at(queries, first).query, text).text, settled) : undefined;
    if (implied) readings[first] = { ...implied, score: RULE_SCORE, source: "rule" };
    const own = readings.filter((_, i) => at(queries, i).field === field);
    settled.set(fold(field.name), { ...combine(field, own), field });
  }
  return readings;
}
