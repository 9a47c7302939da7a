// A model answers in JSON, after it has restated the question. In prose, a small one starts with "Yes" whatever follows.
import type { Prompt } from "../../../core/model.ts";
import { type AnswerForm, NOT_STATED } from "../../../fields/field.ts";

const OPENING = "Read this document. A question about it follows.\n\n<document>\n";

export interface Asking {
  readonly text: string;
  readonly question: string;
  /** The question again, or the user's own start of the answer. */
  readonly restated: string;
  readonly allowed: string;
}

export function describeAllowed(form: AnswerForm): string {
  if (form.kind === "figure") return form.noun;
  if (form.kind === "words") return "a few words copied from the document";
  return form.choices
    .map(({ name, description }) => JSON.stringify(name) + (description ? ` (${description})` : ""))
    .join(", ");
}

/** Has the model go on with a reply that has these keys so far. Each is on a line, for servers that take no lead. */
function continuing({ text, question, restated, allowed }: Asking, ...lines: readonly string[]): Prompt {
  return {
    fixed: OPENING,
    item: `${text}\n</document>`,
    tail: `\n\n${question}\nReply in JSON. The answer is ${allowed}, or "${NOT_STATED}".`,
    lead: [`{"question": ${JSON.stringify(restated)}`, ...lines].join(",\n"),
  };
}

const followingUp = (asking: Asking, ...lines: readonly string[]): Prompt => ({
  ...continuing(asking, ...lines),
  followsUp: true,
});

const QUOTE = '"most_relevant_quote": "';

export const prompts = {
  answer: (asking: Asking) => continuing(asking, '"answer":'),
  /** With an answer, the quote is asked for in support of that. */
  quote: (asking: Asking, answer?: string) =>
    followingUp(asking, ...(answer === undefined ? [] : [`"answer": ${JSON.stringify(answer)}`]), QUOTE),
  afterQuote: (asking: Asking, quote: string) =>
    followingUp(
      asking,
      QUOTE + JSON.stringify(quote).slice(1),
      `"question": ${JSON.stringify(asking.restated)}`,
      '"answer":',
    ),
  parts: (asking: Asking) => followingUp(asking, '"numbers_to_add_up": ['),
};
