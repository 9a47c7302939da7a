// The columns that an expert fills in, and what their drop-downs offer.
import { type Field, NOT_STATED } from "../../fields/field.ts";
import { questionOf } from "../../fields/types.ts";
import type { AnswerList } from "../../report/workbook.ts";
import { headingOf } from "../../review/gold-columns.ts";

const MULTI_COLUMNS = 5;

/** Labels are picked one to a column. A form's field has one column, under its question. */
export function listOf(field: Field): AnswerList {
  const { name, question, choices, none, howToType } = questionOf(field);
  const description = none === NOT_STATED ? "The text doesn't say. A blank cell is not scored." : "No label applies.";
  const offered = [...choices, ...(none ? [{ name: none, description }] : [])];
  if (field.count === undefined)
    return {
      columns: [headingOf(name)],
      question: `${question} ${howToType ?? ""}`.trim(),
      choices: offered,
      takesTyping: Boolean(howToType),
    };
  const width = Number.isFinite(field.count.most)
    ? field.count.most
    : Math.min(MULTI_COLUMNS, choices.length || MULTI_COLUMNS);
  return {
    columns: Array.from({ length: width }, (_, i) => (width === 1 ? name : `${name} ${i + 1}`)),
    choices: offered,
  };
}
