import { fold, oneLine } from "../core/words.ts";
import type { FieldType, Finder } from "./field.ts";
import { BY_PATTERN, findMarked } from "./pattern.ts";

/** Words, numbers and signs. The hyphen of "non-small" is no sign, and that of "ER-" is one. */
const TERM = /\d+(?:\.\d+)?|[\p{L}\p{M}]+|[+<>≤≥%]|(?<=\p{L})-(?![\p{L}\d])/gu;

export const text: FieldType = {
  keys: ["format"],
  control: "text",
  howToType: () => "Copy the report's words.",
  parser: () => (typed) => typed,
  queries({ question, pattern }) {
    const find: Finder = (whole) =>
      findMarked(pattern, whole).map(({ start, end }) => ({
        start,
        end,
        value: oneLine(whole.slice(start, end)),
        ...BY_PATTERN,
      }));
    return [{ question, answer: { kind: "words" }, find }];
  },
  normalize: (value) => fold(String(value)).match(TERM)?.join(" ") ?? "",
};
