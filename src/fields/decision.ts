// What a reviewer says of a record. Screening is a form with this one field.
import { choiceParser } from "./choice.ts";
import type { Field, FieldType } from "./field.ts";

export type Decision = "include" | "exclude" | "maybe";

export const DECISION: Field = {
  name: "decision",
  type: "decision",
  question: "Does it meet the criteria?",
  choices: [
    { name: "include", aliases: ["included", "i", "yes", "y", "1", "1.0", "true", "relevant"] },
    { name: "exclude", aliases: ["excluded", "e", "no", "n", "0", "0.0", "false", "irrelevant"] },
    { name: "maybe", aliases: ["m", "unsure", "unclear"] },
  ],
  tolerance: 0,
  noteColumn: "reason",
};

export const decision: FieldType = {
  keys: [],
  control: "one",
  parser: choiceParser,
  otherAnswers: () => [],
  queries: () => [],
};
