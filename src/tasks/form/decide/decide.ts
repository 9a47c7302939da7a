import { at } from "../../../core/at.ts";
import type { AnsweredItem, Arm } from "../../../core/item.ts";
import { inapplicable } from "../../../fields/breaches.ts";
import type { Field, Value } from "../../../fields/field.ts";
import { keyOf } from "../../../fields/values.ts";
import { type Gold, goldIn } from "../../../review/people.ts";
import { methodOf } from "../../method.ts";
import { fillMethods } from "../methods/index.ts";
import { readRecord } from "../outputs.ts";
import {
  type Filled,
  type FillMethod,
  type Input,
  type Plan,
  type PredictedRow,
  type Prediction,
  textsOf,
} from "../types.ts";
import { gather } from "./gather.ts";
import { settle } from "./settle.ts";
import { readWords } from "./words.ts";

type Rows = () => Iterable<AnsweredItem<Input, Gold>>;

/** The arms, then the form's words alone, and then the gold's commonest values. */
export function* decide(rows: Rows, plan: Plan, arms: readonly Arm[]): Iterable<PredictedRow> {
  const blind = majority(rows, plan.fields);
  for (const { item, answers, kept } of rows()) {
    const texts = textsOf(item.input);
    const words = texts.map((text) => plan.queries.map(({ query }) => readWords(query, text)));
    function fill(method: FillMethod, replies: readonly unknown[]): Prediction {
      let next = 0;
      const nextReply = (): unknown => at(replies, next++);
      const documents = texts.map((text, i) =>
        settle(plan, text, at(words, i), method.readings(plan, text, nextReply), method.kind),
      );
      const read = plan.fields.map((field) => gather(field, plan, item.input, documents));
      return { status: "ok", fields: withBranching(plan.fields, read) };
    }
    const said = arms.map((arm, place): Prediction => {
      if (arm.kept !== undefined) return readRecord(kept?.(place), item.input, plan.fields);
      const own = answers(place);
      const fault = own.find(({ status }) => status === "failed") ?? own.find(({ status }) => status === "invalid");
      if (fault && fault.status !== "ok") return { status: fault.status, reason: fault.reason };
      return fill(
        methodOf<FillMethod>(fillMethods, arm),
        own.map((answer) => answer.status === "ok" && answer.value),
      );
    });
    yield { item, arms: [...said, fill(fillMethods.words, []), blind] };
  }
}

function withBranching(fields: readonly Field[], read: readonly Filled[]): Filled[] {
  const values = new Map(fields.map(({ name }, i) => [name, at(read, i).value]));
  const moot = inapplicable(fields, (name) => values.get(name));
  return read.map((own, i) =>
    moot.has(at(fields, i).name) ? { value: null, evidence: [], score: 1, moot: own } : own,
  );
}

/** It sees the gold that it is scored on, which flatters it. */
function majority(rows: Rows, fields: readonly Field[]): Prediction {
  const tallies = fields.map(() => new Map<string, { value: Value; count: number }>());
  for (const { item } of rows())
    for (const [i, { name }] of fields.entries()) {
      const value = goldIn(item, name);
      if (value !== undefined)
        at(tallies, i).set(keyOf(value), { value, count: 1 + (at(tallies, i).get(keyOf(value))?.count ?? 0) });
    }
  const commonest = tallies.map(
    (tally) => [...tally].sort(([a, m], [b, n]) => n.count - m.count || (a < b ? -1 : 1))[0]?.[1].value ?? null,
  );
  return { status: "ok", fields: commonest.map((value) => ({ value, evidence: [], score: 0 })) };
}
