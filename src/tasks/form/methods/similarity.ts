// Where the form's words find nothing, an encoder sets each choice against the document's passages.
import { at } from "../../../core/at.ts";
import type { EncoderHandle } from "../../../core/model.ts";
import { piecesOf } from "../../../core/sentences.ts";
import type { Field, Place } from "../../../fields/field.ts";
import { isCode } from "../../../fields/prose/codes.ts";
import { isGeneric } from "../../../fields/prose/names.ts";
import { inner } from "../../../stats/linear.ts";
import { directionsOf, type LabelPhrases, phrasesOf } from "../../labels/directions.ts";
import { readWords } from "../decide/words.ts";
import { type FillMethod, type Reading, textsOf } from "../types.ts";

export interface Question {
  /** The choices of each field that it can judge. */
  readonly fields: readonly (readonly LabelPhrases[])[];
  /** Empty where the words have found them all. */
  readonly text: string;
  readonly prefix?: string | undefined;
}

/** For each of those fields, each choice's nearest passage, the nearest first. */
export type Nearest = readonly (readonly (Place & { readonly name: string; readonly cosine: number })[])[];

const PASSAGE = 300;
/** A choice is given if its cosine is this high, and this far above the next. */
const LEAST_COSINE = 0.35;
const LEAST_LEAD = 0.07;

/** An encoder sees topics. It can't tell T1 from T2, yes from no, which of several things apply, or a group's rows apart. */
const isTopical = ({ type, choices, row }: Field): boolean =>
  type === "choice" && !row && !choices.some((choice) => isCode(choice) || isGeneric(choice.name));

async function answer({ fields, text, prefix }: Question, { encoder, spent }: EncoderHandle): Promise<Nearest> {
  if (text === "") return [];
  const directions = await directionsOf(encoder, fields, { prefix, apart: true });
  const passages = piecesOf(text, PASSAGE);
  const vectors = await encoder.embed(
    passages.map((place) => text.slice(...place)),
    spent,
    prefix,
  );
  return fields.map((choices, field) => {
    const nearest = choices.map(([name], choice) =>
      passages
        .map(([start, end], i) => ({
          start,
          end,
          name,
          cosine: inner(at(at(directions, field), choice), at(vectors, i)),
        }))
        .reduce((best, passage) => (passage.cosine > best.cosine ? passage : best)),
    );
    return nearest.sort((a, b) => b.cosine - a.cosine);
  });
}

function guess([best, next]: Nearest[number] = []): Reading | undefined {
  if (best === undefined || best.cosine < LEAST_COSINE || best.cosine - (next?.cosine ?? 0) < LEAST_LEAD)
    return undefined;
  const doubt = "The text doesn't name it. It is the choice that is nearest in topic.";
  return { value: best.name, evidence: [best], score: best.cosine / 2, source: "model", isGuess: true, doubt };
}

export const similarity: FillMethod<Question, Nearest> = {
  kind: "encoder",
  questions({ queries, prefix }) {
    const topical = queries.filter(({ field }) => isTopical(field));
    const fields = topical.map(({ field }) => phrasesOf(field.choices));
    return (input) =>
      textsOf(input).map((text) => {
        const isOpen = topical.some(({ query }) => readWords(query, text) === undefined);
        return { fields, text: isOpen ? text : "", prefix };
      });
  },
  answer,
  readings({ queries }, _, nextReply) {
    const nearest = nextReply();
    const topical = queries.filter(({ field }) => isTopical(field));
    return queries.map((query) => guess(nearest[topical.indexOf(query)]));
  },
  describe: () => [
    "Where the form's words found no choice of a topic, an encoder gave the one that was clearly nearest to a passage, by cosine. It had no say in other fields.",
  ],
};
