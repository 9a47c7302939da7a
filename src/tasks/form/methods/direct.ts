// A language model reads a document once, and is then asked about each field. What it says is stored as it is.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { LanguageHandle } from "../../../core/model.ts";
import { piecesOf } from "../../../core/sentences.ts";
import type { Mention, Place, Query } from "../../../fields/field.ts";
import { plainSpaced } from "../../../fields/pattern.ts";
import { sharedWords, stemsOf } from "../../../fields/prose/stems.ts";
import { withoutUnticked } from "../../../fields/prose/tick-boxes.ts";
import { checkReply, type Reply } from "../decide/check-reply.ts";
import { merge } from "../decide/merge.ts";
import { isSettled, narrowed, readWords } from "../decide/words.ts";
import { type FillMethod, type Plan, type Reading, textsOf } from "../types.ts";
import { ASK, type Open } from "./ask.ts";
import { describeAllowed, prompts } from "./prompts.ts";

/** The model is not asked what the user's own words have settled, nor for a figure where the text has none. */
export type Question = Open | { readonly kind: "skipped" };

/** A figure is evident if it occurs once, or within so many characters of half of the question's words. */
const NEAR = 60;

/** A long document is read in parts. Other scripts than Latin take more tokens, as they take more bytes. */
function splitDocument(text: string, { excerpt }: Plan): Place[] {
  const most = Math.max(100, Math.round((excerpt * text.length) / Math.max(1, Buffer.byteLength(text))));
  return piecesOf(text, most).map(([start, end]) => ({ start, end }));
}

/** For each query, what a model is shown of a document, and asked of that. */
function partsFor({ queries }: Plan, text: string): { query: Query; text: string }[] {
  const shown = withoutUnticked(text);
  return queries.map(({ query }) => narrowed(query, shown));
}

function findEvident(mentions: readonly Mention[], question: string, text: string): Mention[] {
  const asked = new Set(stemsOf(question));
  const byOption = grouped(mentions, ({ option }) => option);
  return mentions.filter(
    ({ option, start, end }) =>
      byOption.get(option)?.length === 1 ||
      2 * sharedWords(asked, text.slice(Math.max(0, start - NEAR), end + NEAR)) >= asked.size,
  );
}

function wordQuestion({ question, answer: form, find }: Query, lead: string | undefined, text: string): Question {
  const asking = { text, question, lead, allowed: describeAllowed(form), kind: form.kind };
  if (form.kind === "words") return { ...asking, options: [], evident: [] };
  if (form.kind === "choice") {
    const named = find(plainSpaced(text)).map(({ value }) => String(value));
    return { ...asking, options: form.choices.map(({ name }) => name), evident: [...new Set(named)] };
  }
  const found = form.candidates(plainSpaced(text));
  const listOptions = (own: readonly Mention[]): string[] => [...new Set(own.flatMap(({ option }) => option ?? []))];
  if (found.length === 0 && !form.isCount) return { kind: "skipped" };
  return {
    ...asking,
    options: listOptions(found),
    evident: listOptions(findEvident(found, question, text)),
    isCount: form.isCount,
  };
}

export const direct: FillMethod<Question, Reply> = {
  kind: "language",
  questions: (plan) => (input) =>
    textsOf(input).flatMap((text) => {
      const settled = plan.queries.map(({ query }) => isSettled(readWords(query, text)));
      const parts = partsFor(plan, text);
      return splitDocument(text, plan).flatMap(({ start, end }) =>
        plan.queries.map(({ field, query }, i): Question => {
          const part = at(parts, i);
          const shown = query.narrow
            ? part.text.slice(start, end).trim().replace(/ {9,}/g, "\n")
            : part.text.slice(start, end);
          return settled[i] || (query.narrow && shown === "")
            ? { kind: "skipped" }
            : wordQuestion(part.query, field.lead, shown);
        }),
      );
    }),
  prompts: (question) => (question.kind === "skipped" ? [] : [prompts.answer(question)]),
  answer: async (question, { model }: LanguageHandle) =>
    question.kind === "skipped" ? { probabilities: [] } : ASK[question.kind](question, model),
  readings(plan, text, nextReply) {
    const parts = partsFor(plan, text);
    const byPart = splitDocument(text, plan).map(({ start, end }) =>
      parts.map(({ query, text: shown }): Reading => {
        const reading = checkReply(query, shown.slice(start, end), nextReply());
        const evidence = reading.evidence.map((place) => ({ start: start + place.start, end: start + place.end }));
        return { ...reading, evidence };
      }),
    );
    return plan.queries.map(({ field }, i) =>
      merge(
        field,
        byPart.map((part) => ({ ...at(part, i), text })),
        "part of the document",
      ),
    );
  },
  describe: ({ excerpt }) => [
    `A language model read each document once, in parts where it had over ${excerpt} characters. It was asked each question that the form's own patterns, aliases and phrases had not settled. It could answer with a choice, a number or date, the document's own words, or "not stated", and was then asked for a quote, which code located in the document. A choice or a count was asked for again after that passage, and the two probabilities were averaged. A number or date had to stand in its passage, or to be the sum of numbers in the document. Of two fields that rested on one number, the less probable was left blank.`,
  ],
};
