// The columns that an expert fills in, and what their drop-downs offer.
import type { AnswerList } from "../../report/workbook.ts";
import { type Field, NOT_STATED } from "../../tasks/fill/form.ts";
import { type Label, NO_LABEL } from "../../tasks/labels/label-set.ts";

const MULTI_COLUMNS = 5;

interface LabelCount {
  readonly top?: number | undefined;
  readonly multi?: boolean | undefined;
  readonly "allow-none"?: boolean | undefined;
}

export function labelList(labels: readonly Label[], count: LabelCount): AnswerList {
  const several = count.multi || count["allow-none"];
  const width = count.top ?? (several ? Math.min(MULTI_COLUMNS, labels.length || MULTI_COLUMNS) : 1);
  return {
    columns: Array.from({ length: width }, (_, i) => (width === 1 ? "label" : `label ${i + 1}`)),
    choices: [...labels, ...(count["allow-none"] ? [{ name: NO_LABEL, description: "No label applies." }] : [])],
  };
}

const howToType = ({ type, unit }: Field): string | undefined =>
  ({
    choice: undefined,
    "yes-no": undefined,
    choices: "Type all that apply, with a semicolon between them.",
    number: unit ? `Type a number in ${unit}, or one with its own unit.` : "Type a number.",
    date: "Type a date, as in 2024-12-31.",
    text: "Copy the report's words.",
  })[type];

export const fieldList = (field: Field): AnswerList => ({
  columns: [field.name],
  question: [field.question, howToType(field)].join(" ").trim(),
  choices: [...field.choices, { name: NOT_STATED, description: "The text doesn't say. A blank cell is not scored." }],
  takesTyping: howToType(field) !== undefined,
});
