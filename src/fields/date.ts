import type { FieldType, Finder } from "./field.ts";
import { withinPattern } from "./pattern.ts";
import { weighByClause } from "./prose/clauses.ts";
import { datesIn } from "./prose/dates.ts";

const DAY = 86_400_000;

export const date: FieldType = {
  keys: ["tolerance", "min", "max"],
  control: "date",
  howToType: () => "Type a date, as in 2024-12-31.",
  parser: (_, notation) => notation.dates(),
  queries(field, dateOrder) {
    const { question, pattern } = field;
    const candidates: Finder = (text) => datesIn(text, dateOrder);
    const find = pattern ? withinPattern(pattern, candidates) : weighByClause(candidates, field);
    const noun = "a date, as the document has it";
    return [{ question, answer: { kind: "figure", noun, candidates, isCount: false }, find }];
  },
  distance: (a, b) => Math.abs(Date.parse(String(a)) - Date.parse(String(b))) / DAY,
};
