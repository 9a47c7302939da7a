// A model answers in JSON, after it has restated the question. In prose, a small one starts with "Yes" whatever follows.
// A count is asked for in prose, since in JSON a small model takes "all 14 are clear" for 14, or for no answer.
import type { Prompt } from "../../../core/model.ts";
import { type AnswerForm, NOT_STATED } from "../../../fields/field.ts";

const OPENING = "Read this document. A question about it follows.\n\n<document>\n";

export interface Asking {
  readonly text: string;
  readonly question: string;
  /** The user's own start of the answer. */
  readonly lead?: string | undefined;
  readonly allowed: string;
  readonly isCount?: boolean;
}

export function describeAllowed(form: AnswerForm): string {
  if (form.kind === "figure") return form.noun;
  if (form.kind === "words") return "a few words copied from the document";
  return form.choices
    .map(({ name, description }) => JSON.stringify(name) + (description ? ` (${description})` : ""))
    .join(", ");
}

/** Each step of a lead is on a line, for servers that take none. */
const asked = ({ text, question }: Asking, instruction: string, lead: string): Prompt => ({
  fixed: OPENING,
  item: `${text}\n</document>`,
  tail: `\n\n${question}\n${instruction}`,
  lead,
});

const oneOf = ({ allowed }: Asking): string => `${allowed}, or "${NOT_STATED}"`;
const restated = ({ question, lead }: Asking): string => `"question": ${JSON.stringify(lead ? `${lead} …` : question)}`;

const inJson = (asking: Asking, ...lines: readonly string[]): Prompt =>
  asked(asking, `Reply in JSON. The answer is ${oneOf(asking)}.`, `{${[restated(asking), ...lines].join(",\n")}`);

export const followingUp = (prompt: Prompt): Prompt => ({ ...prompt, followsUp: true });

const SAYS = 'The document says: "';

function afterQuote(asking: Asking, quote: string): Prompt {
  if (!asking.isCount)
    return inJson(asking, `"most_relevant_quote": ${JSON.stringify(quote)}`, restated(asking), '"answer":');
  const conclusion = asking.lead ?? `So to the question "${asking.question}" the answer is:`;
  return asked(asking, `The answer is ${oneOf(asking)}.`, `${SAYS}${quote}"\n${conclusion}`);
}

export const prompts = {
  answer: (asking: Asking) =>
    asking.isCount
      ? asked(asking, `Give only the answer: ${oneOf(asking)}.`, asking.lead ?? "Answer:")
      : inJson(asking, '"answer":'),
  /** It shows no choices. Among the choices 1 to 4, a model would quote "Part 4". */
  quote: (asking: Asking) => followingUp(asked(asking, "Copy the words of the document that answer this.", SAYS)),
  afterQuote: (asking: Asking, quote: string) => followingUp(afterQuote(asking, quote)),
  parts: (asking: Asking) => followingUp(inJson(asking, '"numbers_to_add_up": [')),
};
