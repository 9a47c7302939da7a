// An encoder sets each choice against the document's passages.
import { at } from "../../../core/at.ts";
import type { EncoderHandle } from "../../../core/model.ts";
import { inner } from "../../../stats/linear.ts";
import { directionsOf, type LabelPhrases, phrasesOf } from "../../labels/directions.ts";
import { type Field, NOT_STATED } from "../form.ts";
import { type FillMethod, type Opinion, type Place, textsOf } from "../types.ts";
import { isCode } from "../words/codes.ts";
import { finderOf } from "../words/mentions.ts";
import { excerptOf, passagesOf } from "../words/passages.ts";

export interface Question {
  readonly method: "fill-similarity";
  /** The choices of each field that it can judge. */
  readonly fields: readonly (readonly LabelPhrases[])[];
  readonly passages: readonly (Place & { readonly text: string })[];
  readonly prefix?: string | undefined;
}

/** For each of those fields, each choice's cosine and the passage that is nearest to it. */
export type Said = readonly (readonly (Place & { readonly name: string; readonly cosine: number })[])[];

const BEST_PASSAGES = 2;

/** A cosine that is higher by 0.1 counts as odds of 7 to 1. One under the floor speaks for "not stated". */
const [SHARPNESS, FLOOR] = [20, 0.25];

/** An encoder sees topics. It can't tell T1 from T2, yes from no, or which of several things apply. */
const isTopical = ({ type, choices }: Field): boolean => type === "choice" && !choices.every(isCode);

async function answer({ fields, passages, prefix }: Question, { encoder, spent }: EncoderHandle): Promise<Said> {
  if (fields.length === 0) return [];
  const directions = await directionsOf(encoder, fields, { prefix, apart: true });
  const vectors = await encoder.embed(
    passages.map(({ text }) => text),
    spent,
    prefix,
  );
  return fields.map((choices, field) =>
    choices.map(([name], choice) => {
      const nearest = passages
        .map(({ start, end }, i) => ({ start, end, cosine: inner(at(at(directions, field), choice), at(vectors, i)) }))
        .sort((a, b) => b.cosine - a.cosine)
        .slice(0, BEST_PASSAGES);
      const mean = nearest.reduce((sum, { cosine }) => sum + cosine, 0) / nearest.length;
      return { ...at(nearest, 0), name, cosine: Math.round(mean * 1e6) / 1e6 };
    }),
  );
}

function opinionOf(choices: Said[number]): Opinion {
  const odds = new Map(choices.map(({ name, cosine }) => [name, Math.exp(SHARPNESS * (cosine - FLOOR))])).set(
    NOT_STATED,
    1,
  );
  const total = [...odds.values()].reduce((sum, own) => sum + own, 0);
  return {
    chances: new Map([...odds].map(([name, own]) => [name, own / total])),
    placeOf: (value) => choices.find(({ name }) => name === value),
  };
}

export const similarity: FillMethod<Question, Said> = {
  kind: "encoder",
  questions({ fields: all, excerpt, prefix }) {
    const topical = all.filter(isTopical).map((field) => ({ field, find: finderOf(field, undefined) }));
    const fields = topical.map(({ field }) => phrasesOf(field.choices));
    return (input) =>
      textsOf(input).map((text) => {
        const read = excerptOf(
          text,
          excerpt,
          topical.map(({ field, find }) => ({ field, mentions: find(text) })),
        );
        const places = text.length > excerpt ? read : passagesOf(text);
        return {
          method: "fill-similarity",
          fields,
          passages: places.map((place) => ({ ...place, text: text.slice(place.start, place.end) })),
          prefix,
        };
      });
  },
  answer,
  opinions({ fields }, _, [said]) {
    const topical = fields.filter(isTopical);
    return fields.map((field) => {
      const own = said?.[topical.indexOf(field)];
      return own && opinionOf(own);
    });
  },
  describe: () => [
    "An encoder scored each choice by its mean cosine with the document's two closest passages. It had no say in codes such as stages, nor in fields of other types.",
  ],
};
