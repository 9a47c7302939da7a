import { at } from "../../core/at.ts";
import { decimal } from "../../core/estimate.ts";
import type { Review } from "../../core/review.ts";
import { offsetsOf } from "../../core/units.ts";
import { DOESNT_APPLY, type Field } from "../../fields/field.ts";
import { isSame } from "../../fields/types.ts";
import { partsOf, titleOfField } from "../../fields/values.ts";
import { type Gold, goldIn } from "../../review/people.ts";
import type { Design } from "./evaluation/measure.ts";
import { doubtsIn, proposalOf, type WrittenRecord, type WrittenValue } from "./outputs.ts";
import type { Filled, Input } from "./types.ts";

const SOURCES: Readonly<Record<NonNullable<Filled["source"]>, string>> = {
  words: "the form's words",
  rule: "the form's rule",
  model: "the model alone",
  both: "the form's words and the model",
};

function marksOf({ text, documents }: Input, label: string, { evidence }: WrittenValue) {
  return evidence.map(({ start, end, document }) => {
    const from = documents?.find(({ id }) => id === document)?.start ?? 0;
    const { toUtf16 } = offsetsOf(text.slice(from));
    return { start: from + toUtf16(start), end: from + toUtf16(end), label };
  });
}

export function reviewOf(design: Design): Review<Input, Gold> {
  const { fields, systems, lead } = design;
  const filledIn = (record: WrittenRecord | undefined): { field: Field; own: WrittenValue }[] =>
    fields.flatMap((field) => [record?.fields?.[field.name] ?? []].flat().map((own) => ({ field, own })));
  return {
    arm: at(systems, lead).name,
    columns: fields.map(titleOfField),
    reference: "Expert",
    textOf: ({ text }) => text,
    summary(item, [record]) {
      const gold = fields.map(({ name }) => goldIn(item, name));
      const filled = filledIn(record);
      const scores = filled.flatMap(({ own }) => (own.value === null ? [] : own.score));
      return {
        answers: filled.map(({ own }) => (own.moot ? [DOESNT_APPLY] : partsOf(own.value))),
        expert: gold.map((value) => (value === undefined ? null : partsOf(value))),
        differs: filled.some(({ field, own }, i) => gold[i] !== undefined && !isSame(field, own.value, gold[i])),
        doubts: filled.map(({ field, own }) => doubtsIn(field, own).join(" ")),
        score: scores.length > 0 ? Math.min(...scores) : undefined,
      };
    },
    proposals: ([record]: readonly WrittenRecord[]) =>
      fields.map((field) => proposalOf(field, record?.fields?.[field.name])),
    evidence({ input }, [record]) {
      const filled = filledIn(record);
      const notes = filled.map(({ field, own }) => {
        const origin = own.source ? [`From ${SOURCES[own.source]}, with a score of ${decimal(own.score)}.`] : [];
        return [field.name, [...origin, ...doubtsIn(field, own)].join(" ")] as const;
      });
      return {
        marks: filled.flatMap(({ field, own }) => marksOf(input, field.name, own.moot ?? own)),
        caption: "The marks are the words that each value rests on.",
        notes: notes.filter(([, note]) => note),
      };
    },
  };
}
