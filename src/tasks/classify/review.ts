import { at } from "../../core/at.ts";
import { decimal } from "../../core/estimate.ts";
import type { PredictionRecord } from "../../core/item.ts";
import { isSameSet, type Review } from "../../core/review.ts";
import { wordsOf } from "../../core/units.ts";
import { NO_LABEL } from "../../fields/field.ts";
import type { Gold } from "../../review/people.ts";
import type { Label } from "../labels/label-set.ts";
import type { Design } from "./evaluation/coded-labels.ts";
import { goldLabels, type Input } from "./types.ts";

interface Written extends PredictionRecord {
  readonly labels?: readonly string[];
  readonly scores?: Readonly<Record<string, number>>;
}

/** Shorter words say little. Two words are the same if they start with the same letters, this many of them. */
const [SHORTEST, STEM, MOST_SCORES] = [4, 6, 8];
const SMALL_WORDS = new Set("with from that this such other their than into about which including".split(" "));

const stemsOf = ({ name, description = "", aliases }: Label): string[] =>
  wordsOf([name, description, ...aliases].join(" "))
    .filter((word) => word.length >= SHORTEST && !SMALL_WORDS.has(word))
    .map((word) => word.slice(0, STEM));

const orNone = (labels: readonly string[]): readonly string[] => (labels.length > 0 ? labels : [NO_LABEL]);

export function reviewOf({ systems, lead }: Design, labels: readonly Label[]): Review<Input, Gold> {
  return {
    arm: at(systems, lead).name,
    columns: ["Label"],
    reference: "Expert",
    textOf: ({ text }) => text,
    summary(item, [record]: readonly Written[]) {
      const { status, labels: said = [], scores = {} } = record ?? {};
      const expert = goldLabels(item) ?? null;
      return {
        answers: [status === "ok" ? orNone(said) : []],
        expert: [expert && orNone(expert)],
        differs: expert !== null && !isSameSet(said, expert),
        score: scores[said[0] ?? ""],
      };
    },
    evidence({ input: { text } }, [record]: readonly Written[]) {
      const { labels: said = [], scores = {} } = record ?? {};
      const given = labels.filter(({ name }) => said.includes(name));
      const owners = new Map(given.flatMap((label) => stemsOf(label).map((stem) => [stem, label.name] as const)));
      const marks = Array.from(text.matchAll(/[\p{L}\p{N}]+/gu)).flatMap(({ index: start, 0: word }) => {
        const label = owners.get(word.toLowerCase().slice(0, STEM));
        return label === undefined ? [] : { start, end: start + word.length, label };
      });
      const best = Object.entries(scores).sort(([, a], [, b]) => b - a);
      return {
        marks,
        caption: "Marked words are also in the label's name or description. The model read the whole text.",
        notes: best.slice(0, MOST_SCORES).map(([label, score]) => [`Score for ${label}`, decimal(score)]),
      };
    },
  };
}
