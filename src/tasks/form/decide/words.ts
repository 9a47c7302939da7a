// What the form's own words make of a document, with no model.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import { fold } from "../../../core/words.ts";
import type { Mention, Query } from "../../../fields/field.ts";
import { plainSpaced } from "../../../fields/pattern.ts";
import { joinedDoubts } from "../../../fields/values.ts";
import type { Reading } from "../types.ts";
import { findAmendment } from "./merge.ts";

export interface WordsReading extends Reading {
  readonly isWritten: boolean;
  /** Why the words may not answer the question. A model can clear this up, and not the `doubt`. */
  readonly question: string | undefined;
}

/** The weight of "not stated", against 1 for a plain mention. */
const UNSTATED = 0.5;
/** A choice with this share of the best one's weight is a rival. */
const RIVAL = 0.5;
const MOST_EVIDENCE = 3;

export const isSettled = (words: WordsReading | undefined): boolean =>
  words?.isWritten === true && words.question === undefined;

export const narrowed = (query: Query, text: string): { query: Query; text: string } =>
  query.narrow?.(text) ?? { query, text };

export function readWords(asked: Query, whole: string): WordsReading | undefined {
  const {
    query: { find, answer },
    text,
  } = narrowed(asked, whole);
  const isChoice = answer.kind === "choice";
  const all = find(plainSpaced(text)).filter(({ weight }) => weight > 0);
  const amendment = findAmendment(text);
  const byValue = grouped(all, ({ value, option }) => (value === null ? `?${option}` : fold(String(value))));
  const candidates = [...byValue.values()]
    .map((own) => ({
      mentions: own.toSorted((a, b) => b.weight - a.weight),
      // A size that recurs is no likelier to be the one that is asked for.
      weight: own.reduce((total, { weight }) => (isChoice ? total + weight : Math.max(total, weight)), 0),
      isAmended: own.some(({ start, weight }) => start > amendment && weight > UNSTATED),
    }))
    .sort((a, b) => Number(b.isAmended) - Number(a.isAmended) || b.weight - a.weight);
  const [best, next] = candidates;
  if (best === undefined || best.weight <= UNSTATED) return undefined;

  const { value, doubt }: Mention = at(best.mentions, 0);
  const rival = next && next.weight >= best.weight * (isChoice ? RIVAL : 1) ? at(next.mentions, 0).value : null;
  const isLoose = best.mentions.every((mention) => mention.isLoose);
  const isWritten = best.mentions.some((mention) => mention.isWritten);
  const total = candidates.reduce((sum, { weight }) => sum + weight, isWritten ? UNSTATED / 5 : UNSTATED);
  return {
    value,
    evidence:
      value === null ? [] : best.mentions.slice(0, isChoice ? MOST_EVIDENCE : 1).sort((a, b) => a.start - b.start),
    score: value === null ? 0 : best.weight / total / (isLoose ? 2 : 1),
    source: value === null ? undefined : "words",
    doubt,
    isWritten,
    question: joinedDoubts([
      rival !== null && `The text also speaks for ${rival}.`,
      isLoose && "Its sentence says more than the form's words can read.",
    ]),
  };
}
