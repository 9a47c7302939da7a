import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { AnsweredItem, Arm } from "../../../core/item.ts";
import { methodOf } from "../../method.ts";
import type { Field } from "../form.ts";
import { fillMethods } from "../methods/index.ts";
import {
  type Filled,
  type FillMethod,
  type Gold,
  type Input,
  type Mention,
  type Opinion,
  type Plan,
  type PredictedRow,
  type Prediction,
  textsOf,
  type Value,
} from "../types.ts";
import { isSame, joinedDoubts, keyOf } from "../values.ts";
import { finderOf } from "../words/mentions.ts";
import { filledForm } from "./join.ts";

type Rows = () => Iterable<AnsweredItem<Input, Gold>>;

/** The arms, then the form's words alone, and then the gold's commonest values. */
export function* decide(rows: Rows, plan: Plan, arms: readonly Arm[]): Iterable<PredictedRow> {
  const { fields, dateOrder, excerpt } = plan;
  const finders = fields.map((field) => finderOf(field, dateOrder));
  const blind = majority(rows, fields);
  for (const { item, answers } of rows()) {
    const texts = textsOf(item.input);
    const mentions = texts.map((text) => finders.map((find) => find(text)));
    function fill(opinions: readonly (Opinion | undefined)[][]): Filled[] {
      const documents = texts.map((text, document) =>
        filledForm(
          fields.map((field, i) => ({
            field,
            text,
            document,
            mentions: at(at(mentions, document), i),
            opinion: opinions[document]?.[i],
          })),
        ),
      );
      return fields.map((field, i) =>
        merged(
          field,
          mentions.flatMap((own) => at(own, i)),
          documents.map((own) => at(own, i)),
        ),
      );
    }
    const said = arms.map((arm, place): Prediction => {
      const own = answers(place);
      const fault = own.find(({ status }) => status === "failed") ?? own.find(({ status }) => status === "invalid");
      if (fault && fault.status !== "ok") return { status: fault.status, reason: fault.reason };
      const each = own.length / texts.length;
      const values = own.map((answer) => (answer.status === "ok" ? answer.value : undefined));
      const { opinions } = methodOf<FillMethod>(fillMethods, arm);
      return {
        status: "ok",
        fields: fill(texts.map((text, i) => opinions(plan, text, values.slice(i * each, (i + 1) * each)))),
        excerpted: texts.some(({ length }) => length > excerpt),
      };
    });
    yield { item, arms: [...said, { status: "ok", fields: fill([]) }, blind] };
  }
}

/** A patient's one value: that with the most behind it, with any others as conflicts. Several choices add up. */
function merged(field: Field, mentions: readonly Mention[], documents: readonly Filled[]): Filled {
  const stated = documents.filter(({ value }) => value !== null).sort((a, b) => b.score - a.score);
  if (documents.length === 1) return at(documents, 0);
  if (stated.length === 0)
    return (
      documents.find(({ doubt }) => doubt) ?? {
        value: null,
        evidence: [],
        score: Math.min(...documents.map(({ score }) => score)),
      }
    );
  const doubts = documents.map(({ doubt }) => doubt);
  const together = (own: readonly Filled[]): Filled => ({
    ...at(own, 0),
    evidence: own.flatMap(({ evidence }) => evidence),
    doubt: joinedDoubts(doubts),
  });
  if (field.type === "choices") {
    const value = field.choices
      .map(({ name }) => name)
      .filter((name) => stated.some((own) => [own.value].flat().includes(name)));
    for (const name of value)
      if (mentions.some((own) => own.isDenied && own.value === name)) doubts.push(`Another passage denies ${name}.`);
    return { ...together(stated), value, score: Math.min(...stated.map(({ score }) => score)) };
  }
  const supportOf = (own: readonly Filled[]): number => own.reduce((sum, { score }) => sum + score, 0);
  const alike = grouped(stated, ({ value }) => stated.findIndex((other) => isSame(field, other.value, value)));
  const [best = [], ...others] = [...alike.values()].sort((a, b) => supportOf(b) - supportOf(a));
  const score = Math.round(1e4 * at(best, 0).score * (supportOf(best) / supportOf(stated))) / 1e4;
  return { ...together(best), score, conflicts: others.length > 0 ? others.map(together) : undefined };
}

/** It sees the gold that it is scored on, which flatters it. */
function majority(rows: Rows, fields: readonly Field[]): Prediction {
  const tallies = fields.map(() => new Map<string, { value: Value; count: number }>());
  for (const { item } of rows())
    for (const [i, { name }] of fields.entries()) {
      const value = item.gold?.[name];
      if (value !== undefined)
        at(tallies, i).set(keyOf(value), { value, count: 1 + (at(tallies, i).get(keyOf(value))?.count ?? 0) });
    }
  const commonest = tallies.map(
    (tally) => [...tally].sort(([a, m], [b, n]) => n.count - m.count || (a < b ? -1 : 1))[0]?.[1].value ?? null,
  );
  return { status: "ok", fields: commonest.map((value) => ({ value, evidence: [], score: 0 })) };
}
