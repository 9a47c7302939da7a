// A filled form as a line of predictions.jsonl, and as cells of the user's table.
import { at } from "../../core/at.ts";
import type { PredictionRecord } from "../../core/item.ts";
import type { Proposal } from "../../core/review.ts";
import { offsetsOf } from "../../core/units.ts";
import { oneLine } from "../../core/words.ts";
import type { Field, Value } from "../../fields/field.ts";
import { textOf } from "../../fields/values.ts";
import { isChecked } from "../../review/checking.ts";
import { applies, finalValuesOf } from "../../review/final-data.ts";
import { goldIn } from "../../review/people.ts";
import { contenders } from "../../scoring/comparison.ts";
import type { AnswerColumns, TableCell } from "../task.ts";
import type { Design } from "./evaluation/measure.ts";
import { type Filled, type Input, type PredictedRow, type Prediction, textsOf } from "./types.ts";

export interface WrittenValue extends Omit<Filled, "evidence" | "conflicts" | "moot"> {
  readonly evidence: readonly { start: number; end: number; text: string; document?: string | undefined }[];
  readonly conflicts?: readonly WrittenValue[] | undefined;
  readonly moot?: WrittenValue | undefined;
}

export interface WrittenRecord extends PredictionRecord {
  readonly fields?: Readonly<Record<string, WrittenValue>>;
}

/** Offsets count code points, in the document that they name. */
function evidenceOf({ evidence }: Filled, input: Input): WrittenValue["evidence"] {
  return evidence.map(({ start, end, document }) => {
    const whole = at(textsOf(input), document);
    const { toPoints } = offsetsOf(whole);
    return {
      start: toPoints(start),
      end: toPoints(end),
      text: whole.slice(start, end),
      document: input.documents?.[document]?.id,
    };
  });
}

function written(filled: Filled, input: Input): WrittenValue {
  const { value, score, source, doubt, conflicts, moot } = filled;
  return {
    value,
    evidence: evidenceOf(filled, input),
    score,
    source,
    doubt,
    conflicts: conflicts?.map((other) => written(other, input)),
    moot: moot && written(moot, input),
  };
}

const UNKEPT = "An earlier coldread read it, and predictions.jsonl lacked its values. Run the study again.";

/** The prediction that a line was written from. */
export function readRecord(record: WrittenRecord | undefined, input: Input, fields: readonly Field[]): Prediction {
  const { status, reason = UNKEPT, fields: values = {} } = record ?? {};
  if (status !== "ok") return { status: status === "invalid" ? status : "failed", reason };
  const read = ({ evidence, conflicts, moot, ...rest }: WrittenValue): Filled => ({
    ...rest,
    evidence: evidence.map(({ start, end, document: id }) => {
      const document = input.documents?.findIndex((own) => own.id === id) ?? 0;
      const { toUtf16 } = offsetsOf(at(textsOf(input), document));
      return { start: toUtf16(start), end: toUtf16(end), document };
    }),
    conflicts: conflicts?.map(read),
    moot: moot && read(moot),
  });
  return { status, fields: fields.map(({ name }) => read(values[name] ?? { value: null, evidence: [], score: 0 })) };
}

export function recordsOf(
  { item: { id, group, input, gold }, arms }: PredictedRow,
  design: Design,
): PredictionRecord[] {
  const stated = design.fields
    .map(({ name }) => [name, goldIn({ gold }, name)])
    .filter(([, value]) => value !== undefined);
  return contenders(design).map((i) => {
    const [said, arm] = [at(arms, i), at(design.systems, i).name];
    if (said.status !== "ok") return { id, arm, ...said, fields: {}, group };
    const fields = Object.fromEntries(
      design.fields.map(({ name }, place) => [name, written(at(said.fields, place), input)]),
    );
    return {
      id,
      arm,
      status: "ok",
      fields,
      group,
      gold: design.context.judged.isScored ? Object.fromEntries(stated) : undefined,
    };
  });
}

/** "Not stated" is blank, so that any statistics program takes it as unknown. */
const cellOf = (value: Value | undefined): TableCell =>
  typeof value === "number" ? value : value ? textOf(value) : undefined;

export function doubtsIn({ unit }: Field, { conflicts, doubt }: Filled | WrittenValue): string[] {
  const others = conflicts?.map(({ value }) => textOf(value, unit)).join(" or ");
  return [others && `Another document says ${others}.`, doubt].flatMap((sentence) => sentence || []);
}

/** People may find that a field applies after all, so it is what was read. */
export function proposalOf(field: Field, filled: Filled | WrittenValue | undefined): Proposal {
  const own = filled?.moot ?? filled;
  return own
    ? { value: own.value, score: own.score, doubt: doubtsIn(field, own).join(" ") }
    : { value: undefined, score: 0 };
}

export function answerColumns(design: Design): AnswerColumns<PredictedRow> {
  const { fields, lead } = design;
  const { isJoined } = design.context.judged;
  const parts = ["score", "source", "evidence", ...(isJoined ? ["expert", "final"] : [])];
  return {
    names: [
      ...fields.map(({ name }) => name),
      "to_check",
      ...fields.flatMap(({ name }) => parts.map((part) => `${name}_${part}`)),
    ],
    cells({ item: { id, input, gold }, arms }) {
      const said = at(arms, lead);
      const filled = fields.map((_, i) => (said.status === "ok" ? said.fields[i] : undefined));
      const finals = finalValuesOf(
        id,
        fields,
        fields.map((field, i) => proposalOf(field, filled[i])),
        gold,
      );
      const doubts = finals.flatMap((own) => {
        const notes = isChecked(own) ? [] : [own.breach, applies(own) && own.proposal.doubt];
        return notes.flatMap((note) => (note ? `${own.field.name}: ${note}` : []));
      });
      const details = finals.flatMap(({ standing, value }, i) => {
        const own = filled[i];
        const quotes = own ? evidenceOf(own, input).map(({ text }) => oneLine(text)) : [];
        const joined = [standing?.gold === null ? textOf(null) : cellOf(standing?.gold), cellOf(value)];
        return [
          own?.moot ? undefined : own?.score,
          own?.source,
          [...new Set(quotes)].join(" | "),
          ...(isJoined ? joined : []),
        ];
      });
      // An expert's blind value has a column of its own.
      const values = finals.map((own, i) =>
        cellOf(own.standing && own.standing.corrections.length === 0 ? filled[i]?.value : own.value),
      );
      return [...values, doubts.join(" "), ...details];
    },
  };
}
