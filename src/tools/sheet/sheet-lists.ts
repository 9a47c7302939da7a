// The columns that an expert fills in, and what their drop-downs offer.

import { type Field, NOT_STATED } from "../../fields/field.ts";
import { fieldTypes } from "../../fields/types.ts";
import type { AnswerList } from "../../report/workbook.ts";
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

const howToType = (field: Field): string | undefined => fieldTypes[field.type].howToType?.(field);

export const fieldList = (field: Field): AnswerList => ({
  columns: [field.name],
  question: [field.question, howToType(field)].join(" ").trim(),
  choices: [...field.choices, { name: NOT_STATED, description: "The text doesn't say. A blank cell is not scored." }],
  takesTyping: howToType(field) !== undefined,
});
