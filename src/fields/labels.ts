// A list of labels is a form with this one field. Its methods are its own, so it has no queries.
import { fold } from "../core/words.ts";
import { splitLabels } from "../data/gold/split-labels.ts";
import { choiceNamer } from "./choice.ts";
import { type Choice, type Field, type FieldType, NO_LABEL } from "./field.ts";

export const LABEL = "label";

interface LabelCount {
  readonly top?: number | undefined;
  readonly multi?: boolean | undefined;
  readonly "allow-none"?: boolean | undefined;
  readonly question?: string | undefined;
}

export function labelField(choices: readonly Choice[], options: LabelCount = {}): Field {
  const { top, multi, "allow-none": mayBeNone = false, question = "" } = options;
  const most = top ?? (multi || mayBeNone ? Number.POSITIVE_INFINITY : 1);
  const plain = most > 1 ? "Which labels apply?" : "Which label fits best?";
  return {
    name: LABEL,
    type: "labels",
    question: question.includes("?") ? question : plain,
    choices,
    tolerance: 0,
    count: { most, mayBeNone },
  };
}

/** A value is a list, the best label first, even where an item gets one: an expert may have given more. */
export const labels: FieldType = {
  keys: [],
  control: "several",
  empty: NO_LABEL,
  parser({ choices }, { namesFor }) {
    const named = choiceNamer(choices);
    // `map` takes a label away by giving it no name.
    const parsePart = (part: string): string | undefined =>
      namesFor(part)
        .map((name) => name && named(name))
        .find((name) => name !== undefined) ?? (part === NO_LABEL ? "" : undefined);
    return (typed) => {
      const parts = splitLabels(typed, parsePart, true).map(parsePart);
      return parts.includes(undefined) ? undefined : [...new Set(parts.flatMap((part) => part || []))];
    };
  },
  otherAnswers: ({ count }) =>
    count?.mayBeNone ? [{ name: NO_LABEL, description: "No label applies.", aliases: [] }] : [],
  queries: () => [],
  normalize: (value) => JSON.stringify([value].flat().map(String).map(fold).sort()),
};
