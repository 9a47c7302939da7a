import { NO_OPTION, type Prompt } from "../../../core/model.ts";
import { type Label, labelLine } from "../../labels/label-set.ts";
import { filledIn, type Placeholders } from "../../templates.ts";
import type { ArmOptions } from "../arm-options.ts";
import type { Count } from "../options.ts";

export const defaultTemplate = `{question}

Labels:
{labels}

Text:
{text}

{instruction}`;

export const defaultQuestion = "Classify the text.";

/** The most labels in one list. It bounds the room that an answer needs in the context. */
export const LONGEST_LIST = 20;

export const describePrompt = ({ prompt }: ArmOptions): string =>
  prompt === defaultTemplate ? "Prompts held no worked examples." : "Prompts followed the authors' own template.";

export const placeholders: Placeholders = {
  known: ["question", "labels", "instruction", "text"],
  needed: { text: "the item's text" },
};

function instructionFor(count: Count, reasons: boolean): string {
  if ("top" in count) {
    return count.top === 1
      ? `Answer with the one label from the list that fits the text best, exactly as it is written${reasons ? "" : ", and nothing else"}.`
      : `Answer with the ${count.top} labels from the list that fit the text best, the best first, exactly as they are written and separated by semicolons, and nothing else.`;
  }
  const none = count.least === 0 ? ` If no label applies, answer: ${NO_OPTION}` : "";
  return `Answer with the label from the list that fits the text best. If others also apply, add them, separated by semicolons. Write ${reasons ? "them" : "only labels,"} exactly as they are listed.${none}`;
}

/**
 * Fills in all but the text. What comes before the text is the same for every item. For a model that `reasons`, the
 * paragraphs after the text are the prompt's tail, so that passages can go between.
 */
export function promptMaker(
  { prompt: template = defaultTemplate, question = defaultQuestion }: ArmOptions,
  labels: readonly Label[],
  count: Count,
  reasons: boolean,
): (text: string) => Prompt {
  const values: Record<string, string> = {
    question,
    labels: labels.map(labelLine).join("\n"),
    instruction: instructionFor(count, reasons),
  };
  const [before = "", ...after] = template.split("{text}").map((part) => filledIn(part, values));
  // A space belongs to the word after it, so it goes with the text.
  const fixed = before.replace(/ +$/, "");
  const tail = reasons ? (/\n\n.*/s.exec(after.at(-1) ?? "")?.[0] ?? "") : "";
  return (text) => {
    const rest = [before.slice(fixed.length), ...after].join(text);
    return reasons ? { fixed, item: rest.slice(0, rest.length - tail.length), tail } : { fixed, item: rest };
  };
}
