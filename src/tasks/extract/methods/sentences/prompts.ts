import type { Prompt } from "../../../../core/model.ts";
import { termLine } from "../../../../core/quotes.ts";
import { type Label, labelLine } from "../../../labels/label-set.ts";
import { kindsAmong, type Sought } from "./kinds.ts";
import { workedExamples } from "./worked-examples.ts";

/** Past this many types, a heading that named them all would cost more than the sentence. */
const MOST_IN_HEADING = 3;

/** What the user says of the types beyond their names. */
export function notesOf(labels: readonly Label[], guidelines: string | undefined): string {
  const explained = labels.filter(({ description, aliases }) => description || aliases.length > 0);
  return [explained.map(labelLine).join("\n"), guidelines].flatMap((note) => (note ? `${note}\n\n` : [])).join("");
}

const capitalised = (text: string): string => text.replace(/^./u, (first) => first.toUpperCase());

/** Asks for a sentence's terms of all the sought kinds at once. */
export function listPrompt(sought: readonly Sought[], notes: string, sentence: string): Prompt {
  const wanted = sought.map(({ heading }) => heading).join(" and ");
  const own = sought.length > MOST_IN_HEADING ? "terms" : wanted;
  const examples = workedExamples(sought).map(
    ({ sentence, heading = own, terms }) => `Sentence: ${sentence}\n${capitalised(heading)}: ${termLine(terms)}\n\n`,
  );
  const instruction = `List the ${wanted} that each sentence names, in its exact words. If it names none, answer: none`;
  const fixed = `${instruction}\n\n${notes}${examples.join("")}Sentence:`;
  return { fixed, item: ` ${sentence}`, lead: `${capitalised(own)}:` };
}

/** A list of terms and their kinds, which the model goes on with. A small model does that better than it answers a question. */
export function kindPrompt(sought: readonly Sought[], term: string): Prompt {
  // Each kind's lines are spread evenly down the list, so that no run of one kind at its end sways the model.
  const placed = kindsAmong(sought).flatMap(({ name, examples }) =>
    examples.map((example, i) => ({ line: `${example}: ${name}\n`, place: (i + 0.5) / examples.length })),
  );
  const lines = placed.sort((a, b) => a.place - b.place).map(({ line }) => line);
  return { fixed: `Each term, and what kind of thing it is.\n\n${lines.join("")}`, item: `${term}:`, aside: true };
}

/** Has the model think of terms for a type that has no examples. */
export function examplesPrompt({ name, description }: Sought): Prompt {
  const fixed = `Four examples of each kind of term, as they are written in medical texts.

disease (an illness): asthma; renal failure; lymphoma; gout
organism: zebrafish; E. coli; mice; hepatitis B virus
procedure (a test or an operation): biopsy; CT scan; hip replacement; dialysis
`;
  return { fixed, item: `${name}${description ? ` (${description})` : ""}:`, aside: true };
}
